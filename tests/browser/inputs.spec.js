// The list of inputs, and what one file does to the others.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { DIST, ENDPOINT, OTHER_PLAN, PLAN, ROUTE_TABLE, drawn, openFile, storedReport } from "./hosting.js";
import * as viewer from "./viewer.js";

const { ACCEPT, LOCK, add, button, drop, expectInputs, expectState, loading, open, test, textFile, verdict } = viewer;
const TEXT = readFileSync(PLAN, "utf8");
const remove = (page, name) => loading(page, () => button(page, `Remove ${name}`).click());

test("a bad added file is listed with its error, and leaves when it is mended or removed", async ({ page }) => {
  await open(page, PLAN);
  const other = readFileSync(OTHER_PLAN, "utf8");
  await add(page, [textFile("routes.json", other.slice(0, 900)), textFile("dns.json", "")]);
  await expectInputs(page, [
    /^dns.json not read: the file is empty/,
    /^routes.json not read: .*cut off/,
    "plan.json plan",
  ]);
  await add(page, textFile("routes.json", other));
  await remove(page, "dns.json");
  await expectInputs(page, ["plan.json plan", "routes.json plan"]);
  await expect(verdict(page)).not.toContainText(/not be read|dns.json/);
  await remove(page, "plan.json");
  await expect(drawn(page, ROUTE_TABLE)).toBeVisible();
  await expect(drawn(page, ENDPOINT)).toHaveCount(0);
  await button(page, "Remove routes.json").click();
  await expectState(page, "empty");
});

test("a lock file that is not used says why", async ({ page, host }) => {
  await open(page, [textFile("plan.json", TEXT), textFile(".terraform.lock.hcl", "garbage")]);
  await expectInputs(page, [".terraform.lock.hcl not used: it names no provider version", "plan.json plan"]);
  host.write("live/dev/plan.json", TEXT);
  host.write("live/prod/plan.json", viewer.twinOf(PLAN));
  host.write(".terraform.lock.hcl", LOCK);
  await loading(page, () => drop(page, join(host.folder, "live"), join(host.folder, ".terraform.lock.hcl")));
  await expect(page.locator(".inputs .unused")).toContainText("could belong to several plans");
});

test("rules in a dropped folder count, and stay for the next plan until they are removed", async ({ page, host }) => {
  host.write("live/plan.json", TEXT);
  host.write("live/rules.toml", ACCEPT);
  host.write("live/pyproject.toml", "[tool.ruff]");
  await loading(page, () => drop(page, join(host.folder, "live")));
  await expectInputs(page, ["rules.toml rules", "plan.json plan", "pyproject.toml not used: it is not a rules file"]);
  await expect(verdict(page)).toContainText("2 findings accepted");
  await open(page, textFile("prod.json", viewer.twinOf(PLAN)));
  await expectInputs(page, ["rules.toml rules", "prod.json plan"]);
  await expect(verdict(page)).toContainText("2 findings accepted");
  await remove(page, "rules.toml");
  await expect(verdict(page)).toContainText("orphans 2 resources");
});

test("a plan that is overwritten on disk and added again gives two workspaces", async ({ page, host }) => {
  const file = join(host.folder, "plan.json");
  host.write("plan.json", TEXT);
  await open(page, file);
  host.write("plan.json", readFileSync(OTHER_PLAN));
  await add(page, file);
  await expectInputs(page, ["plan.json plan", "plan.json (2) plan"]);
  await expect(drawn(page, ENDPOINT)).toBeVisible();
  await expect(drawn(page, ROUTE_TABLE)).toBeVisible();
});

test("so does a large one, which is copied only after it is drawn", async ({ page, host }) => {
  await page.addInitScript(() => {
    const listen = Worker.prototype.addEventListener;
    globalThis.copies = 0;
    Worker.prototype.addEventListener = function (name, ...rest) {
      const bodyOf = (data) => JSON.parse(new TextDecoder().decode(data[1])).body;
      const count = ({ data }) => (globalThis.copies += Number(bodyOf(data).Read?.length > 0));
      if (name === "message") listen.call(this, name, count);
      listen.call(this, name, ...rest);
    };
  });
  await page.reload();
  const file = join(host.folder, "plan.json");
  host.write("plan.json", Buffer.from(`\ufeff${" ".repeat(3_000_000)}${TEXT}`, "utf16le"));
  await open(page, file);
  await page.waitForFunction(() => globalThis.copies === 2);
  host.write("plan.json", readFileSync(OTHER_PLAN));
  await add(page, file);
  await expectInputs(page, ["plan.json plan", "plan.json (2) plan"]);
  await expect(drawn(page, ENDPOINT)).toBeVisible();
});

