// Words for the IRIs and codes of the registry.

import { counted, words } from "./format.js";
import { currentProfile } from "./session.js";

/** By `key_check`. */
const KEY_NOUNS = new Map([
  ["rrn", "national number"],
  ["kbo", "enterprise number"],
  ["email", "email address"],
]);

/** By local name, in the order in which fields are shown. */
const FIELDS = new Map([
  ["gebruikteVoornaam", "First name"],
  ["givenName", "Given names"],
  ["familyName", "Family name"],
  ["name", "Name"],
  ["heeftGeboorte", "Birth"],
  ["geslacht", "Gender"],
  ["identifier", "Identifier"],
  ["uuid", "UUID"],
  ["isBestuurlijkeAliasVan", "Mandate held by"],
]);

const REASONS = new Map([
  ["strangers", "They may be different people"],
  ["several-keys", "More than one KEY"],
  ["unchecked-key", "Not a valid KEY"],
  ["too-large", "Too many share this KEY"],
  ["decided-before", "An earlier decision applies"],
  ["missing-key", "Alike, and one has no number"],
  ["mistyped-key", "Alike, and one number looks mistyped"],
  ["bis-number", "Alike, and one has a BIS number"],
  ["tombstoned", "Every record is marked as deleted"],
  ["doubtful", "A doubtful pair in the single view"],
  ["different-classes", "They are of different classes"],
  ["undescribed", "One of them cannot be compared"],
  ["several-successors", "One of them is also the same as another"],
  ["retired-link", "A link to a merged record"],
  ["several-values", "Several values where one is expected"],
  ["twins", "The same thing twice"],
  ["invalid-key", "No valid number or key"],
  ["new-evidence", "Kept apart before, but there is new evidence"],
  ["withdrawn", "The decision was withdrawn"],
  ["conflict", "Changed since the merge"],
  ["approval", "Approval needed"],
  ["undone", "The merge was undone"],
  ["rejected", "Not the same person"],
  ["not-the-same", "Not the same person"],
]);

const localName = (/** @type {string} */ iri) => iri.split(/[#/]/).findLast(Boolean) ?? iri;

export const hasNationalNumbers = () => currentProfile().key_check === "rrn";
export const keyNoun = () => KEY_NOUNS.get(currentProfile().key_check) ?? "key";
export const keyLabel = () => words(keyNoun());
export const isKeyField = (/** @type {string} */ iri) => iri === currentProfile().key_field;

/** @param {string} code */
export const reasonLabel = (code) => REASONS.get(code)?.replace("KEY", keyNoun()) ?? words(code);

/**
 * @param {string} iri
 * @param {string[]} texts Its values: a store keeps staff numbers where it keeps national ones.
 */
export function fieldLabel(iri, texts = []) {
  const areNumbers = texts.every((text) => /^[\s./-]*(\d[\s./-]*){9,13}$/.test(text));
  const isNamedKey = hasNationalNumbers() ? areNumbers : keyNoun() !== "key";
  if (isKeyField(iri) && isNamedKey) return keyLabel();
  return FIELDS.get(localName(iri)) ?? words(localName(iri));
}

/** @param {string[]} fields */
export function inReadingOrder(fields) {
  const known = [...FIELDS.keys()];
  const rank = (/** @type {string} */ iri) => known.indexOf(localName(iri)) + 1 || known.length + 1;
  return [...new Set(fields)].sort((a, b) => rank(a) - rank(b));
}

/**
 * The IRI's last part, of which a UUID shows only its start and its end: some kinds differ in only one.
 * @param {string} iri
 */
export const shortName = (iri) =>
  localName(iri).replace(/^([\da-f]{8})[\da-f-]{20,}([\da-f]{4})$/i, "$1…$2");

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

/**
 * An N-Quads line as "lies-1, family name: Proefmans".
 * @param {string} quad
 */
export function statementText(quad) {
  const [, subject, predicate, text, iri] =
    quad.match(/^<([^>]*)> <([^>]*)> (?:"((?:[^"\\]|\\.)*)"|<([^>]*)>)/) ?? [];
  if (!subject) return shortQuad(quad);
  return `${shortName(subject)}, ${fieldLabel(predicate).toLowerCase()}: ${text ?? shortName(iri)}`;
}

/** @param {Term} term */
export function termText(term) {
  return term.label ?? (term.type === "literal" ? term.value : resourceLabel(term.value));
}

/** @param {Record<string, Term[]>} values */
function personName(values) {
  const first = (/** @type {string[]} */ ...names) =>
    names
      .flatMap((name) => Object.entries(values).filter(([field]) => localName(field) === name))
      .flatMap(([, terms]) => terms.map(termText))
      .at(0);
  const parts = [
    first("gebruikteVoornaam", "givenName"),
    first("familyName", "name", "prefLabel", "legalName", "label"),
  ];
  return parts.filter(Boolean).join(" ");
}

/**
 * @param {Group} group
 * @param {string} member
 */
export function memberName({ records = [] }, member) {
  const own = records.filter((record) => record.member === member);
  return own.map(({ values }) => personName(values)).find(Boolean) ?? "";
}

/**
 * The merged person's name, or else the members' names.
 * @param {Group} group
 */
export function groupName(group) {
  const merged = Object.fromEntries((group.fields ?? []).map((f) => [f.field, f.chosen]));
  const names = new Set(group.names ?? group.records?.map(({ values }) => personName(values)));
  names.delete("");
  const listed = [...names].slice(0, 2).join(" · ") + (names.size > 2 ? " …" : "");
  return personName(merged) || listed || `Group of ${counted(group.members.length, "record")}`;
}
