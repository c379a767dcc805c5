// Plans in, report out, without a page.
import { start } from "./wasm.js";

/** @typedef {string | ArrayBuffer | ArrayBufferView | object} Content */

/** @param {Content} content */
function bytesOf(content) {
  if (ArrayBuffer.isView(content)) return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  if (content instanceof ArrayBuffer) return new Uint8Array(content);
  return new TextEncoder().encode(typeof content === "string" ? content : JSON.stringify(content));
}

/** @type {(plan: unknown) => plan is { name: string, content: Content }} */
const isNamed = (plan) => typeof plan === "object" && plan !== null && "content" in plan && "name" in plan;

/** @param {Content} plan */
const named = (plan) => (isNamed(plan) ? plan : { name: "plan", content: plan });

/**
 * @param {Content | Content[]} plans
 * @param {{ whatIf?: string | string[], rules?: string | string[], diffs?: boolean, baseline?: Content | Content[], source?: Content | Content[] }} [options]
 * @returns {Promise<unknown>} The JSON report.
 */
export async function analyze(plans, { whatIf = [], rules = [], diffs = false, baseline = [], source = [] } = {}) {
  const question = new (await start()).bindings.Question();
  for (const { name, content } of [plans].flat().map(named)) question.add(String(name), bytesOf(content), false);
  for (const { name, content } of [baseline].flat().map(named)) question.addBaseline(String(name), bytesOf(content));
  for (const file of [source].flat()) {
    const { name, content } = isNamed(file) ? file : { name: "tfplan", content: file };
    question.addSource(String(name), bytesOf(content));
  }
  for (const text of [rules].flat()) question.add("rules", bytesOf(text), true);
  return JSON.parse(question.answer([whatIf].flat().map(String), diffs));
}
