// scripts/bench runs this, after it has built orphanmap and installed the peer.
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { basename, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { exportReport, inBrowser, measureLink, measureParse, measurePeer, measureViewer } from "./browser.js";
import { FOLDER, generated, isSize, planFor, serveSiteAndPlans } from "./plans.js";

const CLI = resolve("target/release/orphanmap");
const PEER = resolve(".tools/peer/node_modules/.bin/terraform-visual");
const RUNS = Number(process.env.RUNS ?? 5);
const names = process.argv.length > 2 ? process.argv.slice(2) : ["1000", "10000", "50000", "50000-hub"];

/** @param {string} plan @param {string} format */
function check(plan, format) {
  const [start, command] = [performance.now(), ["check", basename(plan), "--format", format, "--fail-on", "never"]];
  const output = execFileSync(CLI, command, { cwd: FOLDER, maxBuffer: Infinity });
  return { ms: performance.now() - start, output };
}

/** @typedef {{ kind: string, parent: string, child: string }} Harm */
/** @param {Harm[]} harms */
const listed = (harms) => String(harms.map(({ kind, parent, child }) => `${kind} ${parent} ${child}`).sort());

/** The page and the CLI write the same bytes, and their findings are the generator's. @param {string} name @param {string} site */
async function isExact(name, site) {
  const plan = planFor(name);
  const fromPage = readFileSync(await inBrowser((page) => exportReport(page, site, plan)));
  const fromCli = check(plan, "json").output;
  const truth = () => JSON.parse(readFileSync(generated(name, "--truth"), "utf8")).harm;
  return (
    fromPage.equals(fromCli) && (!isSize(name) || listed(JSON.parse(String(fromCli)).findings) === listed(truth()))
  );
}

/** Each run takes every measurement in turn, so that a busy spell slows them all. @param {string} name @param {string} site */
async function measure(name, site) {
  const plan = planFor(name);
  const peerFolder = `peer-${basename(plan, ".json")}`;
  execFileSync(PEER, ["--plan", plan, "--out", join(FOLDER, peerFolder)]);
  const oneRun = async () => ({
    ...(await inBrowser((page) => measureViewer(page, site, plan))),
    linkMs: await inBrowser((page) => measureLink(page, `${site}?src=${basename(plan)}`)),
    parseMs: await inBrowser((page) => measureParse(page, site + basename(plan))),
    peerMs: await inBrowser((page) => measurePeer(page, `${site}${peerFolder}/terraform-visual-report/index.html`)),
    textMs: check(plan, "text").ms,
    jsonMs: check(plan, "json").ms,
  });
  const runs = [await oneRun()];
  while (runs.length < RUNS) runs.push(await oneRun());
  const sorted = (/** @type {keyof typeof runs[0]} */ key) => runs.map((run) => run[key]).sort((a, b) => a - b);
  const median = (/** @type {keyof typeof runs[0]} */ key) => sorted(key)[runs.length >> 1];
  const ms = (/** @type {number} */ time) => `${Math.round(time).toLocaleString("en")} ms`;
  const times = (/** @type {number} */ ratio) => `${ratio.toFixed(1)}×`;
  const megabytes = (/** @type {number} */ bytes) => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;
  const longestTask = sorted("longestTaskMs")[runs.length - 1];
  return {
    File: megabytes(statSync(plan).size),
    "File to painted graph": ms(median("paintedMs")),
    "`JSON.parse`": ms(median("parseMs")),
    "Ratio to `JSON.parse`": times(median("paintedMs") / median("parseMs")),
    "Terraform Visual": ms(median("peerMs")),
    "Times faster than it": times(median("peerMs") / median("paintedMs")),
    "Navigation to painted graph, with `?src=`": ms(median("linkMs")),
    "Peak wasm memory": megabytes(median("memoryBytes")),
    "Ratio to the file": times(median("memoryBytes") / statSync(plan).size),
    "Longest main-thread task, of all runs": longestTask ? ms(longestTask) : "under 50 ms",
    "CLI, text": ms(median("textMs")),
    "CLI, JSON": ms(median("jsonMs")),
    "Findings are exact": (await isExact(name, site)) ? "yes" : "NO",
  };
}

const site = await serveSiteAndPlans();
/** @type {Record<string, string>[]} */
const columns = [];
for (const name of names) {
  console.error(`Measuring ${name}…`);
  columns.push(await measure(name, site.url));
}
site.server.close();

const printRow = (/** @type {string[]} */ cells) => console.log(`| ${cells.join(" | ")} |`);
printRow(["Plan", ...names.map((name) => basename(name, ".json"))]);
printRow(["---", ...names.map(() => "--:")]);
for (const name of Object.keys(columns[0])) printRow([name, ...columns.map((column) => column[name])]);
const fetched = ["index.html", "orphan-map.js", "service-worker.js"].map(
  (name) => gzipSync(readFileSync(join("dist", name))).length,
);
console.log(`\nA first visit fetches ${Math.ceil(fetched.reduce((sum, size) => sum + size) / 1000)} kB, gzipped.`);
console.log(`Medians of ${RUNS} runs, on ${cpus().length} cores of ${cpus()[0].model}.`);
process.exitCode = columns.some((column) => Object.values(column).includes("NO")) ? 1 : 0;