test("rules that are dropped during a load join it", async ({ page, host }) => {
  host.write("rules.toml", ACCEPT);
  const release = await viewer.holdLoads(page);
  await drop(page, PLAN);
  await expectState(page, "loading");
  await drop(page, join(host.folder, "rules.toml"));
  await loading(page, release);
  await expectInputs(page, ["rules.toml rules", "plan.json plan"]);
  await expect(verdict(page)).toContainText("2 findings accepted");
});

test("the same plan added twice counts once", async ({ page }) => {
  await open(page, PLAN);
  await add(page, PLAN);
  await expectInputs(page, ["plan.json plan", "plan.json (2) not used: it is the same as plan.json"]);
  await expect(verdict(page)).toContainText("The plan announces 1 replacement. It also orphans 2 resources");
});

test("a plan that is added to a stored report does not cost the report", async ({ page }) => {
  await open(page, textFile("report.json", await storedReport(PLAN)));
  await page.locator("input[name=add]").setInputFiles(OTHER_PLAN);
  await expect(page.getByRole("alert")).toContainText("Nothing was added");
  await expectInputs(page, ["report.json stored report"]);
  await drawn(page, ENDPOINT).click();
  await expect(viewer.details(page).locator("h3")).toHaveText(ENDPOINT);
});

test("a folder with a saved plan and no JSON gets the command to run", async ({ page, host }) => {
  host.copy(viewer.sample("wrong-binary-plan.tfplan"), "live/tfplan");
  host.write("live/.terraform.lock.hcl", LOCK);
  const folder = join(host.folder, "live");
  for (const action of [() => drop(page, folder), () => page.locator("input[name=folder]").setInputFiles(folder)]) {
    await action();
    await expect(page.getByRole("alert")).toContainText(/tfplan: .*terraform show -json/);
    await button(page, "Dismiss").click();
  }
});

test("a folder with nothing to read says so", async ({ page, host }) => {
  host.write("live/main.tf", "");
  await drop(page, join(host.folder, "live"));
  await expect(page.getByRole("alert")).toContainText(/no plan/i);
});

test("the single file suggests the picker for a dropped folder, and the picker works", async ({ page, host }) => {
  host.write("live/plan.json", TEXT);
  await page.goto(pathToFileURL(join(DIST, "orphanmap.html")).href);
  await expectState(page, "empty");
  await drop(page, join(host.folder, "live"));
  await expect(page.getByRole("alert")).toContainText("Choose a folder");
  await loading(page, () => page.locator("input[name=folder]").setInputFiles(join(host.folder, "live")));
  await expect(drawn(page, ENDPOINT)).toBeVisible();
});

test("pasted rules are taken as rules", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, PLAN);
  await page.evaluate((text) => navigator.clipboard.writeText(text), ACCEPT);
  await loading(page, () => page.keyboard.press("ControlOrMeta+v"));
  await expectInputs(page, ["pasted rules.toml rules", "plan.json plan"]);
  await expect(verdict(page)).toContainText("2 findings accepted");
});

test("a cut-off report is not answered with a Terraform command", async ({ page }) => {
  await openFile(page, textFile("report.json", (await storedReport(PLAN)).slice(0, 900)));
  await expect(page.getByRole("alert")).toContainText("this stored report is cut off");
  await expect(page.getByRole("alert")).not.toContainText("terraform");
});

test("on a scrolled welcome page, an error, the progress and Cancel are on the screen", async ({ page }) => {
  await page.setViewportSize({ width: 900, height: 450 });
  const scrollDown = async () => {
    await page.locator(".example").last().scrollIntoViewIfNeeded();
    await expect(page.locator(".header")).not.toBeInViewport();
  };
  await scrollDown();
  await openFile(page, textFile("plan.json", "{"));
  await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });
  await viewer.holdLoads(page);
  await openFile(page, PLAN);
  await scrollDown();
  await expect(page.getByRole("progressbar")).toBeInViewport({ ratio: 1 });
  await expect(button(page, "Cancel")).toBeInViewport({ ratio: 1 });
});
