// Runs the shell text of docs/ci.md with the real command, and with stand-ins for the tools around it.
// Every run starts among the files of an earlier, harmless plan, which must never stand in for the new one.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";

const ORPHANMAP = resolve(process.env.ORPHANMAP ?? "target/release/orphanmap");
const MANUAL = readFileSync("docs/ci.md", "utf8");

const HARMLESS = resolve("tests/samples/no-changes.json");
const HARMFUL = resolve("tests/cases/azure-traffic-manager-replace/plan.json");
const PARTIAL = resolve("tests/samples/refresh-only.json");

/** $PLAN is what planning gives, and $FAULT what goes wrong. A saved plan is simply its JSON. */
const STAND_INS = {
  terraform: `
    [ "$FAULT" != "$1 fails" ] || exit 1
    for last; do :; done
    case $1 in
      plan) cat "$PLAN" > "\${last#-out=}" ;;
      show) cat "$last" ;;
    esac`,
  curl: `
    output=/dev/stdout
    while [ $# -gt 0 ]; do [ "$1" != --output ] || output=$2; shift; done
    case $FAULT in
      "the request fails") exit 22 ;;
      "the plan has not finished") ;;
      *) cat "$PLAN" > "$output" ;;
    esac`,
  // The unit "network" always gives a harmless plan. Without --out-dir, a saved plan lies in its unit.
  terragrunt: `
    saved=.
    while [ $# -gt 0 ]; do
      case $1 in --out-dir) saved=$2 ;; --json-out-dir) json=$2 ;; esac
      shift
    done
    mkdir -p "$json/network" "$json/my app" "$saved/my app"
    cat "$HARMLESS" > "$json/network/tfplan.json"
    case $FAULT in
      "a unit fails") exit 1 ;;
      "a unit is filtered out") exit 0 ;;
      "a unit's error is ignored") ;;
      *) cat "$PLAN" > "$saved/my app/tfplan.tfplan" ;;
    esac
    cat "$saved/my app/tfplan.tfplan" > "$json/my app/tfplan.json" || true`,
};

/** The code blocks under a heading. */
function blocks(heading) {
  const section = MANUAL.split(/^#+ /m).find((text) => text.startsWith(heading));
  return [...section.matchAll(/^```\w+\n(.*?)^```/gms)].map(([, code]) => code);
}

/** The text of each YAML value that follows `lead`, whether on the same line or as a `|` block. */
function values(yaml, lead) {
  const pattern = new RegExp(`^ *${lead} (?:\\|\\n(( +).*\\n(?:\\2.*\\n)*)|(.+))`, "gm");
  return [...yaml.matchAll(pattern)].map(([, block, , line]) => block ?? line);
}

/** Makes a checkout. Returns its folder, and a function that runs steps there until one fails. */
function checkout(t, env) {
  const root = mkdtempSync(join(tmpdir(), "orphanmap-recipe-"));
  t.after(() => rmSync(root, { recursive: true }));
  const write = (path, text, mode) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode });
  };
  for (const [name, body] of Object.entries(STAND_INS)) write(`bin/${name}`, `#!/bin/sh${body}\n`, 0o755);
  symlinkSync(ORPHANMAP, join(root, "bin/orphanmap"));
  for (const unit of ["network", "my app", "network/.terragrunt-cache/copy"]) write(`work/${unit}/terragrunt.hcl`, "");
  for (const old of ["tfplan", "plan.json", "default.json", "my app/tfplan.tfplan", "plans/my app/tfplan.json"]) {
    write(`work/${old}`, readFileSync(HARMLESS));
  }
  const cwd = join(root, "work");
  const base = { PATH: `${root}/bin:${process.env.PATH}`, TMPDIR: root, HARMLESS, PLAN: HARMLESS, ...env };
  function run(steps, { shell = ["sh"], env } = {}) {
    assert.notEqual(steps.length, 0);
    let output = "";
    for (const step of steps) {
      const options = { cwd, env: { ...base, ...env }, encoding: "utf8" };
      const { status, stdout, stderr } = spawnSync(shell[0], [...shell.slice(1), "-c", step], options);
      output += stdout + stderr;
      if (status !== 0) return { status, output };
    }
    return { status: 0, output };
  }
  return { cwd, run };
}

