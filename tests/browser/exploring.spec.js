import { expect } from "@playwright/test";
import { show } from "./geometry.js";
import { ENDPOINT, PLAN, PROFILE, drawn, storedReport } from "./hosting.js";
import * as viewer from "./viewer.js";

const { button, details, expectAddresses, families, open, recorded, sample, section, test, textFile, verdict } = viewer;
const GROUP = "azurerm_resource_group.main";

const camera = (page) =>
  page.locator(".stage svg > g").evaluate((canvas) => {
    const { a: scale, e: x, f: y } = canvas.transform.baseVal.consolidate().matrix;
    return { scale, x, y };
  });

test("each view holds more than the one before", async ({ page }) => {
  await open(page, viewer.review("service-inputs"));
  await expect(button(page, "Damage")).toHaveAttribute("aria-pressed", "true");
  const addresses = () =>
    page.locator("[data-address]").evaluateAll((nodes) => nodes.map((node) => node.dataset.address));
  for (const view of ["All changes", "Everything"]) {
    const before = await addresses();
    await show(page, view);
    expect((await addresses()).length).toBeGreaterThan(before.length);
  }
});

test("a scene that replaces others is drawn as it is on its own", async ({ page }) => {
  const elements = () =>
    page.locator(".stage svg > g *").evaluateAll((all) =>
      all.map((element) => ({
        tag: element.localName,
        text: element.textContent,
        ...Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
        transform: "the camera's",
      })),
    );
  await open(page, viewer.review("service-inputs"));
  await show(page, "Diff");
  await show(page, "All changes");
  const fresh = await elements();
  expect(fresh.length).toBeGreaterThan(50);
  for (const view of ["Everything", "Apply", "Damage"]) {
    await show(page, view);
    await show(page, "All changes");
    await expect.poll(elements).toEqual(fresh);
  }
});

test("selecting highlights the family in the list and the graph, and Back undoes it", async ({ page }) => {
  await open(page, PLAN);
  await drawn(page, ENDPOINT).click();
  await expect(drawn(page, ENDPOINT)).toHaveClass(/selected/);
  await expect(drawn(page, PROFILE)).toHaveClass(/related/);
  await expect(section(page, "Findings").locator(".row")).toHaveClass(/related/);
  await button(page, "Everything").click();
  await section(page, "Replaced").locator(".row").click();
  await expect(details(page)).toContainText(/It holds.*amsterdam.*It is held by.*azurerm_resource_group/);
  await expect(page).toHaveURL(new RegExp(`#view=everything&selection=${PROFILE}$`));
  await page.goBack();
  await expect(details(page).locator("h3")).toHaveText(ENDPOINT);
  await page.goBack();
  await expect(button(page, "Damage")).toHaveAttribute("aria-pressed", "true");
  await page.reload();
  await open(page, PLAN);
  await expect(drawn(page, ENDPOINT)).toHaveClass(/selected/);
});

test("modules fold, and like children open a stretch at a time", async ({ page }) => {
  await open(page, families(1, 45));
  await expectAddresses(page, ["module.app[0].aws_iam_role.this"]);
  await button(page, /^Open 45 resources/).click();
  await expect(page.locator("[data-address]")).toHaveCount(21);
  await button(page, /^Open 5 resources, .*40.*44/).press("Enter");
  await expect(page.locator("[data-address]")).toHaveCount(26);
  await button(page, "Fit").click();
  await button(page, "Fold module.app[0]").click();
  await expectAddresses(page, []);
  await button(page, /^Open module.app/).click();
  await expect(page.locator("[data-address]")).toHaveCount(26);
});

test("the last row brings its family into sight", async ({ page }) => {
  await open(page, families(70, 2));
  await section(page, "Findings").locator(".row").last().click();
  await expect(page.locator("svg .selected")).toHaveAttribute("data-address", "module.app[69].aws_iam_role.this");
  await expect(page.locator("svg .selected")).toBeInViewport({ ratio: 1 });
});

test("search and filters narrow the list and the graph, and the search stays out of the URL", async ({ page }) => {
  await open(page, sample("kitchen-sink.json"));
  await page.keyboard.press("/");
  await page.keyboard.type("TAINTED");
  await expectAddresses(page, ["terraform_data.tainted"]);
  await expect(page.locator(".list .row")).toHaveCount(1);
  expect(page.url()).not.toMatch(/tainted/i);
  await button(page, "Filter").click();
  for (const [name, label, addresses] of [
    ["Action", "Forgotten (1)", ["terraform_data.forgotten"]],
    ["Module", "module.gone", ["module.gone[0].terraform_data.leaf"]],
    ["Type", "random_pet", ["random_pet.create_first"]],
    ["Kind", "blocked", []],
  ]) {
    await button(page, "Clear all").click();
    await expect(page.locator("select option:checked")).toHaveText(["Any", "Any", "Any", "Any"]);
    await page.getByRole("combobox", { name }).selectOption({ label });
    await expectAddresses(page, addresses);
  }
  await expect(page.locator(".empty")).toHaveText("Nothing in this view matches.");
});

