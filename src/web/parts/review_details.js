// One review: what it would join, why it is asked, and what was decided.

import { flatten } from "../lib/documents.js";
import { h } from "../lib/dom.js";
import { counted, moment, words } from "../lib/format.js";
import { may } from "../lib/session.js";
import { memberName, reasonLabel, shortName } from "../lib/vocabulary.js";
import { comparison, unbroken } from "./comparison.js";
import { linkButton } from "./controls.js";
import { evidenceBars, evidenceLegend, likelihood } from "./evidence.js";
import { GroupChoices } from "./group_choices.js";
import { badge, card, dotted, notice, scroller } from "./layout.js";
import { personComparison } from "./person_records.js";
import { decisionButtons, withdrawButton } from "./review_actions.js";
import { recordCount, sourcesIn } from "./review_queue.js";
import { byline, explanation } from "./wording.js";

/**
 * A value is marked if the other master has that field, and never that value.
 * @param {Source[]} sources
 */
function sourceComparison(sources) {
  const values = sources.map(({ source }) => flatten(source));
  const fields = [...new Set(values.flatMap((record) => [...record.keys()]))].filter((field) =>
    values.some((record, i) => record.has(field) && record.get(field) !== sources[i]._id),
  );
  const areTogether = sources.every(({ master }) => master === sources[0].master);
  return comparison(
    fields,
    words,
    sources.map(({ _id, system, master }, index) => ({
      name: `${_id} · master ${master}`,
      head: [
        h("div", "title", _id),
        h("small", "", dotted(system, h("a", { href: `#/masters/${master}` }, `Master ${master}`))),
      ],
      cell(field) {
        const own = values[index].get(field);
        const others = values
          .filter((_, i) => (areTogether ? i !== index : sources[i].master !== master))
          .flatMap((record) => record.get(field) ?? []);
        if (!own) return null;
        return others.length && !others.includes(own)
          ? h("mark", "", unbroken(own))
          : unbroken(own);
      },
    })),
  );
}

/** @param {Review} review */
function recordCards(review) {
  const recordsCard = (/** @type {string} */ title, /** @type {Child[]} */ ...[aside, table]) =>
    card(title, aside, scroller(`${title} side by side`, table));
  const sources = sourcesIn(review);
  if (sources) return recordsCard("Records", null, sourceComparison(sources));
  const { parts = [], left_out: leftOut = [] } = review;
  if (parts.length < 2)
    return recordsCard("Records", null, personComparison(review, { plan: parts[0], leftOut }));
  const only = (/** @type {string[]} */ members) => ({ ...review, members });
  return [
    parts.map((plan, index) =>
      recordsCard(
        `Part ${index + 1}`,
        h("a", { href: `#/merges/${plan.merge}` }, `Merge ${plan.merge}`),
        personComparison(only(plan.members), { plan }),
      ),
    ),
    leftOut.length > 0 && recordsCard("Left out", null, personComparison(only(leftOut), {})),
  ];
}

/**
 * The earlier decisions that keep some of its members apart.
 * @param {Review} review
 */
function earlierDecisions(review) {
  const nameOf = (/** @type {string} */ member) =>
    review.pair ? member : `${memberName(review, member)} (${shortName(member)})`.trim();
  return review.apart?.map((decision) =>
    notice(
      "plain",
      `Kept apart before: ${decision.parts.map((part) => part.map(nameOf).join(" with ")).join(" and ")}`,
      byline(decision, decision.decided),
      decision.review && linkButton("See that decision", `#/reviews/${decision.review}`),
    ),
  );
}

/**
 * @param {Review} review
 * @param {string} name
 */
function subheading(review, name) {
  const isHeld = review.state === "held";
  return h(
    "div",
    "subheading",
    h(
      "div",
      "title",
      h("h2", "", name),
      !isHeld && badge(words(review.state), review.state === "accepted" ? "good" : "plain"),
      review.probability !== undefined && likelihood(review.probability),
    ),
    h(
      "p",
      "muted",
      dotted(
        counted(recordCount(review), "record"),
        review.pair && (review.together ? "now in one master" : "now in separate masters"),
        isHeld ? `held ${moment(review.created)}` : byline(review, review.decided),
      ),
    ),
  );
}

/**
 * @param {Review} review
 * @param {import("./review_queue.js").ReviewQueue} queue
 */
export async function reviewDetails(review, queue) {
  const place = queue.reviews.findIndex(({ id }) => id === review.id);
  const [previous, next] = [place - 1, place + 1].map((index) => queue.reviews[index]);
  const onward = next ? queue.addressOf(next) : queue.more;
  const isHeld = review.state === "held";
  const choices = isHeld && !review.pair && may("clerk") ? new GroupChoices(review) : undefined;
  const actions = isHeld
    ? decisionButtons(review, choices, onward || queue.first)
    : review.state !== "withdrawn" && withdrawButton(review);
  return h(
    "div",
    "stack",
    subheading(review, queue.nameOf(review)),
    notice(isHeld ? "warn" : "plain", reasonLabel(review.reason ?? ""), explanation(review)),
    earlierDecisions(review),
    choices ? await choices.render() : recordCards(review),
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
        review.merge && linkButton("See the merge", `#/merges/${review.merge}`),
        may("clerk") ? actions : isHeld && h("span", "muted", "A clerk decides this."),
      ),
    ),
  );
}
