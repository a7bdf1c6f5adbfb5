// The paths are from the repository's root, where the check script runs.

const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { files: ["integration/**"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["cmd/**"], ignores: ["**/worker.js"], languageOptions: { globals: globals.browser } },
  { files: ["cmd/**/worker.js"], languageOptions: { sourceType: "script", globals: globals.worker } },
];