const BASH = { shell: ["bash", "--norc", "-eo", "pipefail"] };
/** Leaves out the steps that install and comment. */
const offline = (steps) => steps.filter((step) => !/\b(gh|curl) /.test(step));

function github(run) {
  const [yaml] = blocks("GitHub Actions");
  assert.match(yaml, /^ +shell: bash$/m);
  return run(offline(values(yaml, "run:")), BASH);
}

function gitlab(run) {
  const [, script] = blocks("GitLab")[0].split(/^ {2}script:$/m);
  return run([offline(values(script, "-")).join("\n")], BASH);
}

/** Runs one stage of the workflow, with Atlantis's own steps as shell text. It shows nothing for a remote run. */
function atlantisStage(run, stage, env) {
  const builtIn = {
    init: "terraform init",
    plan: "terraform plan -out=tfplan",
    show: `[ "$FAULT" = "the run is remote" ] || { json=$(terraform show -json tfplan) && printf %s "$json" > "$SHOWFILE"; }`,
    apply: "terraform apply tfplan",
  };
  const [, plan, apply] = blocks("Atlantis")[0].split(/^ {4}(?:plan|apply):$/m);
  const steps = values({ plan, apply }[stage], "-(?: run:)?");
  return run(
    steps.map((step) => builtIn[step] ?? step.replaceAll("/srv/reviews", "reviews")),
    { env: { SHOWFILE: "default.json", WORKSPACE: "default", REPO_REL_DIR: ".", ...env } },
  );
}

/** The apply stage is the gate, so it is asked however the plan stage ended. By then, a passing fault is over. */
function atlantis(run, { FAULT }) {
  atlantisStage(run, "plan");
  return atlantisStage(run, "apply", FAULT === "show fails" ? { FAULT: "" } : {});
}

const script = (heading, at) => (run) => run([blocks(heading)[at]]);

const RECIPES = [
  ["GitHub", github, ["init fails", "plan fails", "show fails"]],
  ["GitLab", gitlab, ["init fails", "plan fails", "show fails"]],
  ["Atlantis", atlantis, ["show fails", "the run is remote"]],
  ["HCP by terraform", script("HCP", 0), ["plan fails", "show fails"]],
  ["HCP by curl", script("HCP", 1), ["the request fails", "the plan has not finished"]],
  ["Terragrunt", script("Terragrunt", 0), ["a unit fails", "a unit is filtered out", "a unit's error is ignored"]],
];

for (const [name, recipe, faults] of RECIPES) {
  const outcome = (t, env) => recipe(checkout(t, env).run, env);

  test(`${name} passes a harmless plan`, (t) => {
    const { status, output } = outcome(t, { PLAN: HARMLESS });
    assert.equal(status, 0, output);
  });

  test(`${name} stops a harmful plan`, (t) => {
    const { status, output } = outcome(t, { PLAN: HARMFUL });
    assert.equal(status, 1, output);
    assert.match(output, /azurerm_traffic_manager_endpoint/);
  });

  test(`${name} stops a partial plan`, (t) => {
    const { status, output } = outcome(t, { PLAN: PARTIAL });
    assert.equal(status, 1, output);
    assert.match(output, /partial/i);
  });

  for (const FAULT of faults) {
    test(`${name} does not pass when ${FAULT}`, (t) => {
      const { status, output } = outcome(t, { PLAN: HARMFUL, FAULT });
      assert.ok([1, 2, 22].includes(status), `status ${status}: ${output}`);
    });
  }
}

test("Atlantis keeps a page for each project of one folder and workspace", (t) => {
  const { cwd, run } = checkout(t);
  const pageOf = (PROJECT_NAME, PLAN) => {
    const { status, output } = atlantisStage(run, "plan", {
      PROJECT_NAME,
      PLAN,
      SHOWFILE: `${PROJECT_NAME}-default.json`,
    });
    assert.equal(status, 0, output);
    return join(cwd, "reviews", output.match(/reviews\.example\.com\/(.+)/)[1]);
  };
  const pages = [pageOf("shop", HARMFUL), pageOf("blog", HARMLESS)];
  assert.notEqual(readFileSync(pages[0], "utf8"), readFileSync(pages[1], "utf8"));
});
