import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number, percent } from "../lib/format.js";
import { empty, heading, notice, rowLink, stat, stats } from "../parts/layout.js";
import { matcherReport } from "../parts/matcher_report.js";
import { viewTabs } from "../parts/view_tabs.js";

/**
 * The matcher's report on the single view.
 * @type {View}
 */
export async function matchingView() {
  /** @type {SingleView} */
  const { model } = await get("single-view");
  const top = [
    heading("Matcher's report", { about: "As of the last time that all sources were grouped." }),
    viewTabs("#/matching"),
  ];
  if (!model?.report) {
    const advice = "The matcher reports after an import or a regrouping.";
    return [top, h("div", "card", empty("person", "No report yet", advice))];
  }
  const { report, learned_from: sources } = model;
  const wrong = Math.round(report.expected_wrong_joins * 10) / 10;
  return [
    top,
    report.warnings.map((warning) => notice("warn", warning)),
    stats(
      stat("Learned from", number(sources), "Sources"),
      stat("Joins from", percent(report.threshold), "Less likely pairs stay apart"),
      stat("Expected wrong joins", number(wrong), "By the model's own doubt"),
    ),
    matcherReport(report, ({ master }) => rowLink(`Master ${master}`, `#/masters/${master}`)),
  ];
}
