// Every view of real and of large plans. Those of other projects are tried where they lie beside the checkout.

import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "@playwright/test";
import { VIEWS, expectTidy, show } from "./geometry.js";
import { run } from "./hosting.js";
import { families, open, test, textFile } from "./viewer.js";

const plansIn = (folder) =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(folder, name));
const largestPublic = plansIn("../shared/public-plans")
  .sort((a, b) => statSync(b).size - statSync(a).size)
  .slice(0, 4);

async function expectTidyEverywhere(page) {
  for (const width of [375, 900, 1440]) {
    await page.setViewportSize({ width, height: 900 });
    for (const view of VIEWS) {
      await test.step(`${view} at ${width} px`, () => show(page, view).then(() => expectTidy(page)));
    }
  }
  await show(page, "All changes");
  for (const target of ["[data-group]", "[data-address]", "[data-group]"].map((nodes) => page.locator(nodes).first())) {
    if (await target.count()) await target.dispatchEvent("click");
    await expect(page.locator(".workspace")).toHaveAttribute("aria-busy", "false");
    await expectTidy(page);
  }
}

for (const plan of [...plansIn("tests/reviews"), ...plansIn("../shared/module-plans"), ...largestPublic]) {
  test(`every view of ${basename(plan)} is tidy`, async ({ page }) => {
    await open(page, plan);
    await expectTidyEverywhere(page);
  });
}

test("every view of 10,000 resources is tidy", async ({ page }) => {
  await open(page, textFile("large.json", await run("python3", ["-B", "bench/make_large_plan.py", "10000"])));
  await expectTidyEverywhere(page);
});

test("a scene that takes several rounds is whole when the page says that it has loaded", async ({ page }) => {
  const sizes = (map) => [".stage .node", ".list .row"].map((part) => map.shadowRoot.querySelectorAll(part).length);
  const map = page.locator("orphan-map");
  await page.evaluate(`addEventListener("loaded", ({ target }) => (window.sizes = (${sizes})(target)), true)`);
  await open(page, textFile("large.json", await run("python3", ["-B", "bench/make_large_plan.py", "10000"])));
  const whenLoaded = await page.evaluate("window.sizes");
  await show(page, "Diff");
  await show(page, "Damage");
  expect(await map.evaluate(sizes)).toEqual(whenLoaded);
  expect(Math.min(...whenLoaded)).toBeGreaterThan(28);
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("button", { name: /^SVG/ }).click();
  const exported = readFileSync(await (await download).path(), "utf8");
  expect(exported.match(/class="node /g)).toHaveLength(whenLoaded[0]);
});

test("folds in a scene of several rounds leave what a new drawing has", async ({ page }) => {
  const elements = (svg) =>
    [...svg.querySelectorAll("g g g *")].map((element) => [
      element.localName,
      element.childElementCount || element.textContent,
      Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
    ]);
  const nodes = page.locator(".stage .node");
  const press = async (fold) => {
    const before = await nodes.count();
    await fold.dispatchEvent("click");
    await expect(nodes).not.toHaveCount(before);
    await expect(page.locator(".workspace")).toHaveAttribute("aria-busy", "false");
  };
  await open(page, families(300, 3));
  const folded = page.locator('.stage .node[data-key^="fold"]', { hasText: "▸" });
  while ((await nodes.count()) < 150) await press(folded.first());
  const drawn = await page.locator(".stage svg").evaluate(elements);
  await show(page, "Diff");
  await show(page, "Damage");
  expect(await page.locator(".stage svg").evaluate(elements)).toEqual(drawn);
});
