// A static host with no special headers, for scripts/serve and the browser tests.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve, sep } from "node:path";

/** @type {Record<string, string | undefined>} */
const CONTENT_TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".mjs": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
};

/**
 * @param {string} root
 * @param {string} url
 */
async function fileAt(root, url) {
  const path = decodeURIComponent(new URL(url, "http://localhost").pathname);
  const file = join(root, path.endsWith("/") ? `${path}index.html` : path);
  if (!file.startsWith(root + sep)) throw new Error(`${path} is outside the folder`);
  return { type: CONTENT_TYPES[extname(file)] ?? "application/octet-stream", body: await readFile(file) };
}

/**
 * Serves a folder on the loopback address.
 * @param {string} folder
 * @param {number} [port] Any free one by default.
 * @returns {Promise<{ server: import("node:http").Server, url: string }>}
 */
export function serveFolder(folder, port = 0) {
  const server = createServer((request, response) => {
    fileAt(resolve(folder), request.url ?? "/").then(
      ({ type, body }) => response.writeHead(200, { "content-type": type }).end(body),
      () => response.writeHead(404, { "content-type": "text/plain" }).end("Not found\n"),
    );
  });
  return new Promise((listening, failed) => {
    server.once("error", failed).listen(port, "127.0.0.1", () => {
      const address = /** @type {import("node:net").AddressInfo} */ (server.address());
      listening({ server, url: `http://127.0.0.1:${address.port}/` });
    });
  });
}
