// The plans that are measured, and a host for them beside the site.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { serveFolder } from "../scripts/lib/static-server.js";

export const FOLDER = resolve("target/bench");

export const isSize = (/** @type {string} */ name) => /^\d+(-hub)?$/.test(name);

/** @param {string} size @param {string[]} flags */
export function generated(size, ...flags) {
  const file = join(FOLDER, `${size}${flags.join("")}.json`);
  if (!existsSync(file)) {
    const [count, hub] = size.split("-");
    const command = ["bench/make_large_plan.py", count, ...(hub ? ["--replace-hub"] : []), ...flags];
    execFileSync("python3", command, { stdio: ["ignore", openSync(`${file}.part`, "w"), "inherit"] });
    renameSync(`${file}.part`, file);
  }
  return file;
}

/** @param {string} name A size, or the path of a plan. @returns {string} A file in the folder. */
export function planFor(name) {
  if (isSize(name)) return generated(name);
  const file = join(FOLDER, `given-${basename(name)}`);
  writeFileSync(file, readFileSync(name));
  return file;
}

/** The site lies among the plans, since `?src=` reaches only its own origin. */
export function serveSiteAndPlans() {
  mkdirSync(FOLDER, { recursive: true });
  cpSync("dist", FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, "blank.html"), "<!doctype html>");
  return serveFolder(FOLDER);
}
