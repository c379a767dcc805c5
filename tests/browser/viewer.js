// For the specs about the viewer itself: the built site, open, and the ways to use it.

import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { expect } from "@playwright/test";
import { DIST, PROFILE, openFile, test as hosted } from "./hosting.js";

export const recorded = (name, file = "plan.json") => resolve("tests/cases", name, file);
export const review = (name) => resolve("tests/reviews", `${name}.json`);
export const sample = (name) => resolve("tests/samples", name);
export const textFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

export const test = hosted.extend({
  page: async ({ page, host }, use) => {
    host.copy(DIST, ".");
    await page.goto(host.url);
    await expectState(page, "empty");
    await use(page);
  },
});

export const expectState = (page, state) => expect(page.locator("orphan-map")).toHaveAttribute("data-state", state);
export const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" });
export const verdict = (page) => page.locator(".verdict");
export const details = (page) => page.locator(".details");
export const section = (page, title) => page.locator(".section", { has: page.locator("h3", { hasText: title }) });

export const expectAddresses = (page, addresses) =>
  expect
    .poll(() => page.locator("[data-address]").evaluateAll((nodes) => nodes.map((node) => node.dataset.address).sort()))
    .toEqual(addresses.toSorted());

/** Does something that loads a plan, and waits until that one is painted. */
export async function loading(page, action) {
  const done = await page.locator("orphan-map").evaluateHandle((map) => ({
    promise: new Promise((loaded) => map.addEventListener("loaded", () => loaded(), { once: true })),
  }));
  await action();
  await done.evaluate(({ promise }) => promise);
}

export const open = (page, files) => loading(page, () => openFile(page, files));

export const add = (page, files) => loading(page, () => page.locator("input[name=add]").setInputFiles(files));

/** Each input as the page lists it: its name, then its role or its error. */
export const expectInputs = (page, inputs) => expect(page.locator(".inputs li > span")).toHaveText(inputs);

/** The same plan for another subscription, as a second workspace would have it. */
export const twinOf = (path) => readFileSync(path, "utf8").replaceAll("11111111-1111", "22222222-2222");

export const ACCEPT = `[[accept]]\nparent = "${PROFILE}"\nreason = "The pipeline applies twice."`;
export const LOCK = 'provider "registry.terraform.io/hashicorp/azurerm" {\n  version = "2.20.0"\n}\n';
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

/** A real drop, as the system would deliver it, so folders work too. */
export async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 300,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

export async function exported(page, name) {
  await button(page, "Export").click();
  const download = page.waitForEvent("download");
  await button(page, new RegExp(`^${name}`)).click();
  return readFileSync(await (await download).path());
}

/** From now on no worker is told to load, until the returned function is called. */
export async function holdLoads(page) {
  await page.evaluate(() => {
    const [post, held] = [Worker.prototype.postMessage, []];
    Worker.prototype.postMessage = function (message) {
      if (Array.isArray(message) && JSON.parse(new TextDecoder().decode(message[1])).body.Load)
        held.push([this, message]);
      else post.call(this, message);
    };
    globalThis.releaseLoads = () => {
      Worker.prototype.postMessage = post;
      for (const [worker, message] of held) worker.postMessage(message);
    };
  });
  return () => page.evaluate(() => globalThis.releaseLoads());
}

export const asNamed = (path) => textFile(basename(path), readFileSync(path));

/** Replaced roles, each in a module of its own with its policies. */
export function families(roles, policies) {
  const resource = (module, type, key, actions, values) => ({
    address: `${module}.${type}.this${key}`,
    module_address: module,
    mode: "managed",
    type,
    name: "this",
    change: { actions, before: values, after: values },
  });
  const changes = Array.from({ length: roles }, (_, number) => {
    const [module, role] = [`module.app[${number}]`, `role-${number}`];
    const policy = (_, at) =>
      resource(module, "aws_iam_role_policy", `[${at}]`, ["no-op"], { role, name: `policy-${at}` });
    return [
      resource(module, "aws_iam_role", "", ["delete", "create"], { name: role, id: role }),
      ...Array.from({ length: policies }, policy),
    ];
  });
  return textFile("families.json", JSON.stringify({ format_version: "1.2", resource_changes: changes.flat() }));
}
