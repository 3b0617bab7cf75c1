// A group of persons in the store, as a comparison.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { graphLabel } from "../lib/graph_names.js";
import { significantDigits } from "../lib/mask.js";
import { fieldLabel, inReadingOrder, isKeyField, shortName, termText } from "../lib/vocabulary.js";
import { comparison, unbroken, value } from "./comparison.js";
import { badge } from "./layout.js";

const MOST_GRAPHS = 3;

/**
 * A word for an IRI. The IRI is its tooltip, and stands below it while "Show IRIs" is on.
 * @param {Child} label
 * @param {string | null} iri
 */
export function named(label, iri) {
  return iri ? h("span", { title: iri }, label, h("code", "iri", iri)) : label;
}

export const namedResource = (/** @type {string} */ iri) => named(shortName(iri), iri);
/** @type {(...field: Parameters<typeof fieldLabel>) => Child} */
export const namedField = (iri, texts) => named(fieldLabel(iri, texts), iri);
export const namedGraph = (/** @type {string | null} */ iri) => named(graphLabel(iri), iri);

/** @param {Term} term */
function namedTerm(term) {
  const language = term["xml:lang"];
  return [
    named(unbroken(termText(term)), term.type === "uri" ? term.value : null),
    language && h("span", "id", ` @${language}`),
  ];
}

/**
 * What the spellings of one key share.
 * @param {string} text
 */
export const keySpelling = (text) =>
  /^(BE)?\P{L}+$/u.test(text) ? significantDigits(text) : text.trim().toLowerCase();

/**
 * The values that lose, that no graph keeps, and that no winning value spells the same.
 * @param {Contest} contest
 */
export function droppedValues({ field, chosen, beaten }) {
  const spelling = (/** @type {string} */ text) => (isKeyField(field) ? keySpelling(text) : text);
  const keptSpellings = new Set(chosen.map(termText).map(spelling));
  return beaten.filter((term) => !term.stays_in && !keptSpellings.has(spelling(termText(term))));
}

/**
 * @param {Term} term
 * @param {PersonRecord} record
 * @param {Contest | undefined} contest
 * @returns {import("./comparison.js").Fate}
 */
export function fateOf(term, record, contest) {
  const isThis = (/** @type {SourcedTerm} */ other) =>
    other.member === record.member && other.graph === record.graph && other.value === term.value;
  if (contest?.chosen.some(isThis)) return "kept";
  return contest && droppedValues(contest).some(isThis) ? "dropped" : "plain";
}

/**
 * Whether the record has a value that neither wins nor loses.
 * @param {PersonRecord} record
 * @param {Map<string, Contest>} contests
 */
function keepsOwnValue(record, contests) {
  return [...contests.values()].some(({ field, chosen, beaten }) => {
    const weighed = [...chosen, ...beaten.filter(({ graph }) => graph === record.graph)].map(
      termText,
    );
    return record.values[field]?.some((term) => !weighed.includes(termText(term)));
  });
}

/**
 * @typedef {object} Marking
 * @property {{master: string | null, fields: Contest[]}} [plan] Marks the values.
 * @property {string[]} [leftOut] Members that take no part.
 * @property {(values: Child, records: PersonRecord[], field: string) => Child} [wrap]
 */

/**
 * What several graphs say of a member is one column, which names them where they disagree.
 * @param {string} member
 * @param {PersonRecord[]} records
 * @param {Map<string, Contest>} contests
 * @param {Marking} marking
 * @returns {import("./comparison.js").Column}
 */
function memberColumn(member, records, contests, { plan, leftOut, wrap = (values) => values }) {
  const graphs = records.map(({ graph }) => graph);

  /** @param {PersonRecord[]} some */
  function graphNames(some) {
    const names = some
      .slice(0, MOST_GRAPHS)
      .map((it) => named(graphLabel(it.graph, graphs), it.graph));
    const more = some.length > MOST_GRAPHS && ` and ${number(some.length - MOST_GRAPHS)} more`;
    return [names.map((name, i) => [i > 0 && ", ", name]), more];
  }

  /** @type {(alike: PersonRecord[], field: string) => Child} */
  const valuesOf = (alike, field) =>
    alike[0].values[field].map((term, i) => {
      const fates = alike.map((it) => fateOf(it.values[field][i], it, contests.get(field)));
      const fate = fates.includes("kept") ? "kept" : fates.find((it) => it === "dropped");
      return value(namedTerm(term), fate);
    });

  return {
    name: [...graphs.slice(0, 1).map((it) => graphLabel(it)), shortName(member)].join(" · "),
    look: leftOut?.includes(member) && "left-out",
    head: [
      h(
        "div",
        "title",
        h("span", "", records.length ? graphNames(records) : "No values"),
        member === plan?.master && badge("Master", "accent"),
      ),
      h("small", "", namedResource(member)),
    ],
    cell(field) {
      const holders = records.filter(({ values }) => values[field]);
      const versions = Map.groupBy(holders, ({ values }) => values[field].map(termText).join("\n"));
      return (
        versions.size > 0 &&
        [...versions.values()].map((alike) => [
          wrap(valuesOf(alike, field), alike, field),
          versions.size > 1 && h("small", "", "in ", graphNames(alike)),
        ])
      );
    },
  };
}

/**
 * A column for each member, however many there are.
 * @param {Group} group
 * @param {Marking} marking
 */
export function personComparison(group, marking) {
  const { plan, leftOut = [] } = marking;
  const byMember = Map.groupBy(group.records ?? [], ({ member }) => member);
  const records = group.members.flatMap((member) => byMember.get(member) ?? []);
  const contests = new Map(plan?.fields.map((contest) => [contest.field, contest]));
  const columns = group.members.map((member) =>
    memberColumn(member, byMember.get(member) ?? [], contests, marking),
  );
  if (plan?.master) {
    columns.unshift({
      name: "Merged",
      look: "result",
      head: [h("div", "title", "Merged"), h("small", "", namedResource(plan.master))],
      cell: (field) => contests.get(field)?.chosen.map((term) => value(namedTerm(term))),
    });
  }

  const fields = inReadingOrder(records.flatMap((record) => Object.keys(record.values)));
  const texts = new Map(
    fields.map((it) => [it, records.flatMap(({ values }) => values[it] ?? []).map(termText)]),
  );
  const keepsOwn = (/** @type {PersonRecord} */ record) =>
    !leftOut.includes(record.member) && keepsOwnValue(record, contests);
  return [
    comparison(fields, (field) => namedField(field, texts.get(field)), columns),
    plan?.master &&
      records.some(keepsOwn) &&
      h(
        "p",
        "card-note",
        "An unmarked value that differs stays where it is. A graph without the number gets no values from other organisations.",
      ),
  ];
}
