// The single view's records, which are JSON documents of any shape.

import { noteValue } from "./mask.js";

const NAME_ROLES = ["given_name", "family_name", "full_name", "name"];

/**
 * Every plain value under its flat name, such as `name.first` or `phones.0`.
 * @param {unknown} value
 * @param {string[]} path
 * @returns {{name: string, path: string[], value: unknown}[]}
 */
export function leavesOf(value, path = []) {
  if (typeof value !== "object" || value === null) return [{ name: path.join("."), path, value }];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}

/**
 * The values that are not blank, as text.
 * @param {Doc} doc
 */
export function flatten(doc) {
  const filled = leavesOf(doc).filter(({ value }) => value !== null && value !== "");
  const texts = new Map(filled.map(({ name, value }) => [name, String(value)]));
  for (const [name, text] of texts) noteValue(name, text);
  return texts;
}

/**
 * @param {SingleView} view
 * @param {string} field
 */
const roleOf = (view, field) => view.model?.roles[field] ?? "text";

/**
 * @param {SingleView} view
 * @param {string} field
 */
export const isIdField = (view, field) =>
  ["_id", "id"].includes(field) || roleOf(view, field) === "id";

/**
 * A record's name, and its other values.
 * @param {Doc} doc
 * @param {SingleView} view
 */
export function describeDoc(doc, view) {
  const values = [...flatten(doc)].filter(([field]) => !isIdField(view, field));
  const names = NAME_ROLES.flatMap(
    (role) => values.find(([field]) => roleOf(view, field) === role)?.[0] ?? [],
  );
  const nameFields = names.length ? names.slice(0, 2) : values.slice(0, 1).map(([field]) => field);
  const texts = new Map(values);
  return {
    name: nameFields.map((field) => texts.get(field)).join(" ") || "No name",
    details: values.filter(([field]) => !nameFields.includes(field)).map(([, text]) => text),
  };
}
