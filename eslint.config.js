import js from "@eslint/js";
import globals from "globals";

export default [
  {
    ignores: [
      ".tools",
      "**/dist",
      "**/target",
      "test-results",
      "packages/npm/orphan-map.js",
      "examples/mkdocs/site",
      "examples/mkdocs/docs/assets",
    ],
  },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["bench/**", "web/**", "tests/browser/**", "examples/**"],
    languageOptions: { globals: { ...globals.browser, ...globals.serviceworker } },
  },
  // web/bundle/bundle.js puts it in scope.
  { files: ["web/runtime/**"], languageOptions: { globals: { build: "readonly" } } },
  // Playwright reads a fixture's needs from its first parameter, which may be `{}`.
  { files: ["tests/browser/**"], rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] } },
];
