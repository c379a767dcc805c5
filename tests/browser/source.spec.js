import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect } from "@playwright/test";
import { ORPHANMAP, run } from "./hosting.js";
import { button, details, drop, expectInputs, exported, loading, open, recorded, review, test } from "./viewer.js";

const SOURCE = resolve("tests/source-cases/service-inputs");
const LATE = resolve("tests/source-cases/aws-target-group-key-renamed-late-delete-safe");

const select = (page, selection) =>
  page.evaluate((selection) => (location.hash = new URLSearchParams({ view: "everything", selection })), selection);

test("a folder of source joins the open plan, and gives lines, a patch and the command's export", async ({ page }) => {
  await open(page, review("service-inputs"));
  await loading(page, () => drop(page, SOURCE));
  await expectInputs(page, ["service-inputs.json plan", "7 files source of service-inputs.json"]);

  await select(page, 'module.service["api"].aws_ecr_repository.this');
  await expect(details(page)).toContainText("It is written at main.tf:8");
  await expect(details(page).locator(".excerpt").first()).toContainText('encryption = "KMS"');
  await expect(details(page).locator(".fix .added").nth(2)).toContainText("replace_triggered_by");
  await expect(details(page).getByText("Give the module the value")).toBeHidden();
  await details(page).getByText("2 other fixes").click();
  await expect(details(page).getByText("Give the module the value")).toBeVisible();

  await select(page, "aws_db_instance.main");
  await expect(details(page).locator(".identity h3")).toHaveText("aws_db_instance.main");
  await expect(details(page).locator(".excerpt")).toContainText(/password += \(sensitive\)/);
  await expect(details(page)).not.toContainText("dummy-not-a-secret");

  const printed = await run(ORPHANMAP, ["fix", review("service-inputs"), "--source", join(SOURCE, "app")]);
  expect(String(await exported(page, "Patch"))).toBe(printed);

  await loading(page, () => button(page, "Remove 7 files").click());
  await expectInputs(page, ["service-inputs.json plan"]);
  await button(page, "Export").click();
  await expect(button(page, /^Patch/)).toHaveCount(0);
});

test("a saved plan counts with its JSON, or after it", async ({ page }) => {
  const both = ["plan.json plan", "tfplan saved plan of plan.json"];
  await loading(page, () => drop(page, join(LATE, "plan.json"), join(LATE, "tfplan")));
  await expectInputs(page, both);
  await open(page, join(LATE, "plan.json"));
  await expectInputs(page, ["plan.json plan"]);
  await loading(page, () => drop(page, join(LATE, "tfplan")));
  await expectInputs(page, both);
  expect(JSON.parse(String(await exported(page, "JSON"))).findings).toEqual([]);
});

test("stale source is named, and the mended file takes its place", async ({ page, host }) => {
  const name = "azure-traffic-manager-replace";
  const text = readFileSync(recorded(name, "after/main.tf"), "utf8");
  await open(page, recorded(name));
  host.copy(recorded(name, "after"), "live");
  for (const [content, role] of [
    [`${text}\nresource "acme_queue" "extra" {}\n`, "source, not used for any plan"],
    [text, "source of plan.json"],
  ]) {
    host.write("live/main.tf", content);
    await loading(page, () => drop(page, join(host.folder, "live")));
    await expect(page.locator(".inputs li .role")).toHaveText(["plan", role]);
    const { notes, findings } = JSON.parse(String(await exported(page, "JSON")));
    expect(notes.some(({ message }) => message.includes("lacks `acme_queue.extra`"))).toBe(content !== text);
    expect(findings).toHaveLength(2);
  }
});
