// What was found in a table.

import { isNumberField } from "../lib/documents.js";
import { h } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { noteNumber } from "../lib/mask.js";
import { badge, card, empty, notice, scroller, stat, stats } from "./layout.js";

const KINDS = ["Original", "Identical", "Same key", "Alike"];

/** @param {TableReport} report */
function groupsTable({ columns, groups }) {
  /** @param {TableReport["groups"][number]} rows */
  const group = (rows) =>
    h(
      "tbody",
      "",
      rows.map(({ record, type, cells }) =>
        h(
          "tr",
          "",
          h("th", { scope: "row" }, number(record)),
          h("td", "", badge(KINDS[type], type === 0 ? "good" : "warn")),
          cells.map((cell, i) => {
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

/**
 * @param {TableReport} report
 * @param {Child} download
 */
export function tableReport(report, download) {
  const duplicates = duplicatesIn(report);
  const shown = report.groups.reduce((sum, rows) => sum + rows.length - 1, 0);
  const title =
    shown < duplicates ? `The first ${counted(report.groups.length, "group")}` : "Groups";
  return [
    stats(
      stat("Rows", number(report.records)),
      stat("Duplicates", number(duplicates)),
      stat("Rows without them", number(report.records - duplicates)),
    ),
    report.warnings.map((warning) => notice("warn", warning)),
    card(
      title,
      download,
      duplicates > 0
        ? scroller("Groups of duplicates", groupsTable(report))
        : empty("check", "No duplicates", "Try fuzzy matching, or compare fewer columns."),
    ),
  ];
}
