// The list of reviews beside the one that is open.

import { get, withQuery } from "../lib/api.js";
import { describeDoc } from "../lib/documents.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { groupName, reasonLabel, withNumbersNoted } from "../lib/vocabulary.js";
import { PAGE_SIZE } from "./pager.js";

/** @typedef {Awaited<ReturnType<typeof readQueue>>} ReviewQueue */

/**
 * One page of the reviews in a state.
 * @param {string} state
 * @param {string | null} after
 */
export async function readQueue(state, after) {
  /** @type {{reviews: Review[], next: string | null, total: number}} */
  const { reviews, next, total } = await get(
    withQuery("reviews", { state, after, limit: PAGE_SIZE }),
  );
  /** @type {SingleView | undefined} */
  const singleView = reviews.some(({ pair }) => pair) ? await get("single-view") : undefined;
  const first = withQuery("#/reviews", { state: state !== "held" && state });
  return {
    reviews: reviews.map(withNumbersNoted),
    total,
    first,
    isFirst: !after,
    more: next && withQuery("#/reviews", { state, after: reviews.at(-1)?.id }),
    addressOf: (/** @type {Review} */ { id }) => withQuery(`#/reviews/${id}`, { after }),
    /** @param {Review} review */
    nameOf(review) {
      if (!review.pair || !singleView) return groupName(review);
      return [
        ...new Set(review.pair.map(({ source }) => describeDoc(source, singleView).name)),
      ].join(" · ");
    },
  };
}

/**
 * @param {ReviewQueue} queue
 * @param {Review} open
 */
export function queueList(queue, open) {
  const item = (/** @type {Review} */ review) =>
    h(
      "a",
      { href: queue.addressOf(review), "aria-current": review.id === open.id && "true" },
      h("strong", "", queue.nameOf(review)),
      h("small", "", reasonLabel(review.reason ?? "")),
    );
  return h(
    "nav",
    { class: "card queue", "aria-label": "Groups" },
    !queue.isFirst && h("a", { class: "more", href: queue.first }, "Back to the first"),
    queue.reviews.map(item),
    queue.more && h("a", { class: "more", href: queue.more }, `More of the ${number(queue.total)}`),
  );
}
