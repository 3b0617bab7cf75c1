import { get, withQuery } from "../lib/api.js";
import { flatten } from "../lib/documents.js";
import { h } from "../lib/dom.js";
import { counted, moment, words } from "../lib/format.js";
import { reasonLabel, withNumbersNoted } from "../lib/vocabulary.js";
import { comparison } from "../parts/comparison.js";
import { button, linkButton } from "../parts/controls.js";
import { evidenceBars, evidenceLegend, likelihood } from "../parts/evidence.js";
import { GroupChoices } from "../parts/group_choices.js";
import { startJob } from "../parts/job_actions.js";
import { badge, card, dotted, empty, heading, notice, scroller, tabs } from "../parts/layout.js";
import { personComparison } from "../parts/person_records.js";
import { decisionButtons, withdrawButtons } from "../parts/review_actions.js";
import { queueList, readQueue } from "../parts/review_queue.js";

/** @typedef {import("../parts/review_queue.js").ReviewQueue} ReviewQueue */

const STATES = [
  ["held", "Waiting"],
  ["accepted", "Accepted"],
  ["rejected", "Rejected"],
];

/**
 * @param {string} state
 * @param {number} total
 */
function reviewHeading(state, total) {
  const links = STATES.map(([name, text]) => ({
    text,
    href: withQuery("#/reviews", { state: name !== "held" && name }),
    current: name === state,
  }));
  return heading("Review", {
    about: `${counted(total, "group")} ${state === "held" ? "waiting for a decision" : state}.`,
    actions: [
      tabs("States", links),
      button("Find look-alikes", () => startJob("look-alikes"), { icon: "search" }),
    ],
  });
}

/** @param {string} state */
function nothingToReview(state) {
  return h(
    "div",
    "card",
    state === "held"
      ? empty(
          "check",
          "Nothing is waiting",
          "Groups that a sweep doubts appear here. To find persons whose number is missing or mistyped, " +
            "choose “Find look-alikes”.",
        )
      : empty(
          "review",
          `Nothing was ${state} yet`,
          "Decisions are listed here, and can be withdrawn.",
        ),
  );
}

/** @param {NonNullable<Review["pair"]>} pair */
function pairComparison(pair) {
  const values = pair.map(({ source }) => flatten(source));
  const fields = [...new Set(values.flatMap((record) => [...record.keys()]))].filter(
    (field) => values[0].get(field) !== pair[0]._id,
  );
  return comparison(
    fields,
    words,
    pair.map(({ _id, system, master }, index) => ({
      name: _id,
      head: [
        h("div", "title", _id),
        h("small", "", dotted(system, h("a", { href: `#/masters/${master}` }, `Master ${master}`))),
      ],
      cell(field) {
        const [own, other] = [values[index].get(field), values[1 - index].get(field)];
        return own && other && own !== other ? h("mark", "", own) : own;
      },
    })),
  );
}

/** @param {Review} review */
function recordsCard(review) {
  return card(
    "Records",
    null,
    scroller(
      "Records side by side",
      review.pair ? pairComparison(review.pair) : personComparison(review, {}),
    ),
  );
}

/**
 * @param {Review} review
 * @param {ReviewQueue} queue
 */
async function openReview(review, queue) {
  const place = queue.reviews.findIndex(({ id }) => id === review.id);
  const [previous, next] = [place - 1, place + 1].map((index) => queue.reviews[index]);
  const onward = next ? queue.addressOf(next) : queue.more;
  const isHeld = review.state === "held";
  const choices = isHeld && !review.pair ? new GroupChoices(review) : undefined;
  return h(
    "div",
    "stack",
    h(
      "div",
      "subheading",
      h(
        "div",
        "title",
        h("h2", "", queue.nameOf(review)),
        !isHeld && badge(words(review.state), review.state === "accepted" ? "good" : "plain"),
        review.probability !== undefined && likelihood(review.probability),
      ),
      h(
        "p",
        "muted",
        dotted(
          counted(review.members.length, "record"),
          review.pair && (review.together ? "now in one master" : "now in separate masters"),
          isHeld
            ? `held ${moment(review.created)}`
            : `decided ${moment(review.decided ?? review.created)}`,
        ),
      ),
    ),
    notice(isHeld ? "warn" : "plain", reasonLabel(review.reason ?? ""), review.message),
    choices ? await choices.render() : recordsCard(review),
    review.evidence && card("Evidence", evidenceLegend(), evidenceBars(review.evidence)),
    h(
      "div",
      "action-bar",
      h(
        "div",
        "actions",
        linkButton("Previous", previous && queue.addressOf(previous), { kind: "quiet", key: "K" }),
        linkButton("Next", onward, { kind: "quiet", key: "J" }),
      ),
      h(
        "div",
        "actions",
        isHeld ? decisionButtons(review, choices, onward || queue.first) : withdrawButtons(review),
      ),
    ),
  );
}

/**
 * One review at a time: the one with this id, or else the first.
 * @type {View}
 */
export async function reviewView({ ids: [id], query }) {
  /** @type {Review | undefined} */
  const asked = id ? withNumbersNoted(await get(`reviews/${id}`)) : undefined;
  const state = asked?.state ?? query.get("state") ?? "held";
  let queue = await readQueue(state, query.get("after"));
  const isListed = queue.reviews.some((review) => !asked || review.id === asked.id);
  if (!isListed && queue.total > 0)
    queue = await readQueue(state, asked ? String(Number(id) - 1) : null);

  const review = asked ?? queue.reviews.at(0);
  return [
    reviewHeading(state, queue.total),
    review
      ? h("div", "split", await openReview(review, queue), queueList(queue, review))
      : nothingToReview(state),
  ];
}
