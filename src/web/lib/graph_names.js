// Words for graphs. Those of different organisations end alike, so the store is asked for names.

import { briefly, post } from "./api.js";
import { inProfile } from "./session.js";
import { resourceLabel, shortName } from "./vocabulary.js";

const MOST_GRAPHS = 1000;

/** @type {Map<string, {organisation: string, name: string}>} */
const known = new Map();
/** @type {Promise<void> | undefined} */
let asking;

/** @param {(string | null)[]} graphs */
export async function learnGraphNames(graphs) {
  const missing = [...new Set(graphs)].filter((graph) => graph && !known.has(graph));
  if (missing.length === 0) return;
  asking ??= post(inProfile("graph-names"), missing.slice(0, MOST_GRAPHS))
    .then(
      (names) => Object.entries(names).forEach(([graph, name]) => known.set(graph, name)),
      () => {},
    )
    .finally(() => (asking = undefined));
  await briefly(asking);
}

/** @param {string | null} graph */
function ownerOf(graph) {
  if (!graph) return "Default graph";
  const { name, organisation } = known.get(graph) ?? {};
  const owner = organisation || graph.match(/\/organi[sz]ations\/([^/]+)/)?.[1];
  return name || (owner ? `Organisation ${shortName(owner)}` : resourceLabel(graph));
}

/**
 * @param {string | null} graph
 * @param {(string | null)[]} among From which the label must tell it apart.
 */
export function graphLabel(graph, among = []) {
  const owner = ownerOf(graph);
  const rival = graph && among.find((other) => other !== graph && ownerOf(other) === owner);
  if (!rival) return owner;
  const part = graph.split("/").find((step, index) => step !== rival.split("/")[index]);
  return part ? `${owner} (${shortName(part)})` : owner;
}
