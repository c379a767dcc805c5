// Run this after a change to the report's schema: it writes the npm package's types for the report.

import { writeFile } from "node:fs/promises";
import { compileFromFile } from "json-schema-to-typescript";

export const REPORT_TYPES = "packages/npm/report.d.ts";

export function reportTypes() {
  return compileFromFile("docs/report.schema.json", {
    additionalProperties: false,
    bannerComment: "// Generated from docs/report.schema.json by scripts/lib/report-types.js.",
  });
}

if (process.argv[1] === import.meta.filename) await writeFile(REPORT_TYPES, await reportTypes());
