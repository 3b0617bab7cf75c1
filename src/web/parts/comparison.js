// Records side by side: a column for each record and a row for each field.

import { h } from "../lib/dom.js";
import { icon } from "./icons.js";

/** @typedef {"kept" | "dropped" | "plain"} Fate */

/** So many records fit side by side on a small laptop. */
const MOST_COLUMNS = 4;

/**
 * A date or a number stays on one line, and an email address may break before its at sign.
 * @param {string} text
 */
export function unbroken(text) {
  if (/^\P{L}{6,17}$/u.test(text)) return h("span", "nowrap", text);
  return text.split(/(?=@)/).map((part, i) => [i > 0 && h("wbr"), part]);
}

/**
 * @param {Child} content
 * @param {Fate} fate
 */
export function value(content, fate = "plain") {
  return h(
    "span",
    `value ${fate}`,
    fate === "kept" && icon("check"),
    h(
      fate === "dropped" ? "del" : "span",
      "",
      typeof content === "string" ? unbroken(content) : content,
    ),
    fate !== "plain" && h("span", "unseen", ` (${fate})`),
  );
}

export const fateLegend = () =>
  h(
    "div",
    { class: "legend", "aria-hidden": "true" },
    value("Kept", "kept"),
    value("Dropped", "dropped"),
  );

/**
 * @typedef {object} Column
 * @property {Child} head
 * @property {string} name Stands beside each value on a phone.
 * @property {(field: string) => Child} cell Nothing, if the record lacks the field.
 * @property {"result" | "left-out" | false} [look]
 */

/**
 * @param {string[]} fields
 * @param {(field: string) => Child} labelOf
 * @param {Column[]} columns
 */
function oneTable(fields, labelOf, columns) {
  const cell = (/** @type {string} */ field, /** @type {Column} */ column) => {
    const content = column.cell(field);
    const classes = [column.look, !content && "blank"].filter(Boolean).join(" ");
    return h("td", { class: classes, "data-label": column.name }, content && h("div", "", content));
  };
  return h(
    "table",
    "comparison",
    h(
      "thead",
      "",
      h(
        "tr",
        "",
        h("th", { scope: "col" }, h("span", "unseen", "Field")),
        columns.map(({ head, look }) => h("th", { scope: "col", class: look }, head)),
      ),
    ),
    h(
      "tbody",
      "",
      fields.map((field) =>
        h(
          "tr",
          "",
          h("th", { scope: "row" }, labelOf(field)),
          columns.map((column) => cell(field, column)),
        ),
      ),
    ),
  );
}

/**
 * Shows every record: more than fit go on in another table, which repeats the result.
 * @type {(...table: Parameters<typeof oneTable>) => Child}
 */
export function comparison(fields, labelOf, columns) {
  const results = columns.filter(({ look }) => look === "result");
  const records = columns.filter(({ look }) => look !== "result");
  const width = Math.ceil(records.length / Math.ceil(records.length / MOST_COLUMNS));
  const tables = Map.groupBy(records, (_, index) => Math.floor(index / width));
  return [...tables.values()].map((some) => oneTable(fields, labelOf, [...results, ...some]));
}
