import { h } from "../lib/dom.js";
import { counted, number, words } from "../lib/format.js";
import { opened } from "../lib/groups.js";
import { go } from "../lib/navigation.js";
import { currentProfile, may, session } from "../lib/session.js";
import { groupName } from "../lib/vocabulary.js";
import { button, linkButton, select } from "../parts/controls.js";
import { startJob } from "../parts/job_actions.js";
import { empty, heading, notice, tabs } from "../parts/layout.js";
import { reviewDetails } from "../parts/review_details.js";
import { findReview, listAddress, queueList, readQueue } from "../parts/review_queue.js";
import { byline } from "../parts/wording.js";

/** @typedef {import("../parts/review_queue.js").ReviewFilter} ReviewFilter */

const STATES = [
  ["held", "Waiting"],
  ["accepted", "Accepted"],
  ["rejected", "Rejected"],
  ["withdrawn", "Withdrawn"],
];

const KINDS = new Map([
  ["merge", "Same number"],
  ["look-alike", "Look-alikes"],
  ["doubtful-pair", "Single view"],
  ["named", "Named merges"],
  ["late-links", "Late links"],
  ["late-node", "Late links to a node"],
]);

/**
 * @param {ReviewFilter} filter
 * @param {Record<string, number>} counts
 */
function kindFilter({ state, kind }, counts) {
  const kinds = Object.entries({ ...(kind && { [kind]: 0 }), ...counts });
  if (kinds.length < 2 && !kind) return null;
  const choice = select([
    ["", "All kinds"],
    ...kinds.map(([name, count]) => [name, `${KINDS.get(name) ?? words(name)} (${number(count)})`]),
  ]);
  Object.assign(choice, { value: kind ?? "", ariaLabel: "Kind" });
  choice.onchange = () => go(listAddress({ state, kind: choice.value }));
  return h("span", "field", choice);
}

/**
 * @param {ReviewFilter} filter
 * @param {import("../parts/review_queue.js").ReviewQueue} queue
 */
function reviewHeading(filter, { total, kinds }) {
  const links = STATES.map(([state, text]) => ({
    text,
    href: listAddress({ ...filter, state }),
    current: state === filter.state,
  }));
  const findAlikes = () => startJob("look-alikes");
  return heading("Review", {
    about: `${counted(total, "group")} ${filter.state === "held" ? "waiting" : filter.state}.`,
    actions: [
      kindFilter(filter, kinds),
      tabs("States", links),
      may("clerk") &&
        currentProfile() === session.profiles[0] &&
        button("Find look-alikes", findAlikes, { icon: "search" }),
    ],
  });
}

/** @param {ReviewFilter} filter */
function nothingToReview({ state, kind }) {
  if (kind) {
    const all = linkButton("Show all kinds", listAddress({ state, kind: null }));
    return empty("check", "None of this kind", "There may be others.", all);
  }
  return state === "held"
    ? empty(
        "check",
        "Nothing is waiting",
        "Groups that a sweep doubts appear here. To find persons whose number is missing or mistyped, " +
          "choose “Find look-alikes”.",
      )
    : empty("review", `Nothing was ${state} yet`, "Decisions are listed here, the latest first.");
}

/**
 * Says why this is not the review that was asked for.
 * @param {string} id
 * @param {Review | undefined} found
 * @param {boolean} isSkipped
 */
function overtakenNotice(id, found, isSkipped) {
  if (!found) return notice("warn", `Review ${id} is no longer there`, "Its records have changed.");
  if (isSkipped) {
    return notice(
      "warn",
      `${found.pair ? `Review ${id}` : groupName(found)} has been ${found.state} already`,
      byline(found, found.decided),
      linkButton("See that decision", `#/reviews/${found.id}`),
    );
  }
  return (
    found.id !== id &&
    notice(
      "warn",
      "These records have changed",
      "Nothing was decided. Here they are as they are now.",
    )
  );
}

/**
 * The page of the list that has this review.
 * @param {ReviewFilter} filter
 * @param {string | null} after
 * @param {Review | undefined} review
 */
async function queueWith(filter, after, review) {
  const queue = await readQueue(filter, after);
  if (!review) return queue.reviews.length || !after ? queue : readQueue(filter, null);
  if (queue.reviews.some(({ id }) => id === review.id)) return queue;
  return readQueue(filter, String(Number(review.id) - Number(filter.state === "held")), review);
}

/**
 * One review at a time: the one with this id, or else the first. One that was opened as waiting,
 * and has been decided meanwhile, gives way to the next.
 * @type {View}
 */
export async function reviewView({ ids: [id], query, signal }) {
  const found = id ? await findReview(id) : undefined;
  const isSkipped = query.get("state") === "held" && found?.state !== "held";
  const asked = found && !isSkipped ? await opened(found) : undefined;
  const filter = { state: asked?.state ?? query.get("state") ?? "held", kind: query.get("kind") };
  const queue = await queueWith(filter, query.get("after"), asked);
  const next = queue.reviews.find((other) => Number(other.id) > Number(id)) ?? queue.reviews.at(0);
  const review = asked ?? (next && (await opened(next)));
  if (review && !signal.aborted) history.replaceState(null, "", queue.addressOf(review));
  return [
    reviewHeading(filter, queue),
    id && overtakenNotice(id, found, isSkipped),
    review
      ? h("div", "split", await reviewDetails(review, queue), queueList(queue, review))
      : h("div", "card", nothingToReview(filter)),
  ];
}
