import { h, withShare } from "../lib/dom.js";
import { day, number } from "../lib/format.js";

/**
 * The top of an axis whose middle is a whole, round number too.
 * @param {number} largest
 */
function axisTop(largest) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(largest, 2) / 2));
  return 2 * unit * Math.ceil(Math.max(largest, 2) / 2 / unit);
}

/** @param {Day} counts */
const describe = (counts) => `${number(counts.merged)} merged, ${number(counts.held)} held`;

/**
 * Stacked bars of each day's merges and holds.
 * @param {Day[]} days
 */
export function activityChart(days) {
  const top = axisTop(Math.max(...days.map(({ merged, held }) => merged + held)));
  const segment = (/** @type {Day} */ counts, /** @type {"merged" | "held"} */ kind) =>
    counts[kind] > 0 && withShare(h("span", kind), counts[kind] / top);
  const summary = days
    .filter(({ merged, held }) => merged + held > 0)
    .map((counts) => `${day(counts.day)}: ${describe(counts)}`);
  const labelled = [0, days.length >> 1, days.length - 1];
  return h(
    "div",
    { class: "chart", role: "img", "aria-label": summary.join("; ") },
    h(
      "div",
      "chart-scale",
      [top, top / 2, 0].map((value) => h("span", "", number(value))),
    ),
    h(
      "div",
      "chart-bars",
      days.map((counts) =>
        h(
          "div",
          { title: `${day(counts.day)}: ${describe(counts)}` },
          segment(counts, "held"),
          segment(counts, "merged"),
        ),
      ),
    ),
    h(
      "div",
      "chart-days",
      labelled.map((index) => h("span", "", day(days[index].day))),
    ),
  );
}

/** @param {Day[]} days */
export function activityLegend(days) {
  const item = (/** @type {"merged" | "held"} */ kind) =>
    h(
      "span",
      "",
      h("i", `swatch ${kind}`),
      `${number(days.reduce((sum, counts) => sum + counts[kind], 0))} ${kind}`,
    );
  return h("div", "legend", item("merged"), item("held"));
}
