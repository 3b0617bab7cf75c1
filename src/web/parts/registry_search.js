// The box that searches the register, and what its text is taken for.

import { noteNumber } from "../lib/mask.js";
import { goSearching } from "../lib/navigation.js";
import { hasNationalNumbers } from "../lib/vocabulary.js";
import { searchBox } from "./controls.js";

export const isNumber = (/** @type {string} */ text) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(text);
export const isIri = (/** @type {string} */ text) => /^[a-z][\w+.-]*:\S+$/i.test(text);

/**
 * Has the text masked if it is meant as a national number, however it is mistyped.
 * @param {string} text
 */
export function searchedText(text) {
  if (hasNationalNumbers()) noteNumber(text, { isTyped: true });
  return text;
}

/**
 * @param {(text: string) => string | false} exactly The view that answers this text, if any.
 *   The search answers all else.
 */
export function registrySearch(exactly = (text) => isNumber(text) && "#/lookup") {
  const search = (/** @type {string} */ text) =>
    text && goSearching(exactly(text) || "#/search", text);
  return searchBox("Name, number or IRI", "", search);
}
