// Copies in what the package ships from elsewhere in the repository.

import { copyFileSync, existsSync } from "node:fs";
import { basename, resolve } from "node:path";

const root = resolve(import.meta.dirname, "../..");
const script = resolve(root, process.env.ORPHANMAP_DIST ?? "dist", "orphan-map.js");

if (!existsSync(script)) {
  console.error(`error: ${script} is missing. Run scripts/build first.`);
  process.exit(1);
}
for (const file of [script, "docs/report.schema.json", "LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(resolve(root, file), resolve(import.meta.dirname, basename(file)));
}
