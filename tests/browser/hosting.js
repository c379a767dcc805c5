// For the specs about how orphanmap is shipped: static hosts on loopback, and the built artifacts to put on them.

import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { test as base, expect } from "@playwright/test";
import { serveFolder } from "../../scripts/lib/static-server.js";

export const DIST = resolve(process.env.ORPHANMAP_DIST ?? "dist");
export const ORPHANMAP = resolve(process.env.ORPHANMAP ?? "target/release/orphanmap");

export const PLAN = resolve("tests/cases/azure-traffic-manager-replace/plan.json");
export const PROFILE = "azurerm_traffic_manager_profile.shop";
export const ENDPOINT = "azurerm_traffic_manager_endpoint.amsterdam";
export const OTHER_PLAN = resolve("tests/cases/aws-route-table-tag-edit-strips-route/plan.json");
export const ROUTE_TABLE = JSON.parse(readFileSync(join(dirname(OTHER_PLAN), "truth.json"), "utf8")).harm[0].parent;

/** Standard output, or a rejection that holds `code`, `stdout` and `stderr`. */
export async function run(program, args, options) {
  return (await promisify(execFile)(program, args, { maxBuffer: Infinity, ...options })).stdout;
}

export const storedReport = (...args) => run(ORPHANMAP, ["check", "--format", "json", "--fail-on", "never", ...args]);

export const scratchFolder = () => mkdtempSync(join(tmpdir(), "orphanmap-"));

async function staticHost({}, use) {
  const folder = scratchFolder();
  const { server, url } = await serveFolder(folder);
  const host = {
    url,
    folder,
    /** Each as "GET /path". */
    requests: [],
    connections: 0,
    copy: (from, to) => cpSync(from, join(folder, to), { recursive: true }),
    write(name, content, options) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content, options);
    },
    stop: () => server.close().closeAllConnections(),
  };
  server.on("request", (request) => host.requests.push(`${request.method} ${request.url}`));
  server.on("connection", () => host.connections++);
  await use(host);
  host.stop();
  rmSync(folder, { recursive: true });
}

/** `host` and `elsewhere` are two origins. A test fails if its page throws. */
export const test = base.extend({
  host: staticHost,
  elsewhere: staticHost,
  page: async ({ page }, use) => {
    const thrown = [];
    page.on("pageerror", (error) => thrown.push(error.message));
    await use(page);
    expect(thrown).toEqual([]);
  },
});

export const drawn = (scope, address) => scope.locator(`svg [data-address=${JSON.stringify(address)}]`);

export async function expectDrawn(map, address) {
  await expect(map).toHaveAttribute("data-state", "ready");
  await expect(drawn(map, address)).toBeVisible();
}

export const themeOf = (map) => map.locator(".root").getAttribute("data-theme");

export async function openFile(page, file) {
  await page.locator("input[type=file]").first().setInputFiles(file);
}

export async function saveReview(page, file) {
  await page.getByRole("button", { name: "Export" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: /^HTML/ }).click();
  await (await download).saveAs(file);
}

/** Runs in a page or a worker, and tries each way that it has to reach a URL. */
async function tryToReach(url) {
  const settled = (target) => new Promise((done) => (target.onload = target.onerror = target.onopen = done));
  const attempts = [() => fetch(url, { mode: "no-cors" }), () => settled(new WebSocket(url.replace("http", "ws")))];
  if (typeof document === "undefined") {
    attempts.push(() => importScripts(url));
  } else {
    const append = (tag, properties) =>
      document.body.appendChild(Object.assign(document.createElement(tag), properties));
    attempts.push(
      () => navigator.sendBeacon(url),
      () => settled(append("img", { src: url })),
      () => settled(append("script", { src: url })),
      () => settled(append("link", { rel: "stylesheet", href: url })),
    );
  }
  await Promise.allSettled(attempts.map(async (attempt) => attempt()));
}

/** Neither the page nor its workers can reach the host, though the same attempts from a page without a policy do. */
export async function expectUnreachable(page, host) {
  expect(page.workers()).not.toEqual([]);
  for (const scope of [page, ...page.workers()]) await scope.evaluate(tryToReach, host.url);
  expect({ requests: host.requests, connections: host.connections }).toEqual({ requests: [], connections: 0 });

  host.write("control.html", "<!doctype html><body>");
  await page.goto(`${host.url}control.html`);
  await page.evaluate(tryToReach, host.url);
  expect(host.requests).toContain("GET /");
}
