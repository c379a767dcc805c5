// Serves the folder that is named, until interrupted.

import { serveFolder } from "./static-server.js";

const USUAL_PORT = 8080;
const [folder = "."] = process.argv.slice(2);
const { PORT } = process.env;

try {
  const { url } = await (PORT
    ? serveFolder(folder, Number(PORT))
    : serveFolder(folder, USUAL_PORT).catch(() => serveFolder(folder)));
  console.log(`orphanmap is at ${url}  (Ctrl-C stops it)`);
} catch (error) {
  console.error(`error: cannot serve on port ${PORT ?? USUAL_PORT}: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
