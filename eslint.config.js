import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  { files: ["src/web/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["src/web/**", "tests/**"], languageOptions: { globals: globals.node } },
  // Browser tests hand functions to the page.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
