// What a dry run of a regrouping would change.

import { get, getLines, withQuery } from "../lib/api.js";
import { describeDoc } from "../lib/documents.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { badge, card, dotted, empty, table } from "./layout.js";
import { PAGE_SIZE, pager } from "./pager.js";

const MOST_SOURCES = 10;

const masterLink = (/** @type {string} */ id) =>
  h("a", { class: "nowrap", href: `#/masters/${id}` }, `master ${id}`);

/**
 * @param {PlannedMaster} planned
 * @param {SingleView} view
 */
function plannedRow({ master, sources }, view) {
  const stays = (/** @type {{master: string}} */ source) => Number(source.master === master);
  const shown = sources.toSorted((a, b) => stays(a) - stays(b)).slice(0, MOST_SOURCES);
  const lines = shown.map((source) => {
    const { name, details } = describeDoc(source.source, view);
    const origin = stays(source) ? "stays" : ["from ", masterLink(source.master)];
    const about = dotted(source._id, ...details.slice(0, 3), origin);
    return h("div", "", h("strong", "", name), " ", h("span", "muted", about));
  });
  const unshown = sources.length - shown.length;
  return [
    [lines, unshown > 0 && h("small", "", `And ${counted(unshown, "more source")}.`)],
    master ? [badge("Join", "accent"), " ", masterLink(master)] : badge("Split off", "warn"),
  ];
}

/**
 * @param {Job} job
 * @param {URLSearchParams} query
 */
export async function regroupingCard(job, query) {
  const after = query.get("after");
  /** @type {[PlannedMaster[], SingleView]} */
  const [found, view] = await Promise.all([
    getLines(withQuery(`sweep/${job.id}/plan`, { after, limit: PAGE_SIZE + 1 })),
    get("single-view"),
  ]);
  const planned = found.slice(0, PAGE_SIZE);
  const isComplete = job.state === "done" && !job.moved;
  const advice = isComplete ? "Every source would keep its master." : "Start a new dry run.";
  return card(
    "Plans",
    null,
    planned.length
      ? table(
          ["Sources", "Change"],
          planned.map((master) => plannedRow(master, view)),
        )
      : empty("check", "Nothing to show", advice),
    pager(
      (cursor) => withQuery(`#/jobs/${job.id}`, { after: cursor }),
      after,
      found.length > PAGE_SIZE && planned.at(-1)?.id,
    ),
  );
}
