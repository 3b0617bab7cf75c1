// What the matcher made of the records: to read before trusting its result.

import { h } from "../lib/dom.js";
import { counted, percent, words } from "../lib/format.js";
import { evidenceBars, evidenceLegend, likelihood } from "./evidence.js";
import { badge, card, table } from "./layout.js";

/** @typedef {(cluster: Cluster) => Child} ClusterName */

export const roleBadge = (/** @type {string} */ role) =>
  badge(words(role), ["text", "id", "ignore"].includes(role) ? "plain" : "accent");

/**
 * @param {string} title
 * @param {Cluster[]} clusters
 * @param {ClusterName} nameOf
 */
function clustersCard(title, clusters, nameOf) {
  const rows = clusters.map((cluster) => [
    nameOf(cluster),
    h("span", "muted", counted(cluster.size, "record")),
    likelihood(cluster.confidence),
  ]);
  return rows.length > 0 && card(title, null, table(["Group", "Size", "Least sure record"], rows));
}

/** @param {MatcherReport} report */
function weightsCard({ weights }) {
  const evidence = weights.flatMap(({ field, levels }) =>
    levels.map(({ agreement, weight, among_matches: share }) => ({
      field,
      agreement: `${agreement}, in ${percent(share)}`,
      weight,
    })),
  );
  return card(
    "What each agreement weighs",
    evidenceLegend(),
    h("p", "card-lead", "With the share of matches that agree in that way."),
    h("div", "weights", evidenceBars(evidence)),
  );
}

/**
 * @param {MatcherReport} report
 * @param {ClusterName} nameOf
 */
export function matcherReport(report, nameOf) {
  const roles = Object.entries(report.roles).map(([column, role]) => [column, roleBadge(role)]);
  return [
    h(
      "div",
      "halves",
      clustersCard("The weakest groups", report.weakest, nameOf),
      clustersCard("The largest groups", report.largest, nameOf),
    ),
    card("What each column is taken for", null, table(["Column", "Role"], roles)),
    weightsCard(report),
  ];
}
