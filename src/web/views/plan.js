import { ApiError, getLines, withQuery } from "../lib/api.js";
import { opened } from "../lib/groups.js";
import { goSearching } from "../lib/navigation.js";
import { may } from "../lib/session.js";
import { button, linkButton } from "../parts/controls.js";
import { entryBadge, entryDetails, entryFacts, entryTitle } from "../parts/entry.js";
import { heading } from "../parts/layout.js";
import { undoButton } from "../parts/undo_merge.js";

/**
 * The API reads only forwards, so this remembers the plan that led to each.
 * @type {Map<string, string>}
 */
const planBefore = new Map();

/**
 * A dry run and a list hold a group without a review, so it is decided elsewhere.
 * @param {Entry} plan
 */
function decideButton({ state, review, trigger, key, members }) {
  if (state !== "held" || review || !may("clerk")) return null;
  if (trigger === "named")
    return button("Decide it", () => goSearching("#/merges/new", members.join("\n")));
  return key && button("Decide it", () => goSearching("#/lookup", key));
}

/**
 * One of a job's plans.
 * @type {View}
 */
export async function planView({ ids: [job, id], query }) {
  const state = query.get("state");
  const read = (/** @type {Record<string, any>} */ slice) =>
    getLines(withQuery(`jobs/${job}/plan`, { limit: 1, ...slice }));
  /** @type {Entry[][]} */
  const [[plan], [next], [near]] = await Promise.all([
    read({ after: Number(id) - 1 }),
    read({ after: id, state, summary: true }),
    read({ after: Math.max(Number(id) - 2, 0), state, summary: true }),
  ]);
  if (plan?.id !== id)
    throw new ApiError(404, `Job ${job} has no plan ${id}, or keeps it no longer.`);
  await opened(plan);

  const addressOf = (/** @type {string} */ other) =>
    withQuery(`#/jobs/${job}/plans/${other}`, { state });
  if (next) planBefore.set(addressOf(next.id), addressOf(id));
  const previous =
    Number(near?.id) < Number(id) ? addressOf(near.id) : planBefore.get(addressOf(id));
  return [
    heading(entryTitle(plan), {
      back: [`Job ${job}`, withQuery(`#/jobs/${job}`, { state })],
      badge: entryBadge(plan),
      about: entryFacts(plan),
      actions: [
        undoButton(plan),
        decideButton(plan),
        linkButton("Previous", previous, { key: "K" }),
        linkButton("Next", next && addressOf(next.id), { key: "J" }),
      ],
    }),
    entryDetails(plan),
  ];
}
