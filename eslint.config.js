import js from "@eslint/js";
import globals from "globals";

// Text enters the page through `h`, which keeps it from being markup and masks national numbers.
const UNMASKED = ["innerHTML", "outerHTML", "insertAdjacentHTML", "innerText", "textContent"];

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  {
    files: ["src/web/**"],
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-properties": ["error", ...UNMASKED.map((property) => ({ property }))] },
  },
  { ignores: ["src/web/**", "tests/**"], languageOptions: { globals: globals.node } },
  // Browser tests and benchmarks hand functions to the page.
  {
    files: ["tests/**", "bench/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
