// Reviewing ordinary pull requests: the graph, the apply, the diffs and the baseline.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { show } from "./geometry.js";
import { ORPHANMAP, drawn, run } from "./hosting.js";
import * as viewer from "./viewer.js";

const { button, details, expectInputs, exported, families, loading, open, review, section, test, verdict } = viewer;
const sheet = (page) => page.locator(".sheet");
const edge = (page, from, to) => page.locator(`[data-from=${JSON.stringify(from)}][data-to=${JSON.stringify(to)}]`);

/** For each pull request: its plans, and what a reviewer must see. */
const MUST_SEE = [
  [
    ["upgrade"],
    [
      "block_public_policy = true → false",
      '"Enabled" → "Suspended"',
      'It gains "dynamodb:*"',
      "3653 → 365",
      "reverts a change made outside Terraform",
      "It removes the output alerts_topic",
    ],
  ],
  [
    ["refactor"],
    [
      "Destroys 2 buckets, 1 log group and 3 tables",
      "module.static.aws_s3_bucket.this",
      'aws_dynamodb_table.t["carts"]',
    ],
  ],
  [
    ["database-and-list"],
    ["The database refuses its delete", "The table shop-payments is deleted", "no final snapshot"],
  ],
  [["service-inputs"], ["orphans 4 resources"]],
  [
    ["network", "upgrade"],
    [/It removes the output web_sg_id, which \S*upgrade.json reads/, "aws_subnet.private[2]"],
  ],
];

for (const [names, phrases] of MUST_SEE) {
  test(`the page, the shared review and the comment all show what matters in ${names[0]}`, async ({ page, host }) => {
    const [plans, file] = [names.map(review), join(host.folder, "review.html")];
    const expectAll = (text) => phrases.forEach((phrase) => expect(text).toMatch(phrase));
    const read = async () => (
      await show(page, "Diff"),
      (await verdict(page).textContent()) + (await sheet(page).textContent())
    );
    await open(page, plans);
    expectAll(await read());
    await run(ORPHANMAP, ["html", "--diffs", ...plans, "-o", file]);
    await page.goto(pathToFileURL(file).href);
    expectAll(await read());
    expectAll(
      (await run(ORPHANMAP, ["check", "--diffs", "--format", "markdown", "--fail-on", "never", ...plans])).replaceAll(
        "`",
        "",
      ),
    );
  });
}

test("the welcome page shows a graph that fits it, and asks its worker for nothing", async ({ page }) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      window.hasAsked ||= !(message instanceof WebAssembly.Module);
      post.call(this, message);
    };
  });
  await page.reload();
  const graph = page.locator(".welcome").getByRole("img");
  const width = () => graph.evaluate((svg) => svg.viewBox.baseVal.width);
  await expect(graph).toContainText("orphaned");
  expect(await width()).toBeGreaterThan(520);
  await page.setViewportSize({ width: 390, height: 800 });
  await expect.poll(width).toBeLessThan(390);
  await expect(graph).toContainText("orphaned");
  expect(await page.evaluate("window.hasAsked")).toBe(false);
});

test("the details of another resource start at their top", async ({ page }) => {
  await open(page, review("database-and-list"));
  const rows = page.locator(".list button.row");
  await rows.first().click();
  await expect(rows.first()).toHaveAttribute("aria-current", "true");
  expect(await details(page).evaluate((pane) => ((pane.scrollTop = 60), pane.scrollTop))).toBe(60);
  await rows.last().click();
  await expect(rows.last()).toHaveAttribute("aria-current", "true");
  await expect.poll(() => details(page).evaluate((pane) => pane.scrollTop)).toBe(0);
});

test("a replaced database leads to the record that changes with it", async ({ page }) => {
  await open(page, review("database-and-list"));
  await show(page, "All changes");
  await expect(edge(page, "aws_db_instance.main", "aws_route53_record.db")).toHaveClass(/cause/);
  await expect(drawn(page, "aws_db_instance.main")).toContainText("shop-prod");
  await expect(drawn(page, "aws_dynamodb_table.t[2]")).toHaveClass(/deleted/);
  await drawn(page, "aws_route53_record.db").click();
  await expect(details(page)).toContainText(/It changes because of.*aws_db_instance.main/);
});

test("a box stays where it is as it folds and opens, and its edges merge", async ({ page }) => {
  await open(page, review("refactor"));
  await show(page, "All changes");
  await button(page, "Fit").click();
  const title = button(page, "Fold module.static");
  const before = await title.boundingBox();
  await title.click();
  const folded = page.locator('[data-group="module.static"]');
  const expectInPlace = async (part) => {
    const { x, y } = await part.boundingBox();
    expect(Math.hypot(x - before.x, y - before.y)).toBeLessThan(10);
  };
  await expectInPlace(folded);
  await expect(edge(page, "module.assets.aws_s3_bucket.this", "module.static")).toHaveClass(/pair/);
  await folded.click();
  await expectInPlace(title);
});

