// What was found in a table.

import { isNumberField } from "../lib/documents.js";
import { h } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { noteNumber } from "../lib/mask.js";
import { likelihood } from "./evidence.js";
import { badge, card, empty, notice, scroller, stat, stats } from "./layout.js";

const KINDS = ["Original", "Identical", "Same key", "Alike"];

/** @param {ShownRow} row */
function kindOf({ type, confidence }) {
  if (type === 0 || confidence === undefined)
    return badge(KINDS[type], type === 0 ? "good" : "warn");
  return likelihood(confidence);
}

/**
 * @param {string[]} columns
 * @param {ShownRow[][]} groups
 * @param {(row: ShownRow, place: number, group: number) => Child} verdict
 */
function groupsTable(columns, groups, verdict) {
  const group = (/** @type {ShownRow[]} */ rows, /** @type {number} */ index) =>
    h(
      "tbody",
      "",
      rows.map((row, place) =>
        h(
          "tr",
          "",
          h("th", { scope: "row" }, number(row.record)),
          h("td", "", verdict(row, place, index)),
          row.cells.map((cell, i) => {
            if (isNumberField(columns[i])) noteNumber(cell);
            return h("td", "", cell && cell !== rows[0].cells[i] ? h("mark", "", cell) : cell);
          }),
        ),
      ),
    );
  const names = ["Row", "Kind", ...columns];
  return h(
    "table",
    "groups",
    h(
      "thead",
      "",
      h(
        "tr",
        "",
        names.map((name) => h("th", { scope: "col" }, name || "(no name)")),
      ),
    ),
    groups.map(group),
  );
}

/** @param {TableReport} report */
export const duplicatesIn = (report) =>
  report.strict_duplicates.count +
  report.partial_duplicates.count +
  (report.fuzzy_duplicates?.count ?? 0);

/** @param {TableReport} report */
function doubtsCard({ columns, doubtful, doubtful_rows: rows }) {
  if (!doubtful || !rows?.length) return null;
  const table = groupsTable(
    columns,
    rows,
    (_, place, pair) => place > 0 && likelihood(doubtful.pairs[pair].probability),
  );
  return card(
    rows.length < doubtful.count
      ? `The likeliest ${counted(rows.length, "doubtful pair")}`
      : "Doubtful pairs",
    h("span", "muted", "Both rows stay"),
    scroller("Doubtful pairs", table),
  );
}

/**
 * @param {TableReport} report
 * @param {Child} download
 */
export function tableReport(report, download) {
  const duplicates = duplicatesIn(report);
  const shown = report.groups.reduce((sum, rows) => sum + rows.length - 1, 0);
  const which = report.matching ? "least sure" : "first";
  const title =
    shown < duplicates ? `The ${which} ${counted(report.groups.length, "group")}` : "Groups";
  const wrong = Math.round(report.matching?.expected_wrong_joins ?? 0);
  return [
    stats(
      stat("Rows", number(report.records)),
      stat("Duplicates", number(duplicates), wrong > 0 && `About ${number(wrong)} may be wrong`),
      stat("Rows without them", number(report.records - duplicates)),
      report.doubtful && stat("Doubtful pairs", number(report.doubtful.count)),
    ),
    report.warnings.map((warning) => notice("warn", warning)),
    card(
      title,
      download,
      duplicates > 0
        ? scroller("Groups of duplicates", groupsTable(report.columns, report.groups, kindOf))
        : empty("check", "No duplicates", "Try fuzzy matching, or compare fewer columns."),
    ),
    doubtsCard(report),
  ];
}
