// Both packages, installed outside the checkout as a user would install them.

import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { build } from "esbuild";
import {
  ENDPOINT,
  ORPHANMAP,
  OTHER_PLAN,
  PLAN,
  expectDrawn,
  run,
  saveReview,
  scratchFolder,
  storedReport,
  test,
} from "./hosting.js";

test.describe("the npm package", () => {
  let project;
  const installed = (name = "") => join(project, "node_modules/orphanmap", name);
  const required = () => createRequire(join(project, "index.js"))("orphanmap");

  test.describe.configure({ mode: "default" });
  test.beforeAll(async () => {
    project = scratchFolder();
    await run("npm", ["pack", "./packages/npm", "--pack-destination", project]);
    const [tarball] = readdirSync(project);
    writeFileSync(join(project, "package.json"), "{}");
    await run("npm", ["install", "--offline", "--no-audit", `./${tarball}`], { cwd: project });
  });
  test.afterAll(() => rmSync(project, { recursive: true }));

  test("has the release's version, its licences and the schema, and no dependencies", async () => {
    const { version, dependencies } = JSON.parse(readFileSync(installed("package.json"), "utf8"));
    expect([`orphanmap ${version}\n`, dependencies]).toEqual([await run(ORPHANMAP, ["--version"]), undefined]);
    expect(readdirSync(installed())).toEqual(
      expect.arrayContaining(["LICENSE-APACHE", "LICENSE-MIT", "README.md", "report.schema.json"]),
    );
  });

  for (const [file, imports] of Object.entries({
    "check.mjs": 'import { analyze } from "orphanmap"; import { readFileSync } from "node:fs";',
    "check.cjs": 'const { analyze } = require("orphanmap"); const { readFileSync } = require("node:fs");',
  })) {
    test(`gives the command's report in Node, from ${file}`, async () => {
      const body = `const name = process.argv[2];
        analyze({ name, content: readFileSync(name) }).then((report) => console.log(JSON.stringify(report)));`;
      writeFileSync(join(project, file), imports + body);
      expect(await run(process.execPath, [file, PLAN], { cwd: project })).toBe(await storedReport(PLAN));
    });
  }

  test("analyze takes text, bytes, a parsed plan, several plans, rules and what-ifs", async () => {
    const { analyze } = required();
    const bytes = readFileSync(PLAN);
    const expected = await analyze(bytes);
    expect(expected.findings).toHaveLength(2);
    for (const plan of [String(bytes), JSON.parse(bytes), new Uint8Array(bytes).buffer, [bytes]]) {
      expect(await analyze(plan)).toEqual(expected);
    }
    const unnamed = await analyze([bytes, readFileSync(OTHER_PLAN)]);
    expect(new Set(unnamed.plans.map(({ label }) => label)).size).toBe(2);

    const plans = [PLAN, OTHER_PLAN].map((name) => ({ name, content: readFileSync(name) }));
    const rules = "tests/frozen/rules-1.toml";
    expect(await analyze(plans, { whatIf: [ENDPOINT], rules: readFileSync(rules, "utf8") })).toEqual(
      JSON.parse(await storedReport(PLAN, OTHER_PLAN, "--what-if", ENDPOINT, "--rules", rules)),
    );
  });

  test("analyze takes the source as files or as a saved plan", async () => {
    const { analyze } = required();
    const folder = "tests/source-cases/aws-target-group-key-renamed-late-delete-safe";
    const read = (name) => readFileSync(join(folder, name));
    const files = ["after/main.tf", "after/providers.tf"].map((name) => ({ name, content: read(name) }));
    const [written, saved] = [
      await analyze(read("plan.json"), { source: files }),
      await analyze(read("plan.json"), { source: read("tfplan") }),
    ];
    expect(written.findings.map(({ location }) => location.file)).toEqual(["main.tf"]);
    expect([saved.plans[0].source, saved.findings]).toEqual(["tfplan", []]);
  });

  test("analyze rejects bad input with its cause, and still works afterwards", async () => {
    const { analyze } = required();
    const plan = readFileSync(PLAN);
    await expect(analyze({ name: "app.json", content: plan.subarray(0, 4000) })).rejects.toThrow(/app.json.*cut off/);
    await expect(analyze([])).rejects.toThrow("no plan");
    await expect(analyze(undefined)).rejects.toThrow("empty");
    await expect(analyze(plan, { rules: "[[rule" })).rejects.toThrow("line 1");
    await expect(analyze(plan, { whatIf: ["aws_vpc.absent"] })).rejects.toThrow("aws_vpc.absent");
    expect((await analyze(plan)).verdict.level).toBe("damage");
  });

  test("has types for analyze, the report, the element and its events", async () => {
    const files = ["typed.mts", "typed.cts"];
    for (const file of files) copyFileSync("tests/browser/consumer/typed.mts", join(project, file));
    const options = ["--strict", "--noEmit", "--module", "nodenext"];
    const outcome = run(resolve("node_modules/.bin/tsc"), [...options, ...files], { cwd: project });
    expect(await outcome.catch((error) => error.stdout || error.message)).toBe("");
  });

  test("works in a browser: as a classic script, as a module and through a bundler", async ({ page, host }) => {
    const use = `const plan = await (await fetch("plan.json")).text();
      document.title = (await analyze(plan)).verdict.level;`;
    host.copy(installed(), "orphanmap");
    host.copy(PLAN, "plan.json");
    await build({
      stdin: { contents: `import { analyze } from "orphanmap"; ${use}`, resolveDir: project },
      outfile: join(host.folder, "bundle.js"),
      bundle: true,
      minify: true,
      format: "esm",
    });
    for (const scripts of [
      `<script src="orphanmap/orphan-map.js"></script><script type="module">const { analyze } = orphanmap; ${use}</script>`,
      `<script type="module">import { analyze } from "./orphanmap/index.mjs"; ${use}</script>`,
      '<script type="module" src="bundle.js"></script>',
    ]) {
      host.write("index.html", `<!doctype html><orphan-map src="plan.json"></orphan-map>${scripts}`);
      await page.goto(host.url);
      await expect(page).toHaveTitle("damage");
      await expectDrawn(page.locator("orphan-map"), ENDPOINT);

      // A review is written from the running script, which a bundler rewrites.
      const review = test.info().outputPath("review.html");
      await saveReview(page, review);
      await page.goto(pathToFileURL(review).href);
      await expectDrawn(page.locator("orphan-map"), ENDPOINT);
    }
  });
});

