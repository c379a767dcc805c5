import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { PLAN, openFile, themeOf } from "./hosting.js";
import { button, families, open, recorded, sample, test } from "./viewer.js";

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
}

/** As the browser measures them, with the fonts that it has. */
function collisions(svg) {
  const boxes = [...svg.querySelectorAll(".node > .body:last-of-type, .label, .frame-title text")].map((shape) => ({
    name: shape.textContent || shape.parentNode.textContent,
    box: shape.getBBox(),
  }));
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  const clashes = boxes.flatMap((a, at) =>
    boxes
      .slice(at + 1)
      .filter((b) => overlap(a.box, b.box))
      .map((b) => `${a.name} × ${b.name}`),
  );
  const right = (shape) => shape.getBBox().x + shape.getBBox().width;
  const spills = [...svg.querySelectorAll(".node > text")].filter(
    (text) => right(text) > right(text.parentNode.querySelector(".body:last-of-type")),
  );
  return [...clashes, ...spills.map((text) => text.textContent)];
}

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 1440],
  ["light", 360],
]) {
  test(`axe finds no violation in the ${colorScheme} theme at ${width} px`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await expect.poll(() => themeOf(page)).toBe(colorScheme);
    await openFile(page, sample("wrong-validate.json"));
    await expect(page.getByRole("alert")).toBeVisible();
    await expectAccessible(page);
    await open(page, [PLAN, recorded("azure-route-table-update"), recorded("azure-subnet-rename-in-use")]);
    await button(page, "Filter").click();
    await button(page, "Export").click();
    await expectAccessible(page);
    await button(page, "Rules for this type").click();
    await expect(page.locator(".rule").first()).toBeVisible();
    await expectAccessible(page);
  });
}

test("the reader can switch the theme", async ({ page }) => {
  await button(page, "Switch theme").click();
  await expect(page.locator(".app")).toHaveCSS("background-color", "rgb(23, 27, 35)");
});

for (const width of [360, 800, 1440, 3840]) {
  test(`at ${width} px nothing overlaps or spills sideways`, async ({ page }) => {
    await page.setViewportSize({ width, height: 1000 });
    for (const plan of [
      recorded("k8s-namespace-replace-orphans-contents"),
      sample("kitchen-sink.json"),
      families(30, 14),
    ]) {
      await open(page, plan);
      await page.locator(".list button.row").first().click();
      for (const view of ["Everything", "All changes", "Damage"]) {
        await button(page, view).click();
        await expect(button(page, view)).toHaveAttribute("aria-pressed", "true");
        expect(await page.locator(".stage svg").evaluate(collisions)).toEqual([]);
        expect(await page.locator(".app").evaluate((app) => app.scrollWidth - app.clientWidth)).toBe(0);
      }
    }
  });
}
