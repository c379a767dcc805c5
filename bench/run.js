// scripts/bench runs this, after it has built orphanmap and installed the peer.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, openSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { serveFolder } from "../scripts/lib/static-server.js";
import { exportReport, inBrowser, measureLoad, measureParse, measurePeer, measureViewer } from "./browser.js";

const FOLDER = resolve("target/bench");
const CLI = resolve("target/release/orphanmap");
const PEER = resolve(".tools/peer/node_modules/.bin/terraform-visual");
const RUNS = Number(process.env.RUNS ?? 5);
const sizes = process.argv.length > 2 ? process.argv.slice(2) : ["1000", "10000", "50000", "50000-hub"];

/** @param {string} size @param {string[]} flags */
function generated(size, ...flags) {
  const file = join(FOLDER, `${size}${flags.join("")}.json`);
  if (!existsSync(file)) {
    const [count, hub] = size.split("-");
    const command = ["bench/make_large_plan.py", count, ...(hub ? ["--replace-hub"] : []), ...flags];
    execFileSync("python3", command, { stdio: ["ignore", openSync(`${file}.part`, "w"), "inherit"] });
    renameSync(`${file}.part`, file);
  }
  return file;
}

/** @param {string} plan @param {string} format */
function check(plan, format) {
  const start = performance.now();
  const output = execFileSync(CLI, ["check", plan, "--format", format, "--fail-on", "never"], { maxBuffer: Infinity });
  return { ms: performance.now() - start, output };
}

/** @typedef {{ kind: string, parent: string, child: string }} Harm */
/** @param {Harm[]} harms */
const listed = (harms) => String(harms.map(({ kind, parent, child }) => `${kind} ${parent} ${child}`).sort());

/** The page and the CLI write the same bytes, and their findings are the generator's. @param {string} size @param {string} site */
async function isExact(size, site) {
  const fromPage = readFileSync(await inBrowser((page) => exportReport(page, site, generated(size))));
  const fromCli = execFileSync(CLI, ["check", `${size}.json`, "--format=json", "--fail-on=never"], {
    cwd: FOLDER,
    maxBuffer: Infinity,
  });
  const truth = JSON.parse(readFileSync(generated(size, "--truth"), "utf8"));
  return fromPage.equals(fromCli) && listed(JSON.parse(String(fromCli)).findings) === listed(truth.harm);
}

/** Each run takes every measurement in turn, so that a busy spell slows them all. @param {string} size @param {string} site @param {string} files */
async function measure(size, site, files) {
  const plan = generated(size);
  execFileSync(PEER, ["--plan", plan, "--out", join(FOLDER, `peer-${size}`)]);
  const peerPage = `${files}peer-${size}/terraform-visual-report/index.html`;
  const oneRun = async () => ({
    ...(await inBrowser((page) => measureViewer(page, site, plan))),
    coldMs: await inBrowser((page) => measureLoad(page, site, plan, 0)),
    parseMs: await inBrowser((page) => measureParse(page, `${files}${size}.json`)),
    peerMs: await inBrowser((page) => measurePeer(page, peerPage)),
    textMs: check(plan, "text").ms,
    jsonMs: check(plan, "json").ms,
  });
  const runs = [await oneRun()];
  while (runs.length < RUNS) runs.push(await oneRun());
  const sorted = (/** @type {keyof typeof runs[0]} */ key) => runs.map((run) => run[key]).sort((a, b) => a - b);
  const median = (/** @type {keyof typeof runs[0]} */ key) => sorted(key)[runs.length >> 1];
  const ms = (/** @type {number} */ time) => `${Math.round(time).toLocaleString("en")} ms`;
  const times = (/** @type {number} */ ratio) => `${ratio.toFixed(1)}×`;
  const longestTask = sorted("longestTaskMs")[runs.length - 1];
  return {
    File: `${Math.round(statSync(plan).size / 1e6)} MB`,
    "File to painted graph": ms(median("paintedMs")),
    "`JSON.parse`": ms(median("parseMs")),
    "Ratio to `JSON.parse`": times(median("paintedMs") / median("parseMs")),
    "The same, if chosen the instant the page is up": times(median("coldMs") / median("parseMs")),
    "Terraform Visual": ms(median("peerMs")),
    "Times faster than it": times(median("peerMs") / median("paintedMs")),
    "Peak wasm memory, to the file": times(median("memoryBytes") / statSync(plan).size),
    "Longest main-thread task, of all runs": longestTask ? ms(longestTask) : "under 50 ms",
    "CLI, text": ms(median("textMs")),
    "CLI, JSON": ms(median("jsonMs")),
    "Findings are the generator's": (await isExact(size, site)) ? "yes" : "NO",
  };
}

mkdirSync(FOLDER, { recursive: true });
writeFileSync(join(FOLDER, "blank.html"), "<!doctype html>");
const [site, files] = await Promise.all([serveFolder("dist"), serveFolder(FOLDER)]);
/** @type {Record<string, string>[]} */
const columns = [];
for (const size of sizes) {
  console.error(`Measuring ${size}…`);
  columns.push(await measure(size, site.url, files.url));
}
for (const { server } of [site, files]) server.close();

const printRow = (/** @type {string[]} */ cells) => console.log(`| ${cells.join(" | ")} |`);
printRow(["Resources", ...sizes]);
printRow(["---", ...sizes.map(() => "--:")]);
for (const name of Object.keys(columns[0])) printRow([name, ...columns.map((column) => column[name])]);
const fetched = ["index.html", "orphan-map.js", "service-worker.js"].map(
  (name) => gzipSync(readFileSync(join("dist", name))).length,
);
console.log(`\nA first visit fetches ${Math.ceil(fetched.reduce((sum, size) => sum + size) / 1000)} kB, gzipped.`);
console.log(`Medians of ${RUNS} runs, on ${cpus().length} cores of ${cpus()[0].model}.`);
process.exitCode = columns.some((column) => Object.values(column).includes("NO")) ? 1 : 0;
