// Trunk's last step: turns the wasm and its glue into the site, the single file and the element's script.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync, transformSync } from "esbuild";
import { fillPage, singleFile } from "../runtime/pages.js";

const SITE_POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; connect-src 'self'; " +
  "img-src blob: data:; base-uri 'none'; form-action 'none'";

const folder = process.env.TRUNK_STAGING_DIR;
if (!folder) throw new Error("Trunk runs this script: use scripts/build.");

/** Reads one of Trunk's files, which is not shipped as it is. */
const take = (/** @type {string} */ name) => {
  const content = readFileSync(join(folder, name));
  rmSync(join(folder, name));
  return content;
};

/** One of the runtime's modules with its imports, as a classic script. */
const bundled = (/** @type {string} */ name) => {
  const entryPoints = [fileURLToPath(new URL(`../runtime/${name}`, import.meta.url))];
  const alias = { "stream/web": "./web/bundle/web-streams.js" };
  return buildSync({ entryPoints, alias, bundle: true, format: "iife", minify: true, write: false }).outputFiles[0]
    .text;
};

const page = take("index.html").toString().replace(/\n\s*/g, "\n");
const glue = `function bindings(){${take("orphanmap-web.js")};return wasm_bindgen}`;
// A quarter smaller than with gzip, which is all that browsers unpack by themselves.
const XZ_FLAGS = ["--check=crc32", "--threads=1", "--lzma2=preset=9e,dict=4MiB,pb=0,lc=4"];
const wasm = execFileSync("xz", XZ_FLAGS, { input: take("orphanmap-web_bg.wasm"), maxBuffer: Infinity }).toString(
  "base64",
);

// It is one function, so that it can write itself into an exported review. See `build` in runtime/globals.d.ts.
const source = `function orphanmap(scriptHash){${transformSync(glue, { minify: true }).code}
const build={script:orphanmap,scriptHash,bindings,page:${JSON.stringify(page).replaceAll("<", "\\x3c")},wasm:"${wasm}"};
${bundled("main.js")}if(typeof module==="object"&&module.exports)module.exports=globalThis.orphanmap}`;
if (/<\/script|<!--/i.test(source)) throw new Error("The script could not be inlined in a page.");

const hashOf = (/** @type {string} */ text) => `sha256-${createHash("sha256").update(text).digest("base64")}`;
const scriptHash = hashOf(singleFile(page, source, "").script);
const files = {
  "orphan-map.js": `/*! orphanmap | MIT OR Apache-2.0 */\n(${source})("${scriptHash}");\n`,
  "orphanmap.html": singleFile(page, source, scriptHash).html,
  "index.html": fillPage(
    page,
    SITE_POLICY,
    '<script src="orphan-map.js" data-service-worker="service-worker.js"></script>',
  ),
  "service-worker.js": bundled("service-worker.js"),
};
for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
