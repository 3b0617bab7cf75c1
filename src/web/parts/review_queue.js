// The list of reviews beside the one that is open.

import { get, hasStatus, withQuery } from "../lib/api.js";
import { describeDoc } from "../lib/documents.js";
import { h } from "../lib/dom.js";
import { moment, number } from "../lib/format.js";
import { withNumbersNoted } from "../lib/groups.js";
import { inProfile } from "../lib/session.js";
import { groupName, reasonLabel } from "../lib/vocabulary.js";
import { PAGE_SIZE } from "./pager.js";

/** @typedef {{state: string, kind: string | null}} ReviewFilter */
/** @typedef {Awaited<ReturnType<typeof readQueue>>} ReviewQueue */

/**
 * Nothing, if it is gone. One that has changed gives the review that replaces it.
 * @param {string} id
 * @returns {Promise<Review | undefined>}
 */
export const findReview = (id) =>
  get(`reviews/${id}`).catch((error) => {
    if (!hasStatus(error, 404, 409)) throw error;
  });

/**
 * Whether a call failed because this review waits no longer.
 * @param {Review} review
 * @param {unknown} error
 */
export async function isOvertaken({ id }, error) {
  if (!hasStatus(error, 404, 409)) return false;
  const now = await findReview(id);
  return now?.id !== id || now.state !== "held";
}

/**
 * All the sources that accepting a doubtful pair would join.
 * @param {Review} review
 */
export const sourcesIn = ({ sides, pair }) => sides?.flatMap(({ sources }) => sources) ?? pair;

export const recordCount = (/** @type {Review} */ review) =>
  (sourcesIn(review) ?? review.members).length;

/** @param {ReviewFilter} filter */
export const listAddress = ({ state, kind }) =>
  withQuery("#/reviews", { state: state !== "held" && state, kind });

/**
 * One page of reviews: those that wait oldest first, and decisions latest first.
 * @param {ReviewFilter} filter
 * @param {string | null} after
 * @param {Review} [open] Comes first, if the page lacks it.
 */
export async function readQueue(filter, after, open) {
  const order = filter.state !== "held" && "latest";
  /** @type {{reviews: Review[], next: string | null, total: number, kinds: Record<string, number>}} */
  const { reviews, next, total, kinds } = await get(
    inProfile("reviews", { ...filter, order, after, limit: PAGE_SIZE }),
  );
  if (open && !reviews.some(({ id }) => id === open.id)) reviews.unshift(open);
  /** @type {SingleView | undefined} */
  const singleView = reviews.some(({ pair }) => pair) ? await get("single-view") : undefined;
  return {
    reviews: reviews.map(withNumbersNoted),
    total,
    kinds,
    first: listAddress(filter),
    isFirst: !after,
    more: next && withQuery("#/reviews", { ...filter, after: reviews.at(-1)?.id }),
    addressOf: (/** @type {Review} */ { id }) => withQuery(`#/reviews/${id}`, { ...filter, after }),
    /** @param {Review} review */
    nameOf(review) {
      if (!review.pair || !singleView) return groupName(review);
      const names = review.pair.map(({ source }) => describeDoc(source, singleView).name);
      return [...new Set(names)].join(" · ");
    },
  };
}

/**
 * @param {ReviewQueue} queue
 * @param {Review} open
 */
export function queueList(queue, open) {
  const items = queue.reviews.map((review) =>
    h(
      "a",
      { href: queue.addressOf(review), "aria-current": review.id === open.id && "true" },
      h("strong", "", queue.nameOf(review)),
      h("small", "", reasonLabel(review.reason ?? "")),
      review.decided && h("small", "", moment(review.decided)),
    ),
  );
  const list = h(
    "nav",
    { class: "card queue", "aria-label": "Groups" },
    !queue.isFirst && h("a", { class: "more", href: queue.first }, "Back to the first"),
    items,
    queue.more && h("a", { class: "more", href: queue.more }, `More of the ${number(queue.total)}`),
  );
  const current = items.find((item) => item.ariaCurrent);
  // It has no size until it is on the page.
  const placing = new ResizeObserver(() => {
    if (!list.isConnected) return;
    list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 3;
    placing.disconnect();
  });
  placing.observe(list);
  return list;
}