test("the search finds a value, and clearing it keeps the selection in sight", async ({ page }) => {
  await open(page, review("upgrade"));
  await show(page, "Everything");
  await page.locator(".search").fill("suspended");
  await page.keyboard.press("Enter");
  const selected = page.locator("svg .selected");
  await expect(selected).toHaveAttribute("data-address", "module.assets.aws_s3_bucket_versioning.this");
  await expect(drawn(page, "module.assets.aws_s3_bucket.this")).toBeVisible();
  await button(page, "Show all").click();
  await expect(page.locator(".filtering")).toHaveCount(0);
  await expect(selected).toBeInViewport({ ratio: 1 });
  await expect(page.locator(".list .selected").first()).toBeInViewport();
});

test("the reader steps through the apply, and the wave is in the link", async ({ page, host }) => {
  host.copy("tests/apply-cases/aws-protected-table-items-deleted-first/plan.json", "plan.json");
  await page.goto(`${host.url}?src=plan.json#view=apply`);
  await expect(page.locator(".node")).toHaveText([/left deleted/, /delete fails here/, /never runs/, /never runs/]);
  await button(page, "Step through").click();
  await expect(page.locator(".caption")).toHaveText("Wave 1 of 4: 1 step runs. After it, 1 resource is gone.");
  await button(page, "Next wave").click();
  await expect(page).toHaveURL(/#view=apply&wave=2$/);
  await page.reload();
  await expect(page.locator(".caption")).toContainText("Wave 2 of 4: 1 step fails.");
});

for (const [pane, view, rows, last] of [
  [".list", "Damage", ".row", /app\[2999\]/],
  [".sheet", "Diff", ".subject", /app\[2999\]/],
]) {
  test(`${pane} scrolls to its last row, and holds only those near the screen`, async ({ page }) => {
    const plan = JSON.parse(families(3000, 1).buffer);
    plan.resource_changes.forEach(({ change }, at) => (change.after = { ...change.after, path: `/${at}/` }));
    await open(page, viewer.textFile("long.json", JSON.stringify(plan)));
    await show(page, view);
    const scrollTo = (share) =>
      page.locator(pane).evaluate((pane, share) => (pane.scrollTop = share * pane.scrollHeight), share);
    const middle = () =>
      page.locator(pane).evaluate((pane) => {
        const { x, y, width, height } = pane.getBoundingClientRect();
        return pane.getRootNode().elementFromPoint(x + width / 2, y + height / 2).className;
      });
    await scrollTo(0.3);
    await expect.poll(middle).not.toMatch(/gap/);
    await expect(async () => {
      await scrollTo(1);
      await expect(page.locator(`${pane} ${rows}`).last()).toHaveText(last, { timeout: 1000 });
    }).toPass();
    expect(await page.locator(`${pane} ${rows}`).count()).toBeLessThan(400);
  });
}

test("a row of the list brings its edit into sight in the diff", async ({ page }) => {
  await open(page, review("upgrade"));
  await show(page, "Diff");
  await section(page, "Created").locator(".row").click();
  await expect(sheet(page).locator(".selected").first()).toBeInViewport();
  await expect(page).toHaveURL(/#view=diff&selection=/);
});

test("the export holds the diffs only on request", async ({ page }) => {
  await open(page, review("upgrade"));
  expect(String(await exported(page, "Markdown"))).not.toContain("3653");
  await button(page, "Export").click();
  await page.getByLabel("Include the diffs").check();
  await page.keyboard.press("Escape");
  for (const name of ["Markdown", "JSON", "HTML"]) expect(String(await exported(page, name))).toContain("3653 → 365");
});

test("the page leads with what differs from the approved plan, until that is removed", async ({ page }) => {
  const approve = (file) => loading(page, () => page.locator("input[name=baseline]").setInputFiles(file));
  await open(page, review("upgrade-later"));
  await approve(viewer.textFile("bare.json", await exported(page, "JSON")));
  await expectInputs(page, [/^bare.json not read: this report holds no diffs/, "upgrade-later.json plan"]);
  await approve(review("upgrade"));
  await expectInputs(page, ["upgrade-later.json plan", "upgrade.json approved plan"]);
  await expect(verdict(page)).toHaveText(
    /^It differs from the approved plan: 2 new changes and 5 altered changes. Sensitive/,
  );
  await expect(sheet(page)).toContainText(/^. Since the approved plan.*deletion_protection: approved true, now false/);
  await loading(page, () => button(page, "Remove upgrade.json").click());
  await expect(verdict(page)).not.toContainText("approved");
});

test("a command is shown for one shell, with a switch", async ({ page }) => {
  await open(page, viewer.recorded("aws-iam-role-foreach-one-replaced"));
  const commands = details(page).locator("pre.code", { hasText: "-replace" });
  await expect(commands).toHaveText([/^terraform apply \\/, /^terraform plan \\/]);
  const forSh = await commands.allTextContents();
  await button(page, "Show it for PowerShell").click();
  for (const [at, text] of forSh.entries()) await expect(commands.nth(at)).not.toHaveText(text);
  await button(page, "Show it for sh").click();
  await expect(commands).toHaveText(forSh);
});
