// Where the time of one cold load goes, on the page's thread and in its worker. scripts/bench runs this.
import { readFileSync } from "node:fs";
import { inBrowser, measureLoad } from "./browser.js";
import { planFor, serveSiteAndPlans } from "./plans.js";

/** @typedef {{ id: number, parent?: number, callFrame: { functionName: string } }} Frame */
/** @typedef {{ name: string, id: string, pid: number, ts: number, args: { data?: Chunk } }} TraceEvent */
/** @typedef {{ type?: string, startTime?: number, timeDeltas?: number[], cpuProfile?: { nodes?: Frame[], samples?: number[] } }} Chunk */
/** @typedef {{ frames: Map<number, Frame>, now: number, own: Map<string, number>, total: Map<string, number>, waitedMs: number }} Thread */

const ROWS = Number(process.env.ROWS ?? 30);
const CATEGORIES = ["disabled-by-default-v8.cpu_profiler", "devtools.timeline", "blink.user_timing"];
const READING = "wasm::reading::";

/** The shipped wasm has no names, so its build lists them. */
const names = readFileSync("target/wasm-functions.txt", "utf8").split("\n");

/** @param {Frame} frame */
function nameOf({ callFrame: { functionName } }) {
  const number = /^(?:wasm-function\[|\$func)(\d+)/.exec(functionName)?.[1];
  if (!number) return functionName || "(anonymous)";
  const unescaped = names[Number(number)].replace(/\\(\w\w)/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return unescaped.replace(/^\d+:|::h[0-9a-f]{16}.*|\[[0-9a-f]+\]|orphanmap_/g, "").slice(0, 140);
}

/** @param {Thread} thread @param {number} id @param {number} ms */
function addSample(thread, id, ms) {
  const { frames, own, total } = thread;
  const stack = [];
  for (let frame = frames.get(id); frame; frame = frames.get(frame.parent ?? -1)) stack.push(nameOf(frame));
  own.set(stack[0], (own.get(stack[0]) ?? 0) + ms);
  for (const name of new Set(stack)) total.set(name, (total.get(name) ?? 0) + ms);
  if (stack.some((name) => name.includes(READING))) thread.waitedMs = own.get("(idle)") ?? 0;
}

/** The samples from the file's event on, for so long. @param {TraceEvent[]} events @param {number} lengthMs */
function threadsOf(events, lengthMs) {
  const from = events.find(({ name, args }) => name === "EventDispatch" && args.data?.type === "input")?.ts ?? 0;
  /** @type {Map<string, Thread>} */
  const threads = new Map();
  for (const { name, id, pid, args } of events) {
    const { startTime = 0, cpuProfile, timeDeltas = [] } = args.data ?? {};
    if (name === "Profile")
      threads.set(pid + id, { frames: new Map(), now: startTime, own: new Map(), total: new Map(), waitedMs: 0 });
    const thread = threads.get(pid + id);
    if (name !== "ProfileChunk" || !thread) continue;
    cpuProfile?.nodes?.forEach((frame) => thread.frames.set(frame.id, frame));
    cpuProfile?.samples?.forEach((sample, at) => {
      thread.now += timeDeltas[at];
      if (thread.now > from && thread.now < from + lengthMs * 1000) addSample(thread, sample, timeDeltas[at] / 1000);
    });
  }
  return [...threads.values()].filter((thread) => thread.own.size > 3);
}

/** @param {string} title @param {Map<string, number>} times */
function printLargest(title, times) {
  console.log(`\n${title}`);
  const largest = [...times].sort((a, b) => b[1] - a[1]).slice(0, ROWS);
  largest.forEach(([name, ms]) => console.log(`${ms.toFixed(1).padStart(8)} ms  ${name}`));
}

const site = await serveSiteAndPlans();
const plan = planFor(process.argv[2] ?? "10000");
await inBrowser(async (page) => {
  const browser = page.context().browser();
  await browser?.startTracing(page, { categories: CATEGORIES, path: "target/bench/trace.json" });
  const paintedMs = await measureLoad(page, site.url, plan);
  const { traceEvents } = JSON.parse(String(await browser?.stopTracing()));
  console.log(
    `Painted after ${Math.round(paintedMs)} ms, slowed by the profiler. The trace is target/bench/trace.json.`,
  );
  threadsOf(traceEvents, paintedMs).forEach(({ own, total, waitedMs }, number) => {
    printLargest(`Thread ${number + 1}, in each function itself`, own);
    printLargest(`Thread ${number + 1}, with what it calls`, total);
    if (waitedMs) console.log(`\nIt waited ${Math.round(waitedMs)} ms for the file's chunks.`);
  });
});
site.server.close();
