// Keeps the site for use offline. The network comes first, so a new release shows on the next visit.
// It handles the site's own two files and nothing else: no plan or report is ever stored.

/** @typedef {Event & { request: Request, waitUntil(work: unknown): void, respondWith(response: unknown): void }} WorkerEvent */
const scope = /** @type {{ skipWaiting(): unknown, clients: { claim(): unknown } }} */ (/** @type {unknown} */ (self));

const PAGE = new URL("index.html", location.href).href;
const SCRIPT = new URL("orphan-map.js", location.href).href;
/** Other copies of the site may share the origin. */
const CACHE = `orphanmap ${PAGE}`;
/** A network that answers nothing is as good as none. */
const PATIENCE_MS = 4000;

/** @param {string} url @param {RequestCache} cache */
async function fetchAndKeep(url, cache) {
  const response = await fetch(url, { cache });
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  // A copy, since a browser shows no response that was redirected, as index.html often is.
  const copy = new Response(await response.blob(), { headers: response.headers });
  await (await caches.open(CACHE)).put(url, copy.clone());
  return copy;
}

/** @param {WorkerEvent} event @param {string} url */
async function newest(event, url) {
  const kept = await (await caches.open(CACHE)).match(url);
  const fresh = fetchAndKeep(url, "no-cache").catch(() => kept ?? fetch(event.request));
  event.waitUntil(fresh);
  return kept ? Promise.race([fresh, new Promise((done) => setTimeout(done, PATIENCE_MS, kept))]) : fresh;
}

/** @type {(name: string, handle: (event: WorkerEvent) => void) => void} */
const on = (name, handle) => addEventListener(name, (event) => handle(/** @type {WorkerEvent} */ (event)));

// The page has just fetched the script, so a first visit does not download it twice.
on("install", (event) =>
  event.waitUntil(
    Promise.all([PAGE, SCRIPT].map((url) => fetchAndKeep(url, "force-cache"))).then(() => scope.skipWaiting()),
  ),
);

on("activate", (event) => event.waitUntil(scope.clients.claim()));

on("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  if (event.request.method === "GET" && [PAGE, SCRIPT].includes(url)) event.respondWith(newest(event, url));
});
