// Lets a reviewer choose a held group's members, master and values, and previews the merge.

import { briefly, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { graphLabel } from "../lib/graph_names.js";
import { refresh } from "../lib/navigation.js";
import { isKeyField, memberName, shortName, termText } from "../lib/vocabulary.js";
import { fateLegend } from "./comparison.js";
import { button, keyHint } from "./controls.js";
import { sideEffects } from "./entry.js";
import { card, notice, scroller } from "./layout.js";
import { fateOf, keySpelling, namedResource, personComparison } from "./person_records.js";
import { isOvertaken } from "./review_queue.js";
import { failureInWords } from "./wording.js";

const FEW_MEMBERS = 5;

/**
 * The records whose values can win: those in a graph that has the group's key, if any has.
 * @param {Review} review
 */
function contenders({ key, records }) {
  const isKey = (/** @type {Term} */ term) =>
    key !== "" && keySpelling(termText(term)) === keySpelling(key);
  const holders = records.filter(({ values }) => Object.values(values).flat().some(isKey));
  const graphs = new Set(holders.map(({ graph }) => graph));
  return records.filter(({ graph }) => graphs.size === 0 || graphs.has(graph));
}

/**
 * Who is ticked at first: nobody of a crowd, and no two whom a decision keeps apart.
 * @param {Review} review
 */
function firstTicks({ members, reason, apart = [] }) {
  /** @type {string[]} */
  const ticked = [];
  for (const member of reason === "too-large" ? [] : members) {
    const rivals = apart
      .filter(({ parts }) => parts.flat().includes(member))
      .flatMap(({ parts }) => parts.filter((part) => !part.includes(member)).flat());
    if (!rivals.some((rival) => ticked.includes(rival))) ticked.push(member);
  }
  return ticked;
}

export class GroupChoices {
  /** @type {string | undefined} */
  #master;
  /** For a field, the record whose values win. @type {Map<string, PersonRecord>} */
  #winners = new Map();
  /** @type {Entry | undefined} */
  #plan;
  #previews = 0;
  #review;
  #contenders;
  #problem = h("div", "contents");
  #effects = h("div", "contents");
  #members = h("div", "members");
  #records = scroller("Records side by side");

  /** @param {Review} review */
  constructor(review) {
    this.#review = review;
    this.#contenders = contenders(review);
    /** Late links have fixed members and a fixed master. */
    this.hasMemberChoice = !review.kind.startsWith("late");
    this.members = new Set(this.hasMemberChoice ? firstTicks(review) : review.members);
  }

  /** The body of the request that accepts the group. */
  get request() {
    const values = Object.fromEntries(
      [...this.#winners].map(([field, { values }]) => [field, values[field]]),
    );
    return this.hasMemberChoice
      ? { members: [...this.members], master: this.#master, values }
      : { values };
  }

  async render() {
    const first = this.#preview();
    fill(this.#problem, notice("plain", "Asking the store what a merge would do…"));
    await briefly(first);
    if (!this.#plan) this.#draw();
    const { members } = this.#review;
    const forAll = this.hasMemberChoice &&
      members.length > FEW_MEMBERS && [
        button("Tick all", () => this.#takeIn(members), { kind: "quiet" }),
        button("Untick all", () => this.#leaveOut(members), { kind: "quiet" }),
      ];
    return [
      this.#problem,
      card(
        "Records",
        h("div", "actions", forAll, fateLegend()),
        this.hasMemberChoice && this.#members,
        this.#records,
      ),
      this.#effects,
    ];
  }

  /** @returns {Promise<{plan?: Entry, problem?: Child}>} */
  async #tryOut() {
    if (this.hasMemberChoice && this.members.size < 2)
      return { problem: notice("plain", "Tick the records that are the same, or reject them all") };
    try {
      return { plan: await post(`reviews/${this.#review.id}/accept?dry-run`, this.request) };
    } catch (error) {
      if (await isOvertaken(this.#review, error).catch(() => false)) refresh();
      const again = button("Try again", () => this.#preview());
      return { problem: notice("bad", "This cannot be merged now", failureInWords(error), again) };
    }
  }

  async #preview() {
    const turn = ++this.#previews;
    const { plan, problem } = await this.#tryOut();
    if (turn !== this.#previews) return;
    this.#plan = plan;
    fill(this.#problem, problem);
    fill(this.#effects, plan && sideEffects(plan));
    this.#draw();
  }

  #draw() {
    const { members } = this.#review;
    fill(
      this.#members,
      members.map((member, index) => this.#memberChoice(member, index)),
    );
    fill(
      this.#records,
      personComparison(this.#review, {
        plan: this.#plan,
        leftOut: members.filter((member) => !this.members.has(member)),
        wrap: (values, alike, field) => this.#valueChoice(values, alike, field),
      }),
    );
  }

  /** @param {string[]} members */
  #leaveOut(members) {
    for (const member of members) this.members.delete(member);
    if (this.#master && !this.members.has(this.#master)) this.#master = undefined;
    for (const [field, { member }] of this.#winners) {
      if (!this.members.has(member)) this.#winners.delete(field);
    }
    this.#preview();
  }

  /** @param {string[]} members */
  #takeIn(members) {
    for (const member of members) this.members.add(member);
    this.#preview();
  }

  /**
   * @param {string} member
   * @param {number} index
   */
  #memberChoice(member, index) {
    const name = memberName(this.#review, member) || "No name";
    const key = index < 9 && String(index + 1);
    const isIn = this.members.has(member);
    const makeMaster = () => {
      this.#master = member;
      this.#preview();
    };
    return h(
      "div",
      "member",
      h(
        "label",
        "option",
        h("input", {
          type: "checkbox",
          id: `member-${index}`,
          checked: isIn,
          "aria-keyshortcuts": key,
          onchange: () =>
            this.members.has(member) ? this.#leaveOut([member]) : this.#takeIn([member]),
        }),
        h("span", "", name, " ", key && keyHint(key), h("small", "", namedResource(member))),
      ),
      h(
        "label",
        "option",
        h("input", {
          type: "radio",
          name: "master",
          id: `master-${index}`,
          disabled: !isIn,
          checked: member === (this.#master ?? this.#plan?.master),
          onchange: makeMaster,
          "aria-label": `Master: ${name}, ${shortName(member)}`,
        }),
        "Master",
      ),
    );
  }

  /**
   * A radio button, where the chosen members disagree on a field that a reviewer may set.
   * @param {Child} values
   * @param {PersonRecord[]} alike One member's records that have these values.
   * @param {string} field
   */
  #valueChoice(values, alike, field) {
    if (!this.members.has(alike[0].member) || isKeyField(field)) return values;
    const { records } = this.#review;
    const textOf = (/** @type {PersonRecord} */ other) =>
      other.values[field]?.map(termText).join(", ");
    const rivals = this.#contenders.filter(
      (other) => this.members.has(other.member) && textOf(other),
    );
    const isContested = new Set(rivals.map(textOf)).size > 1;
    const record = alike.find((it) => rivals.includes(it));
    if (!isContested || !record) return values;
    const contest = this.#plan?.fields.find((other) => other.field === field);
    const wins = this.#winners.has(field)
      ? this.#winners.get(field) === record
      : alike.some((it) => it.values[field].some((term) => fateOf(term, it, contest) === "kept"));
    const choose = () => {
      this.#winners.set(field, record);
      this.#preview();
    };
    return h(
      "label",
      "pick",
      h("input", {
        type: "radio",
        name: field,
        id: `${field}-${records.indexOf(record)}`,
        checked: wins,
        "aria-label": `${textOf(record)} from ${graphLabel(record.graph)}`,
        onchange: choose,
      }),
      h("span", "", values),
    );
  }
}
