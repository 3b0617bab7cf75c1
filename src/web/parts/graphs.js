// The graphs that a plan or a dry run writes to, and those that it leaves out.

import { h } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { graphLabel } from "../lib/graph_names.js";
import { dotted, table } from "./layout.js";

const LEFT_OUT = "Left out: neither read nor changed";

/**
 * In full, since the graphs of different organisations end alike.
 * @param {string | null} graph
 */
const wholeGraph = (graph) => h("span", "graph", graph ?? graphLabel(graph));

/**
 * @param {[string | null, string][]} written Each graph, and what happens to it.
 * @param {string[]} leftOut
 * @param {number} unlisted How many more are left out.
 */
function graphsCard(written, leftOut, unlisted = 0) {
  if (written.length + leftOut.length === 0) return null;
  const totals = dotted(
    `${number(written.length)} written to`,
    `${number(leftOut.length + unlisted)} left out`,
  );
  return h(
    "details",
    "card",
    h("summary", "card-head", h("h2", "", "Graphs"), h("span", "muted", totals)),
    table(
      ["Graph", "What happens"],
      [...written, ...leftOut.map((graph) => [graph, LEFT_OUT])].map(([graph, fate]) => [
        wholeGraph(graph),
        h("span", "muted", fate),
      ]),
    ),
    unlisted > 0 && h("p", "card-note", `And ${number(unlisted)} more that are left out.`),
  );
}

/** @param {Entry} entry */
export function planGraphsCard({ graphs }) {
  return (
    graphs &&
    graphsCard(
      graphs.written.map((graph) => [graph, "Written to"]),
      graphs.left_out,
    )
  );
}

/** @param {Job} job */
export function jobGraphsCard({ graphs }) {
  if (!graphs) return null;
  return graphsCard(
    graphs.written.map(({ graph, added, removed }) => [
      graph,
      `${counted(added, "statement")} to add, ${number(removed)} to remove`,
    ]),
    graphs.left_out,
    graphs.more_left_out,
  );
}
