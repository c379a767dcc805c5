// The plan that `?src=` names comes down while the wasm is still being unpacked.

/** @type {Map<string, Promise<Response>>} */
const early = new Map();

/** Anyone can send such a link, so it reaches only the site's own origin, as in src/intake.rs. */
export function fetchLinkEarly() {
  const source = new URLSearchParams(location.search).get("src");
  const origin = source && originOf(source);
  if (!source || origin === "null" || origin !== location.origin) return;
  // A body that nobody reads stops coming.
  const whole = fetch(source).then(async (response) => (response.ok ? new Response(await response.blob()) : response));
  whole.catch(() => {});
  early.set(source, whole);
}

/** @param {string} url */
function originOf(url) {
  try {
    return new URL(url, location.href).origin;
  } catch {
    return "null";
  }
}

/** @param {string} url */
export function fetchInput(url) {
  const response = early.get(url) ?? fetch(url);
  early.delete(url);
  return response;
}
