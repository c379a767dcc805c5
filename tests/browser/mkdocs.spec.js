import { join, resolve } from "node:path";
import { expect } from "@playwright/test";
import { ENDPOINT, ROUTE_TABLE, expectDrawn, run, test, themeOf } from "./hosting.js";

const MKDOCS = process.env.MKDOCS ?? resolve(".tools/mkdocs/bin/mkdocs");

// They share the example's assets folder.
test.describe.configure({ mode: "default" });
test.beforeAll(() => run("examples/mkdocs/prepare"));
test.beforeEach(async ({ host }) => {
  const build = ["build", "--strict", "--config-file", "examples/mkdocs/mkdocs.yml"];
  await run(MKDOCS, [...build, "--site-dir", join(host.folder, "handbook")], {
    env: { ...process.env, SITE_URL: `${host.url}handbook/` },
  });
});

test("instant navigation brings reports in and out without loading a page", async ({ page, host }) => {
  const map = page.locator("orphan-map");
  const goTo = (name) => page.locator(".md-nav--primary").getByRole("link", { name, exact: true }).click();
  await page.goto(`${host.url}handbook/`, { waitUntil: "networkidle" });
  await page.evaluate(() => (globalThis.isFirstPage = true));
  await goTo("Traffic Manager");
  await expectDrawn(map, ENDPOINT);
  await goTo("Route table");
  await expectDrawn(map, ROUTE_TABLE);
  await page.goBack();
  await expectDrawn(map, ENDPOINT);
  await map.evaluate((element) => (element.src = "../assets/route-table.json"));
  await expectDrawn(map, ROUTE_TABLE);
  await goTo("Home");
  await expect(map).toHaveCount(0);
  await expect.poll(() => page.workers().filter((worker) => worker.url().startsWith("blob:")).length).toBe(0);
  expect(await page.evaluate(() => globalThis.isFirstPage)).toBe(true);
});

test("a report follows the site's theme, and shares the keyboard with it", async ({ page, host }) => {
  await page.goto(`${host.url}handbook/traffic-manager/`);
  const map = page.locator("orphan-map");
  await expectDrawn(map, ENDPOINT);
  expect(await themeOf(map)).toBe("light");
  await page.getByTitle("Switch to dark mode").click();
  await expect.poll(() => themeOf(map)).toBe("dark");

  // To Material, s, f and / open its search, and n and p turn the page.
  await map.getByRole("searchbox").pressSequentially("sf/np");
  await expect(map.getByRole("searchbox")).toHaveValue("sf/np");
  await page.getByRole("heading", { level: 1 }).click();
  await page.keyboard.press("/");
  await expect(page.locator("[data-md-component=search-query]")).toBeFocused();
  expect(page.url()).toBe(`${host.url}handbook/traffic-manager/`);
});
