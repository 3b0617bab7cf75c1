import { h } from "../lib/dom.js";
import { tabs } from "./layout.js";

const PARTS = [
  ["Masters", "#/masters"],
  ["Imports", "#/imports"],
  ["Matcher's report", "#/matching"],
];

/**
 * Leads to the parts of the single view.
 * @param {string} address Of the current one.
 */
export function viewTabs(address) {
  const links = PARTS.map(([text, href]) => ({ text, href, current: href === address }));
  return h("div", "actions", tabs("Single view", links));
}