test("cargo install gives a working check with only Rust, and html says how to get the viewer", async ({ host }) => {
  test.setTimeout(20 * 60_000);
  // Stand-ins that fail, and leave a mark, if the build reaches for the page's tools.
  const [tools, mark] = [join(host.folder, "tools"), join(host.folder, "reached")];
  for (const tool of ["node", "npm", "trunk", "wasm-bindgen", "wasm-opt"]) {
    host.write(`tools/${tool}`, `#!/bin/sh\ntouch '${mark}'\nexit 1\n`, { mode: 0o755 });
  }
  const env = { ...process.env, PATH: `${tools}:${process.env.PATH}`, ORPHANMAP_VIEWER: undefined };
  const source = ["--locked", "--git", pathToFileURL(resolve(".")).href, "orphanmap"];
  // The dependencies that the Rust tests have built serve again.
  const flags = ["--root", host.folder, "--debug", "--target-dir", resolve("target")];
  await run("cargo", ["install", ...source, ...flags], { cwd: host.folder, env });
  expect(existsSync(mark)).toBe(false);

  const installed = (...args) => run(join(host.folder, "bin/orphanmap"), args, { cwd: host.folder });
  await expect(installed("check", PLAN)).rejects.toMatchObject({ code: 1, stdout: expect.stringContaining(ENDPOINT) });
  await expect(installed("html", PLAN, "-o", "review.html")).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no viewer.*release binary/),
  });
  expect(existsSync(join(host.folder, "review.html"))).toBe(false);
});
