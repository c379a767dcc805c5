import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import {
  DIST,
  ENDPOINT,
  ORPHANMAP,
  PLAN,
  drawn,
  expectDrawn,
  expectUnreachable,
  openFile,
  run,
  saveReview,
  storedReport,
  test,
} from "./hosting.js";

const SECRETS = "tests/samples/secrets.json";

/** From a folder of its own, so that it cannot lean on its neighbours in dist/. */
async function openViewer(page) {
  const file = test.info().outputPath("orphanmap.html");
  copyFileSync(join(DIST, "orphanmap.html"), file);
  await page.goto(pathToFileURL(file).href);
  return page.locator("orphan-map");
}

test("the single file opens every example and a plan from disk, with no request", async ({ page }) => {
  const asked = [];
  page.context().on("request", (request) => asked.push(request.url()));
  const map = await openViewer(page);
  const examples = map.locator("button.example");
  await expect(examples.first()).toBeVisible();
  for (const example of await examples.all()) {
    await example.click();
    await expect(map).toHaveAttribute("data-state", "ready");
    await expect(map.locator("svg [data-address]").first()).toBeVisible();
    await map.getByRole("button", { name: "Open", exact: true }).click();
    await map.getByRole("button", { name: /^Close/ }).click();
  }
  await openFile(page, PLAN);
  await expectDrawn(map, ENDPOINT);
  expect(asked.filter((url) => !/^(blob|data):/.test(url))).toEqual([page.url().replace(/#.*/, "")]);
});

test("the single file can make no connection, from disk or to a host that serves it", async ({ page, host }) => {
  const map = await openViewer(page);
  await openFile(page, PLAN);
  await expectDrawn(map, ENDPOINT);
  await expectUnreachable(page, host);

  host.copy(join(DIST, "orphanmap.html"), "viewer.html");
  await page.goto(`${host.url}viewer.html`);
  await expect(page.evaluate(() => fetch("viewer.html"))).rejects.toThrow("Failed to fetch");
});

const WRITERS = {
  "orphanmap html": (page, plans, file) => run(ORPHANMAP, ["html", ...plans, "-o", file]),
  "the site's export": async (page, plans, file, host) => {
    host.copy(DIST, ".");
    await page.goto(host.url);
    await openFile(page, plans);
    await saveReview(page, file);
  },
  "the single file's export": async (page, plans, file) => {
    await openViewer(page);
    await openFile(page, plans);
    await saveReview(page, file);
  },
};

for (const [writer, write] of Object.entries(WRITERS)) {
  test(`a review from ${writer} opens at once, is interactive and cannot connect`, async ({
    page,
    host,
    elsewhere,
  }) => {
    const file = test.info().outputPath("review.html");
    await write(page, [PLAN], file, host);
    await page.goto(pathToFileURL(file).href);
    const map = page.locator("orphan-map");
    await expectDrawn(map, ENDPOINT);
    await drawn(map, ENDPOINT).click();
    await expect(map.locator(".details")).toContainText("amsterdam");
    await map.getByRole("button", { name: "Everything" }).click();
    await expect(map.locator("svg [data-address^=azurerm_resource_group]")).toBeVisible();
    await expectUnreachable(page, elsewhere);
  });

  test(`a review from ${writer} is the viewer and the report, with no secret`, async ({ page, host }) => {
    const file = test.info().outputPath("review.html");
    await write(page, [SECRETS], file, host);
    const review = readFileSync(file, "utf8");
    const [block, data] = review.match(/<script type="application\/json">(.*?)<\/script>/s);
    // Compared in place, since a failure would print megabytes.
    expect(review.replace(block, "") === readFileSync(join(DIST, "orphanmap.html"), "utf8")).toBe(true);
    expect(JSON.parse(data).resources).toEqual(JSON.parse(await storedReport(SECRETS)).resources);
    // An instance key is part of an address, which Terraform itself prints.
    expect(data.replaceAll("S3CRET-instance-key", "")).not.toMatch(/S3CRET|UzNDUkVU|resource_changes|prior_state/);
  });
}

test("markup in a plan stays text in a review", async ({ page, host }) => {
  const key = "</script><!--<img src=x>";
  const plan = readFileSync(PLAN, "utf8").replaceAll("dublin[0]", `dublin[\\"${key}\\"]`);
  host.write("plan.json", plan);
  host.write("review.html", await run(ORPHANMAP, ["html", join(host.folder, "plan.json"), "-o", "-"]));
  await page.goto(`${host.url}review.html`);
  await expectDrawn(page.locator("orphan-map"), `azurerm_traffic_manager_endpoint.dublin["${key}"]`);
  await expect(page.locator("img")).toHaveCount(0);
});

test("orphanmap html takes a stored report, rules and what-ifs, and never overwrites its input", async ({ host }) => {
  const html = (...args) => run(ORPHANMAP, ["html", ...args, "-o", "-"]);
  const [stored, rules] = [join(host.folder, "report.json"), "tests/frozen/rules-1.toml"];
  const question = [PLAN, "--rules", rules, "--what-if", ENDPOINT];
  host.write("report.json", await storedReport(...question));
  const review = await html(...question);
  expect([review.includes("Dublin is being retired."), review === (await html(stored))]).toEqual([true, true]);
  await expect(run(ORPHANMAP, ["html", stored, "-o", stored])).rejects.toMatchObject({ code: 2 });
  expect(readFileSync(stored, "utf8")).toBe(await storedReport(...question));
});
