// What was found in a table, and which of its duplicates the user keeps after all.

import { fill, h } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { noteValue } from "../lib/mask.js";
import { likelihood } from "./evidence.js";
import { badge, card, empty, notice, scroller, stat, stats } from "./layout.js";
import { matcherReport } from "./matcher_report.js";
import { pagedInPlace } from "./pager.js";

const KINDS = ["Original", "Identical", "Same key", "Alike"];
const GROUPS_ON_A_PAGE = 25;

/** @param {ShownRow} row */
function kindOf({ type, confidence }) {
  if (type === 0 || confidence === undefined)
    return badge(KINDS[type], type === 0 ? "good" : "warn");
  return likelihood(confidence);
}

/**
 * @param {string[]} columns
 * @param {ShownGroup[]} groups
 * @param {Record<string, (row: ShownRow, place: number) => Child>} own The page's columns.
 */
function groupsTable(columns, groups, own) {
  const names = ["Row", ...Object.keys(own), ...columns];
  /** @type {(row: ShownRow, place: number, rows: ShownRow[]) => Child} */
  const line = (row, place, [first]) =>
    h(
      "tr",
      "",
      h("th", { scope: "row" }, number(row.record)),
      Object.values(own).map((cell) => h("td", "", cell(row, place))),
      row.cells.map((cell, i) => {
        noteValue(columns[i], cell);
        return h("td", "", cell && cell !== first.cells[i] ? h("mark", "", cell) : cell);
      }),
    );
  const rest = (/** @type {number} */ count) =>
    count > 0 &&
    h("tr", "", h("td", { colspan: names.length }, `And ${counted(count, "more duplicate")}.`));
  const heads = names.map((name) => h("th", { scope: "col" }, name || "(no name)"));
  return h(
    "table",
    "groups",
    h("thead", "", h("tr", "", heads)),
    groups.map(({ rows, size }) => h("tbody", "", rows.map(line), rest(size - rows.length))),
  );
}

/** @param {TableReport} report */
export const duplicatesIn = (report) =>
  report.strict_duplicates.count +
  report.partial_duplicates.count +
  (report.fuzzy_duplicates?.count ?? 0);

/** @param {TableReport} report */
const groupsIn = ({ groups, group_sizes: sizes }) =>
  groups.map((rows, i) => ({ rows, size: sizes[i] }));

/** @param {TableReport} report */
async function doubtsCard({ columns, doubtful, doubtful_rows: shown }) {
  if (!doubtful || !shown?.length) return null;
  const pairs = shown.map((rows, i) => ({
    rows: rows.map((row) => ({ ...row, confidence: doubtful.pairs[i].probability })),
    size: rows.length,
  }));
  const page = async (/** @type {number} */ from, /** @type {number} */ to) =>
    scroller(
      "Doubtful pairs",
      groupsTable(columns, pairs.slice(from, to), {
        Kind: (row, place) => place > 0 && likelihood(row.confidence ?? 0),
      }),
    );
  return card(
    pairs.length < doubtful.count
      ? `The likeliest ${counted(pairs.length, "doubtful pair")}`
      : "Doubtful pairs",
    h("span", "muted", "Both rows stay"),
    await pagedInPlace("pairs", pairs.length, GROUPS_ON_A_PAGE, page),
  );
}

/** @param {TableReport} report */
function matchingCard({ matching }) {
  if (!matching) return null;
  const parts = matcherReport(matching, ({ record = 0 }) => `From row ${number(record)}`);
  return h(
    "details",
    "card",
    h("summary", "card-head", h("h2", "", "Matcher's report")),
    h("div", "padded stack", parts),
  );
}

/**
 * @param {TableReport} report
 * @param {object} work
 * @param {Set<number>} work.spared The rows that are kept, by their number.
 * @param {(after: number) => Promise<TableReport>} work.readOn Gives the later groups.
 * @param {Child} work.download
 */
export async function tableReport(report, { spared, readOn, download }) {
  const groups = groupsIn(report);
  const figures = h("div", "contents");

  function drawFigures() {
    const duplicates = duplicatesIn(report) - spared.size;
    const wrong = Math.round(report.matching?.expected_wrong_joins ?? 0);
    const note = spared.size
      ? `Not counting ${number(spared.size)} that you keep`
      : wrong > 0 && `About ${number(wrong)} may be wrong`;
    fill(
      figures,
      stats(
        stat("Rows", number(report.records)),
        stat("Duplicates", number(duplicates), note),
        stat("Rows without them", number(report.records - duplicates)),
        report.doubtful && stat("Doubtful pairs", number(report.doubtful.count)),
      ),
    );
  }

  /** @param {ShownRow} row */
  function keepTick({ record, type }) {
    function flip() {
      if (!spared.delete(record)) spared.add(record);
      drawFigures();
    }
    const tick = { type: "checkbox", checked: spared.has(record), onchange: flip };
    return type !== 0 && h("input", { ...tick, "aria-label": `Keep row ${record}` });
  }

  /** @type {(from: number, to: number) => Promise<Child>} */
  async function page(from, to) {
    while (groups.length < to) {
      const later = groupsIn(await readOn(groups.length));
      if (later.length === 0) throw new Error("The file has changed. Choose it again.");
      groups.push(...later);
    }
    const own = { Keep: keepTick, Kind: kindOf };
    return scroller(
      "Groups of duplicates",
      groupsTable(report.columns, groups.slice(from, to), own),
    );
  }

  drawFigures();
  const order = report.matching ? "The least sure come first. " : "";
  return [
    figures,
    report.warnings.map((warning) => notice("warn", warning)),
    card(
      "Groups",
      download,
      report.group_count > 0
        ? [
            h("p", "card-lead", `${order}Tick a row that is no duplicate, to keep it as it is.`),
            await pagedInPlace("groups", report.group_count, GROUPS_ON_A_PAGE, page),
          ]
        : empty("check", "No duplicates", "Try fuzzy matching, or compare fewer columns."),
    ),
    await doubtsCard(report),
    matchingCard(report),
  ];
}
