// An apply that fails: where, what it leaves, and what follows.

import { resolve } from "node:path";
import { expect } from "@playwright/test";
import { button, details, expectAddresses, exported, open, section, test, textFile, verdict } from "./viewer.js";

const applyCase = (name) => resolve("tests/apply-cases", name, "plan.json");

test("the verdict leads with the failure, and the list says what becomes of each step", async ({ page }) => {
  await open(page, applyCase("aws-protected-table-items-deleted-first"));
  await expect(verdict(page).locator("h2")).toHaveText(/^The apply fails halfway, and leaves 1 resource deleted\./);
  await expect(button(verdict(page), "⊘ 1 refused")).toBeVisible();
  await expectAddresses(page, ["aws_dynamodb_table.flags", "aws_dynamodb_table_item.checkout"]);
  await expect(section(page, "Where it fails")).toContainText("delete is refused");
  await expect(section(page, "Left deleted")).toContainText("aws_dynamodb_table_item.checkout");
  await button(page, /Never runs/).click();
  await expect(section(page, "Never runs").locator(".row")).toHaveCount(2);
  await expect(details(page)).toContainText("deletion_protection_enabled = false");
});

test("a race says so, and its fix is a move", async ({ page }) => {
  await open(page, applyCase("aws-iam-role-renamed-collides"));
  await expect(verdict(page)).toContainText("can fail halfway, in a race");
  await expect(section(page, "Findings")).toContainText("(a race)");
  await expect(details(page).locator("pre.code").first()).toContainText("moved {");
});

test("harm behind a failure is listed apart, also in a stored report", async ({ page }) => {
  await open(page, applyCase("aws-role-inherits-create-first"));
  await open(page, textFile("report.json", await exported(page, "JSON")));
  await expect(section(page, "Findings").locator(".row")).toHaveCount(1);
  await expect(section(page, "Follows once it is mended")).toContainText("orphaned by aws_iam_role.app");
});

for (const [name, chip] of [
  ["aws-sns-topic-twin-removed-erased", "✕ 1 erased"],
  ["aws-bucket-notification-second-writer", "⊖ 1 overwritten"],
]) {
  test(`the mechanism is the word that people see: ${chip}`, async ({ page }) => {
    await open(page, applyCase(name));
    await expect(button(verdict(page), chip)).toBeVisible();
    await expect(page.locator("[data-address]", { hasText: chip.replace("1 ", "") })).toHaveCount(1);
  });
}
