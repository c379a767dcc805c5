// Fills index.html in. The build and the page's own export share this, so that both write the same file.

/** @type {(page: string, policy: string, script: string) => string} */
export const fillPage = (page, policy, script) =>
  page.replace("{{policy}}", () => policy).replace("{{script}}", () => script);

/**
 * The viewer as one file, which can make no connection at all.
 * @param {string} page
 * @param {string} source The function that is all of orphanmap.
 * @param {string} scriptHash A script cannot hold its own hash, so it reads it from its tag.
 */
export function singleFile(page, source, scriptHash) {
  const script = `(${source})(document.currentScript.dataset.hash)`;
  const policy =
    `default-src 'none'; script-src '${scriptHash}' 'wasm-unsafe-eval'; worker-src blob:; img-src blob: data:; ` +
    "base-uri 'none'; form-action 'none'";
  return { script, html: fillPage(page, policy, `<script data-hash="${scriptHash}">${script}</script>`) };
}
