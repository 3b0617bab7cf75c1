// Words for the IRIs and codes of the registry.

import { counted, words } from "./format.js";
import { noteNumber } from "./mask.js";

const NATIONAL_NUMBER = "National number";

/** By local name, in the order in which fields are shown. */
const FIELDS = new Map([
  ["gebruikteVoornaam", "First name"],
  ["givenName", "Given names"],
  ["familyName", "Family name"],
  ["name", "Name"],
  ["heeftGeboorte", "Birth"],
  ["geslacht", "Gender"],
  ["identifier", NATIONAL_NUMBER],
  ["uuid", "UUID"],
  ["isBestuurlijkeAliasVan", "Mandate held by"],
]);

const REASONS = new Map([
  ["strangers", "They may be different people"],
  ["several-keys", "More than one national number"],
  ["unchecked-key", "Not a valid national number"],
  ["too-large", "Too many share this number"],
  ["decided-before", "An earlier decision applies"],
  ["missing-key", "Alike, and one has no number"],
  ["mistyped-key", "Alike, and one number looks mistyped"],
  ["bis-number", "Alike, and one has a BIS number"],
  ["tombstoned", "Every record is marked as deleted"],
  ["doubtful", "A doubtful pair in the single view"],
  ["different-classes", "They are of different classes"],
  ["retired-link", "A link to a merged record"],
  ["several-values", "Several values where one is expected"],
  ["twins", "The same thing twice"],
  ["invalid-key", "No valid number or key"],
  ["approval", "Approval needed"],
  ["undone", "The merge was undone"],
  ["rejected", "Not the same person"],
  ["not-the-same", "Not the same person"],
]);

const localName = (/** @type {string} */ iri) => iri.split(/[#/]/).findLast(Boolean) ?? iri;

export const reasonLabel = (/** @type {string} */ code) => REASONS.get(code) ?? words(code);

/** @param {string} iri */
export const fieldLabel = (iri) => FIELDS.get(localName(iri)) ?? words(localName(iri));

export const isKeyField = (/** @type {string} */ iri) => fieldLabel(iri) === NATIONAL_NUMBER;

/** @param {string[]} fields */
export function inReadingOrder(fields) {
  const known = [...FIELDS.keys()];
  const rank = (/** @type {string} */ iri) => known.indexOf(localName(iri)) + 1 || known.length + 1;
  return [...new Set(fields)].sort((a, b) => rank(a) - rank(b));
}

/**
 * The IRI's last part, of which a UUID shows only its start.
 * @param {string} iri
 */
export const shortName = (iri) => localName(iri).replace(/^([\da-f]{8})[\da-f-]{24,}$/i, "$1…");

/**
 * A last part that is a word gets a capital; a code stays as it is.
 * @param {string} iri
 */
export function resourceLabel(iri) {
  const name = shortName(iri);
  return /^\p{L}+$/u.test(name) ? words(name) : name;
}

/**
 * An N-Quads line with only the last part of each IRI.
 * @param {string} quad
 */
export function shortQuad(quad) {
  const LITERAL_OR_IRI = /"(?:[^"\\]|\\.)*"|<([^>]*)>/g;
  return quad.replace(LITERAL_OR_IRI, (literal, iri) => (iri ? localName(iri) : literal));
}

/** @param {string | null} graph */
export const graphLabel = (graph) => (graph ? resourceLabel(graph) : "Default graph");

/** @param {Term} term */
export function termText(term) {
  return term.label ?? (term.type === "literal" ? term.value : resourceLabel(term.value));
}

/** @param {Record<string, Term[]>} values */
export function personName(values) {
  const first = (/** @type {string[]} */ ...names) =>
    names
      .flatMap((name) => Object.entries(values).filter(([field]) => localName(field) === name))
      .flatMap(([, terms]) => terms.map(termText))
      .at(0);
  const parts = [first("gebruikteVoornaam", "givenName"), first("familyName", "name")];
  return parts.filter(Boolean).join(" ");
}

/**
 * The merged person's name, or else the members' names.
 * @param {Group} group
 */
export function groupName(group) {
  const merged = Object.fromEntries((group.fields ?? []).map((f) => [f.field, f.chosen]));
  const names = new Set((group.records ?? []).map((record) => personName(record.values)));
  names.delete("");
  const listed = [...names].slice(0, 2).join(" · ") + (names.size > 2 ? " …" : "");
  return personName(merged) || listed || `Group of ${counted(group.members.length, "record")}`;
}

/**
 * Tells the mask of the group's numbers, so that also a badly mistyped one stays hidden.
 * @template {Group} G
 * @param {G} group
 */
export function withNumbersNoted(group) {
  noteNumber(group.key ?? "");
  for (const record of group.records ?? []) {
    for (const term of Object.values(record.values).flat()) noteNumber(termText(term));
  }
  return group;
}
