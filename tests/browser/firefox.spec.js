import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { DIST, ENDPOINT, PLAN } from "./hosting.js";

// Playwright drives only its own build of Firefox.
test("in Firefox, the single file draws a plan and answers a click", async () => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX, timeout: 90_000 });
  try {
    const page = await browser.newPage();
    await page.setViewport({ width: 1440, height: 900 });
    await page.goto(pathToFileURL(join(DIST, "orphanmap.html")).href);
    const inside = (selector) => page.$(`orphan-map >>> ${selector}`);
    const state = () => page.$eval("orphan-map", (map) => map.dataset.state);
    await expect.poll(state).toBe("empty");
    await (await inside("input[type=file]")).uploadFile(PLAN);
    await expect.poll(state).toBe("ready");
    const node = await inside(`[data-address="${ENDPOINT}"] .body`);
    expect(await node.evaluate((body) => getComputedStyle(body).stroke)).toBe("rgb(184, 30, 38)");
    await node.click();
    await expect.poll(async () => (await inside(".details h3")).evaluate((title) => title.textContent)).toBe(ENDPOINT);
  } finally {
    await browser.close();
  }
});
