// Compiled against the installed package, both as a module and as CommonJS.
import { analyze, type Kind, type Report } from "orphanmap";

export async function kinds(plan: Uint8Array): Promise<Kind[]> {
  const report: Report = await analyze([plan, "{}", { name: "app", content: plan }], { whatIf: ["a.b"], rules: "" });
  // @ts-expect-error There is no such option.
  await analyze(plan, { what_if: [] });
  // @ts-expect-error There is no such key.
  report.finding;
  return report.findings.map((finding) => finding.kind);
}

const map = document.createElement("orphan-map");
map.view = "everything";
// @ts-expect-error There is no such view.
map.view = "all";
map.addEventListener("loaded", (event) => event.detail.verdict.counts.orphaned.toFixed());
map.addEventListener("selected", (event) => event.detail.address?.trim());
map.addEventListener("error", (event) => event.detail.message.trim());
map.addEventListener("click", (event) => event.clientX.toFixed());
document.body.append(map);