test("moves and imports are listed, and tag-only updates are folded", async ({ page }) => {
  await open(page, sample("kitchen-sink.json"));
  await expect(section(page, "Moved").locator(".row")).toHaveCount(3);
  await expect(section(page, "Imported").locator(".row")).toHaveCount(1);
  await open(page, recorded("azure-vnet-peered-tags"));
  await expect(section(page, "Tag-only updates").locator(".row")).toHaveCount(0);
  await button(page, /^Tag-only updates/).click();
  await expect(section(page, "Tag-only updates").locator(".row")).toHaveCount(1);
});

test("the details show a diff, and copy a fix", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, PLAN);
  await expect(page.locator(".diff")).toContainText(
    /fqdn = .* → \(known after apply\).*"larkspur-store" # forces replacement/,
  );
  await expect(page.locator(".diff")).not.toContainText("traffic_routing_method");
  await button(page, "Show unchanged attributes").click();
  await expect(page.locator(".diff")).toContainText("traffic_routing_method");
  await page.locator(".other-fixes summary").click();
  await button(page, "Copy the command").click();
  await expect(button(page, "Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(`-replace='${ENDPOINT}'`);
});

test("what is fragile is listed on request, and a what-if draws it", async ({ page }) => {
  await open(page, recorded("azure-traffic-manager-update-fixed"));
  await button(page, /^Fragile if replaced/).click();
  await section(page, "Fragile").locator(".row", { hasText: PROFILE }).click();
  await button(page, "What if this is replaced?").click();
  await expect(verdict(page)).toContainText(`What if ${PROFILE} is replaced too? That would orphan 2 resources.`);
  await expect(drawn(page, ENDPOINT)).toHaveClass(/orphaned/);
  await button(page, "Back to the plan").click();
  await expect(verdict(page)).toContainText("No hidden damage found");
});

test("a stored report is interactive, and says what needs the plan", async ({ page }) => {
  await open(page, textFile("report.json", await storedReport(PLAN)));
  await button(page, "Everything").click();
  await drawn(page, GROUP).click();
  await expect(details(page)).toContainText(/holds no attribute values.*It holds.*A what-if needs the plan/);
  await expect(button(page, "What if this is replaced?")).toHaveCount(0);
});

test("the rules panel tells what is known about a type", async ({ page }) => {
  await button(page, "Rules").click();
  await page.getByLabel("Resource type").fill("aws route table");
  await button(page, "aws_route_table").click();
  await expect(page.getByRole("dialog")).toContainText(/As the parent of.*aws_route.*deletes the child/);
  await page.getByLabel("Resource type").fill("aws.route_table.route");
  await expect(page.getByRole("dialog")).toContainText("aws.route_table.route is applied");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("the graph pans and zooms by pointer", async ({ page }) => {
  await open(page, PLAN);
  const start = await camera(page);
  await drawn(page, ENDPOINT).hover();
  await page.mouse.down();
  const { x, y, height } = await drawn(page, ENDPOINT).boundingBox();
  await page.mouse.move(x, y + height / 2 + 300, { steps: 4 });
  await page.mouse.up();
  expect((await camera(page)).y).toBeGreaterThan(start.y + 200);
  expect(page.url()).not.toContain("selection");
  await page.locator(".stage").hover();
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect.poll(async () => (await camera(page)).scale).toBeCloseTo(start.scale * 1.25);
  await button(page, "Zoom out").click();
  expect((await camera(page)).scale).toBeCloseTo(start.scale);
  await button(page, "Fit").click();
  expect(await camera(page)).toEqual(start);
});

test("the graph works by keyboard", async ({ page }) => {
  await open(page, families(1, 45));
  const start = await camera(page);
  await page.locator(".stage").press("ArrowUp");
  await page.keyboard.press("+");
  expect((await camera(page)).scale).toBeGreaterThan(start.scale);
  await page.keyboard.press("0");
  expect(await camera(page)).toEqual(start);
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(page).toHaveURL(/selection=.*aws_iam_role.this$/);
  for (const key of ["Tab", " "]) await page.keyboard.press(key);
  await expect(page.locator("[data-address]")).toHaveCount(21);
  await expect(page.locator(".stage:focus-within")).toHaveCount(1);
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(/#view=damage$/);
});
