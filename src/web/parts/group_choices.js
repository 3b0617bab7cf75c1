// Lets a reviewer choose a held group's members, master and values, and previews the merge.

import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { significantDigits } from "../lib/mask.js";
import { graphLabel, isKeyField, shortName, personName, termText } from "../lib/vocabulary.js";
import { fateLegend } from "./comparison.js";
import { button, keyHint } from "./controls.js";
import { card, messageOf, notice, scroller } from "./layout.js";
import { fateOf, namedResource, personComparison } from "./person_records.js";

const FEW_MEMBERS = 5;

/**
 * The records whose values can win: those in a graph that has the group's key, if any has.
 * @param {Review} review
 */
function contenders({ key, records }) {
  const isKey = (/** @type {Term} */ term) =>
    significantDigits(termText(term)) === significantDigits(key);
  const holders = records.filter(({ values }) => Object.values(values).flat().some(isKey));
  const graphs = new Set(holders.map(({ graph }) => graph));
  return records.filter(({ graph }) => graphs.size === 0 || graphs.has(graph));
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
  #members = h("div", "members");
  #records = scroller("Records side by side");

  /** @param {Review} review */
  constructor(review) {
    this.#review = review;
    this.#contenders = contenders(review);
    /** Late links have fixed members and a fixed master. */
    this.hasMemberChoice = !review.kind.startsWith("late");
    this.members = new Set(review.members);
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
    await this.#preview();
    const clear =
      this.hasMemberChoice &&
      this.members.size > FEW_MEMBERS &&
      button("Untick all", () => this.#leaveOut([...this.members]), { kind: "quiet" });
    return [
      this.#problem,
      card(
        "Records",
        h("div", "actions", clear, fateLegend()),
        this.hasMemberChoice && this.#members,
        this.#records,
      ),
    ];
  }

  async #preview() {
    const turn = ++this.#previews;
    const answer =
      this.members.size < 2 && this.hasMemberChoice
        ? new Error("Choose at least two members, or decide that they are not the same.")
        : await post(`reviews/${this.#review.id}/accept?dry-run`, this.request).catch(
            (error) => error,
          );
    if (turn !== this.#previews) return;
    this.#plan = answer instanceof Error ? undefined : answer;
    fill(this.#problem, !this.#plan && notice("bad", "This cannot be merged", messageOf(answer)));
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
        wrap: (values, record, field) => this.#valueChoice(values, record, field),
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

  /** @param {string} member */
  #toggle(member) {
    if (this.members.has(member)) return this.#leaveOut([member]);
    this.members.add(member);
    this.#preview();
  }

  /**
   * @param {string} member
   * @param {number} index
   */
  #memberChoice(member, index) {
    const records = this.#review.records.filter((record) => record.member === member);
    const name = records.map((record) => personName(record.values)).find(Boolean) ?? "No name";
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
          onchange: () => this.#toggle(member),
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
   * @param {PersonRecord} record
   * @param {string} field
   */
  #valueChoice(values, record, field) {
    const { records } = this.#review;
    const textOf = (/** @type {PersonRecord} */ other) =>
      other.values[field]?.map(termText).join(", ");
    const rivals = this.#contenders.filter(
      (other) => this.members.has(other.member) && textOf(other),
    );
    const isContested = new Set(rivals.map(textOf)).size > 1;
    if (!isContested || isKeyField(field) || !rivals.includes(record)) return values;
    const contest = this.#plan?.fields.find((other) => other.field === field);
    const wins = this.#winners.has(field)
      ? this.#winners.get(field) === record
      : record.values[field].some((term) => fateOf(term, record, contest) === "kept");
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
