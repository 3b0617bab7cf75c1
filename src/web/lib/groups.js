// What the page must learn of a group before it shows it.

import { learnGraphNames } from "./graph_names.js";
import { noteNumber, noteValue } from "./mask.js";
import { chooseProfile } from "./session.js";
import { hasNationalNumbers, isKeyField, shortName, termText } from "./vocabulary.js";

/**
 * Tells the mask of the group's numbers, so that also a badly mistyped one stays hidden.
 * @template {{key: string, records?: PersonRecord[]}} G
 * @param {G} group
 */
export function withNumbersNoted(group) {
  if (!hasNationalNumbers()) return group;
  noteNumber(group.key ?? "");
  for (const [field, terms] of (group.records ?? []).flatMap((it) => Object.entries(it.values))) {
    for (const text of terms.map(termText)) {
      if (isKeyField(field)) noteNumber(text);
      else noteValue(shortName(field), text);
    }
  }
  return group;
}

/**
 * For a group that is shown in full. The page turns to its profile.
 * @template {Group & Pick<Entry, "links">} G
 * @param {G} group
 */
export async function opened(group) {
  chooseProfile(group.profile);
  const placed = [...(group.records ?? []), ...(group.links ?? [])];
  await learnGraphNames(placed.map(({ graph }) => graph));
  return withNumbersNoted(group);
}
