import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import {
  DIST,
  ENDPOINT,
  PLAN,
  drawn,
  expectDrawn,
  expectUnreachable,
  openFile,
  storedReport,
  test,
} from "./hosting.js";

const PATH = "tools/orphan map/";

test.use({ serviceWorkers: "allow" });
test.beforeEach(({ host }) => host.copy(DIST, PATH));

async function visit(page, url) {
  await page.goto(url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

async function expectToWork(page) {
  await openFile(page, PLAN);
  await expectDrawn(page.locator("orphan-map"), ENDPOINT);
}

test("works under a sub-path of a plain static host, and asks only for its own files", async ({ page, host }) => {
  const asked = [];
  page.context().on("request", (request) => asked.push(request.url()));
  await visit(page, host.url + PATH);
  await expectToWork(page);
  const own = ["", "index.html", "orphan-map.js", "service-worker.js"].map((name) => encodeURI(PATH + name));
  expect(own.map((path) => `GET /${path}`)).toEqual(expect.arrayContaining(host.requests));
  expect(own.map((path) => host.url + path)).toEqual(expect.arrayContaining(asked.filter((url) => /^http/.test(url))));
});

test("works after one visit when the host is gone", async ({ page, host }) => {
  await visit(page, host.url + PATH);
  host.stop();
  const session = await page.context().newCDPSession(page);
  await session.send("Network.clearBrowserCache");
  for (const address of ["index.html", "?from=bookmark#view=everything"]) {
    await page.goto(host.url + PATH + address);
    await expectToWork(page);
  }
});

test("picks up a new release on the next visit, and keeps that one for use offline", async ({ page, host }) => {
  await visit(page, host.url + PATH);
  host.write(`${PATH}index.html`, readFileSync(join(DIST, "index.html"), "utf8").replace("<title>", "<title>next "));
  appendFileSync(join(host.folder, PATH, "orphan-map.js"), '\nglobalThis.release = "next";');
  const release = () => page.evaluate(() => [document.title, globalThis.release]);
  await page.reload();
  expect(await release()).toEqual(["next orphanmap", "next"]);
  host.stop();
  await page.reload();
  expect(await release()).toEqual(["next orphanmap", "next"]);
  await expectToWork(page);
});

test("?src= opens a plan or a report from the same origin, and keeps neither", async ({ page, host }) => {
  host.copy(PLAN, `${PATH}plan.json`);
  host.write("reviews/report.json", await storedReport(PLAN));
  await visit(page, host.url + PATH);
  for (const source of ["plan.json", "/reviews/report.json"]) {
    await page.goto(`${host.url}${PATH}?src=${source}`);
    await expectDrawn(page.locator("orphan-map"), ENDPOINT);
  }
  const kept = await page.evaluate(async () => {
    const stores = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    return (await Promise.all(stores.map((store) => store.keys()))).flat().map(({ url }) => url.split("/").pop());
  });
  expect(kept.sort()).toEqual(["index.html", "orphan-map.js"]);
});

test("?src= is fetched once, before the wasm is ready", async ({ page, host }) => {
  host.copy(PLAN, `${PATH}plan.json`);
  await page.addInitScript(() => {
    const compile = WebAssembly.compile;
    WebAssembly.compile = (bytes) => new Promise((done) => (globalThis.release = () => done(compile(bytes))));
  });
  const fetches = () => host.requests.filter((request) => request.endsWith("/plan.json")).length;
  await page.goto(`${host.url}${PATH}?src=plan.json`);
  await expect.poll(fetches).toBe(1);
  await page.waitForFunction(() => globalThis.release !== undefined);
  await page.evaluate(() => globalThis.release());
  await expectDrawn(page.locator("orphan-map"), ENDPOINT);
  expect(fetches()).toBe(1);
});

test("the frozen report opens", async ({ page, host }) => {
  host.copy("tests/frozen/report-1.json", `${PATH}report.json`);
  await page.goto(`${host.url}${PATH}?src=report.json`);
  await expect(page.locator("orphan-map")).toHaveAttribute("data-state", "ready");
  await expect(drawn(page, ENDPOINT)).not.toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("?src= says why it opens nothing, and the page stays usable", async ({ page, host, elsewhere }) => {
  elsewhere.copy(PLAN, "plan.json");
  for (const [source, reason] of [
    [`${elsewhere.url}plan.json`, "same origin"],
    [`${elsewhere.url.replace("http:", "")}plan.json`, "same origin"],
    ["absent.json", "404"],
  ]) {
    await page.goto(`${host.url}${PATH}?src=${source}`);
    await expect(page.getByRole("alert")).toContainText(reason);
  }
  await expectToWork(page);
  expect(elsewhere.connections).toBe(0);
});

test("its policy keeps the page and the worker from reaching another origin", async ({ page, host, elsewhere }) => {
  await visit(page, host.url + PATH);
  await expectToWork(page);
  await expectUnreachable(page, elsewhere);
});

test("a first visit fetches at most 1.5 MB, gzipped", () => {
  const files = ["index.html", "orphan-map.js", "service-worker.js"];
  const sizes = files.map((name) => gzipSync(readFileSync(join(DIST, name))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(1_500_000);
});
