// For the specs about the viewer itself: the built site, open, and the ways to use it.

import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { expect } from "@playwright/test";
import { DIST, openFile, test as hosted } from "./hosting.js";

export const recorded = (name, file = "plan.json") => resolve("tests/cases", name, file);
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
