// A group of persons in the store, as a comparison.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { significantDigits } from "../lib/mask.js";
import {
  fieldLabel,
  graphLabel,
  inReadingOrder,
  isKeyField,
  shortName,
  termText,
} from "../lib/vocabulary.js";
import { comparison, value } from "./comparison.js";
import { badge } from "./layout.js";

const MOST_COLUMNS = 100;

/**
 * A word for an IRI. The IRI is its tooltip, and stands below it while "Show IRIs" is on.
 * @param {string} label
 * @param {string | null} iri
 */
export function named(label, iri) {
  return iri ? h("span", { title: iri }, label, h("code", "iri", iri)) : label;
}

export const namedResource = (/** @type {string} */ iri) => named(shortName(iri), iri);
export const namedField = (/** @type {string} */ iri) => named(fieldLabel(iri), iri);
export const namedGraph = (/** @type {string | null} */ iri) => named(graphLabel(iri), iri);

/** @param {Term} term */
function namedTerm(term) {
  const language = term["xml:lang"];
  return [
    named(termText(term), term.type === "uri" ? term.value : null),
    language && h("span", "id", ` @${language}`),
  ];
}

/**
 * The values that lose, that no graph keeps, and that no winning value spells the same.
 * @param {Contest} contest
 */
export function droppedValues({ field, chosen, beaten }) {
  const spelling = (/** @type {string} */ text) =>
    isKeyField(field) ? significantDigits(text) : text;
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
 * @param {Group} group
 * @param {object} options
 * @param {{master: string | null, fields: Contest[]}} [options.plan] Marks the values.
 * @param {string[]} [options.leftOut] Members that take no part.
 * @param {(values: Child, record: PersonRecord, field: string) => Child} [options.wrap]
 */
export function personComparison(group, { plan, leftOut = [], wrap = (values) => values }) {
  const records = (group.records ?? []).slice(0, MOST_COLUMNS);
  const contests = new Map(plan?.fields.map((contest) => [contest.field, contest]));

  /** @type {import("./comparison.js").Column[]} */
  const columns = records.map((record) => ({
    name: `${graphLabel(record.graph)} · ${shortName(record.member)}`,
    look: leftOut.includes(record.member) && "left-out",
    head: [
      h(
        "div",
        "title",
        namedGraph(record.graph),
        record.member === plan?.master && badge("Master", "accent"),
      ),
      h("small", "", namedResource(record.member)),
    ],
    cell: (field) =>
      record.values[field] &&
      wrap(
        record.values[field].map((term) =>
          value(namedTerm(term), fateOf(term, record, contests.get(field))),
        ),
        record,
        field,
      ),
  }));
  if (plan?.master) {
    columns.unshift({
      name: "Merged",
      look: "result",
      head: [h("div", "title", "Merged"), h("small", "", namedResource(plan.master))],
      cell: (field) => contests.get(field)?.chosen.map((term) => value(namedTerm(term))),
    });
  }

  const fields = inReadingOrder(records.flatMap((record) => Object.keys(record.values)));
  const unshown = (group.records?.length ?? 0) - records.length;
  return [
    comparison(fields, namedField, columns),
    plan?.master &&
      records.some(
        (record) => !leftOut.includes(record.member) && keepsOwnValue(record, contests),
      ) &&
      h(
        "p",
        "card-note",
        "An unmarked value that differs stays: a graph without the number gets no values from other organisations.",
      ),
    unshown > 0 && h("p", "card-note", `And ${number(unshown)} more records.`),
  ];
}
