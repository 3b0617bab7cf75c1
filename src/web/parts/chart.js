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

const KINDS = /** @type {const} */ (["merged", "undone", "held"]);

export const activityOn = (/** @type {Day} */ counts) =>
  counts.merged + counts.undone + counts.held;

/** @param {Day} counts */
const describe = (counts) => KINDS.map((kind) => `${number(counts[kind])} ${kind}`).join(", ");

/**
 * Stacked bars of each day's merges that stand, those undone since, and its holds.
 * @param {Day[]} days
 */
export function activityChart(days) {
  const top = axisTop(Math.max(...days.map(activityOn)));
  const segment = (/** @type {Day} */ counts, /** @type {typeof KINDS[number]} */ kind) =>
    counts[kind] > 0 && withShare(h("span", kind), counts[kind] / top);
  const summary = days
    .filter(activityOn)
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
          KINDS.toReversed().map((kind) => segment(counts, kind)),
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
  const item = (/** @type {typeof KINDS[number]} */ kind) =>
    h(
      "span",
      "",
      h("i", `swatch ${kind}`),
      `${number(days.reduce((sum, counts) => sum + counts[kind], 0))} ${kind}`,
    );
  return h("div", "legend", KINDS.map(item));
}
