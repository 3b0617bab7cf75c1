// The form that says how to look for a table's duplicates.

import { withQuery } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { option } from "./controls.js";
import { card, dotted, table } from "./layout.js";
import { roleBadge } from "./matcher_report.js";

const KINDS = [
  ["strict", "Identical rows", "Every cell is the same."],
  ["all", "Same key", "The columns that you tick are the same."],
  ["fuzzy", "Fuzzy matching", "The same, despite typos and gaps."],
];
const ACTIONS = [
  ["flag", "Flag", "Keep every row and mark the duplicates."],
  ["group", "Group", "Also give each member its group's number."],
  ["extract", "Extract", "Only the groups, one after the other."],
  ["remove", "Remove", "Keep the first row of each group."],
  ["report", "Report", "Only list them, as JSON."],
];
const THRESHOLDS = [
  ["", "As usual", "Doubtful pairs are listed, and left apart."],
  ["0.99", "Very sure", "From 99%. More pairs are left to you."],
  ["0.5", "Likelier than not", "From 50%. Expect some wrong ones."],
];

/**
 * @param {string} legend
 * @param {string} name
 * @param {string[][]} choices
 * @param {string} chosen
 */
function radios(legend, name, choices, chosen) {
  return h(
    "fieldset",
    "choices",
    h("legend", "", legend),
    choices.map(([value, label, hint]) =>
      option(h("input", { type: "radio", name, value, checked: value === chosen }), label, hint),
    ),
  );
}

/**
 * The ticks are the key for "Same key", and otherwise the columns to compare.
 * @param {TableColumn[]} columns
 * @param {Record<string, string>} reading How the columns were read.
 */
export function tableOptions(columns, reading) {
  // The API's lists cannot name a column that has no name, or a quote in it.
  const ticks = columns.map(({ name }) =>
    h("input", { type: "checkbox", disabled: /^\s*$|"/.test(name) }),
  );
  const fold = h("input", { type: "checkbox" });
  const foldOption = option(fold, "Overlook case, accents and spacing");
  const hint = h("span", "muted");
  const kinds = radios("What counts as a duplicate", "kind", KINDS, "fuzzy");
  const thresholds = radios("How sure a match must be", "threshold", THRESHOLDS, "");
  const actions = radios("What to do with them", "action", ACTIONS, "flag");
  const chosen = (/** @type {Element} */ group) =>
    group.querySelector(":checked")?.getAttribute("value");

  function applyKind() {
    const kind = chosen(kinds);
    for (const [i, tick] of ticks.entries()) {
      const isFuzzyId = kind === "fuzzy" && columns[i].role === "id";
      tick.checked = kind !== "all" && (tick.disabled || !isFuzzyId);
    }
    fill(hint, kind === "all" ? "Tick the columns of the key" : "Ticked columns are compared");
    foldOption.hidden = kind === "fuzzy";
    thresholds.hidden = kind !== "fuzzy";
  }
  kinds.addEventListener("change", applyKind);
  applyKind();

  /** @param {boolean} ticked */
  const namesOf = (ticked) =>
    columns
      .filter((_, i) => ticks[i].checked === ticked)
      .map(({ name }) => `"${name}"`)
      .join(",");

  /** @param {Record<string, string | number>} more */
  function route(more) {
    const duplicates = chosen(kinds);
    if (!namesOf(true)) throw new Error("Tick at least one column.");
    return withQuery("api/v0/dedupe", {
      action: chosen(actions),
      duplicates,
      ...(duplicates === "all" ? { key: namesOf(true) } : { ignore: namesOf(false) }),
      fold: fold.checked && !foldOption.hidden && "case,accents,spacing",
      threshold: !thresholds.hidden && chosen(thresholds),
      ...reading,
      ...more,
    });
  }

  const rows = columns.map(({ name, role, examples }, i) => [
    option(ticks[i], name || "(no name)"),
    h("span", "muted", dotted(...examples)),
    roleBadge(role),
  ]);
  return {
    route,
    action: () => chosen(actions),
    element: [
      h("div", "card padded stack", kinds, thresholds, actions, foldOption),
      card("Columns", hint, table(["Column", "Examples", "Role"], rows)),
    ],
  };
}
