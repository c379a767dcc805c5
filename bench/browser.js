// The measurements in Chromium. Each run has a browser of its own.
import { chromium } from "@playwright/test";
import { chromiumOptions } from "../scripts/lib/chromium.js";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{ since: number, tasks: number[], chosenAt: number, readyAt: number, lastLabelAt: number }} Clock */

/** A new browser is busy with itself at first. */
const SETTLING_MS = 2000;
const PATIENCE_MS = 120_000;
const FOLDS = 20;
/** Without it, the press, the release and the click would be one task. */
const AS_A_PERSON = { delay: 60 };

/** @type {<T>(measure: (page: Page) => Promise<T>) => Promise<T>} */
export async function inBrowser(measure) {
  const browser = await chromium.launch(chromiumOptions);
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.addInitScript(startClock);
    await page.waitForTimeout(SETTLING_MS);
    return await measure(page);
  } finally {
    await browser.close();
  }
}

function startClock() {
  /** @type {Clock} */
  const clock = { since: Infinity, tasks: [], chosenAt: 0, readyAt: 0, lastLabelAt: 0 };
  Object.assign(window, { clock });
  const tasks = new PerformanceObserver((list) =>
    clock.tasks.push(
      ...list
        .getEntries()
        .filter((task) => task.startTime > clock.since)
        .map((task) => task.duration),
    ),
  );
  tasks.observe({ type: "longtask" });
  addEventListener("input", () => (clock.chosenAt ||= performance.now()), true);
  addEventListener("loaded", () => (clock.readyAt = performance.now()), true);
  const paint = CanvasRenderingContext2D.prototype.fillText;
  /** @param {Parameters<typeof paint>} parameters */
  CanvasRenderingContext2D.prototype.fillText = function (...parameters) {
    clock.lastLabelAt = performance.now();
    return paint.apply(this, parameters);
  };
}

/** @type {(page: Page) => Promise<Clock>} */
const readClock = (page) => page.evaluate("clock");

/** @param {Page} page @param {(clock: Clock, now: number) => boolean} isDone */
async function waitForClock(page, isDone) {
  for (let now = 0; !isDone(await readClock(page), now); now = await page.evaluate(() => performance.now())) {
    if (now > PATIENCE_MS) throw new Error(`${page.url()} drew nothing in ${PATIENCE_MS} ms`);
    await page.waitForTimeout(250);
  }
}

/**
 * From file chosen to graph painted. It is chosen as soon as the page is up.
 * @param {Page} page @param {string} site @param {string} plan
 */
export async function measureLoad(page, site, plan) {
  await page.goto(site);
  // Playwright's own script takes a long task to load, which this gets over with.
  await page.locator("orphan-map[data-state=empty]").evaluate(() => {});
  await page.evaluate("clock.since = performance.now()");
  await page.locator("input[type=file]").first().setInputFiles(plan);
  await waitForClock(page, (clock) => clock.readyAt > 0);
  const { chosenAt, readyAt } = await readClock(page);
  return readyAt - chosenAt;
}

/** From navigation to graph painted. @param {Page} page @param {string} url With `?src=`. */
export async function measureLink(page, url) {
  await page.goto(url, { waitUntil: "commit" });
  await waitForClock(page, (clock) => clock.readyAt > 0);
  return (await readClock(page)).readyAt;
}

/**
 * A load, then what a reader does next. The longest task is 0 if none reaches 50 ms.
 * @param {Page} page @param {string} site @param {string} plan
 */
export async function measureViewer(page, site, plan) {
  const paintedMs = await measureLoad(page, site, plan);
  await explore(page);
  return {
    paintedMs,
    longestTaskMs: Math.max(0, ...(await readClock(page)).tasks),
    memoryBytes: Number(await page.workers()[0].evaluate("self.memory.buffer.byteLength")),
  };
}

/** Selects, unfolds, zooms, switches views and searches. @param {Page} page */
async function explore(page) {
  await page.locator("svg [data-address]").first().click(AS_A_PERSON);
  await page.locator("h4", { hasText: "It holds" }).waitFor();
  await unfold(page);
  await page.locator("[aria-label='Zoom out']").click(AS_A_PERSON);
  for (const view of ["All changes", "Apply", "Diff", "Everything"]) {
    await page.locator(".views button", { hasText: view }).click(AS_A_PERSON);
    await page.locator(".views [aria-pressed=true]", { hasText: view }).waitFor();
  }
  await page.locator(".search").pressSequentially("route table zz", { delay: 120 });
  await page.locator(".workspace[aria-busy=false] .filtering").waitFor();
}

/** The first fold moves all that follow it. @param {Page} page */
async function unfold(page) {
  const folded = page.locator('.stage .node[data-key^="fold"]', { hasText: "▸" });
  for (let opened = 0; opened < FOLDS && (await folded.count()) > 0; opened++) {
    await folded.first().dispatchEvent("click");
    await page.locator(".workspace[aria-busy=false]").waitFor();
  }
}

/** @param {Page} page @param {string} site @param {string} plan @returns {Promise<string>} The report's path. */
export async function exportReport(page, site, plan) {
  await page.goto(site);
  await page.locator("input[type=file]").first().setInputFiles(plan);
  await page.getByRole("button", { name: "Export" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: /^JSON/ }).click();
  await (await download).saveAs(`${plan}.report`);
  return `${plan}.report`;
}

/** @param {Page} page @param {string} url Of the plan. */
export async function measureParse(page, url) {
  await page.goto(new URL("blank.html", url).href);
  return page.evaluate(async (url) => {
    const text = await (await fetch(url)).text();
    const start = performance.now();
    Object.assign(window, { plan: JSON.parse(text) });
    return performance.now() - start;
  }, url);
}

/**
 * From page load to its last label before half a second of quiet, since its graph is a canvas.
 * @param {Page} page @param {string} url Of a report that Terraform Visual made.
 */
export async function measurePeer(page, url) {
  await page.goto(url, { waitUntil: "commit" });
  await waitForClock(page, (clock, now) => clock.lastLabelAt > 0 && now - clock.lastLabelAt > 500);
  return (await readClock(page)).lastLabelAt;
}
