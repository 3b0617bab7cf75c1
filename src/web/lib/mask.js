// Hides national numbers in any text. All text reaches the page through `textNode`.

const MASK = "••.••.••-•••.••";
const GAP = String.raw`[\s./\u2010\u2011\u2013-]`;
/** Nothing else is written like this, so its digits need no checking. */
const OWN_SPELLING = /(?<!\d)\d\d\.\d\d\.\d\d-\d{3}\.\d\d(?!\d)/g;
const USUAL_SPELLING = new RegExp(
  String.raw`(?<!\d)${[2, 2, 2, 3, 2].map((n) => String.raw`\d{${n}}`).join(`${GAP}*`)}(?!\d)`,
  "g",
);
const DIGITS = /\d{7,}/g;
const SPACED_DIGITS = new RegExp(String.raw`\d(?:${GAP}*\d){6,}`, "g");
const BIRTH_DATE = /^\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])/;
/** A BIS number has 20 or 40 added to its month, and what is not known is 00. */
const ANY_DATE = /^\d\d([024]\d|[135][0-2])([0-2]\d|3[01])/;

const NUMBER_FIELD = /rrn|insz|niss|rijksregister|(?<!inter)national(?!it)/i;
const PHONE_FIELD = /phone|mobile|gsm|fax|^tel/i;
const ID_FIELD = /(^|[\W_])(id|ID|Id)$|[a-z]I[dD]$/;

/** What a field or a search has shown some digits to be. @type {Map<string, boolean>} */
const areNational = new Map();
/** @type {WeakMap<Node, string>} */
const hiddenTexts = new WeakMap();
let revealed = false;

/**
 * What all spellings of a number share.
 * @param {string} text
 */
export const significantDigits = (text) => text.replace(/\D/g, "").replace(/^0+/, "");

/** @param {string} digits Eleven. */
function isValid(digits) {
  const stem = Number(digits.slice(0, -2));
  const check = Number(digits.slice(-2));
  return ANY_DATE.test(digits) && [stem, 2e9 + stem].some((it) => check === 97 - (it % 97));
}

/**
 * @param {string} run Digits, perhaps with gaps.
 * @param {string | undefined} before The character before them.
 */
function isNationalNumber(run, before) {
  const known = areNational.get(significantDigits(run));
  if (known !== undefined || before === "+") return known;
  const digits = run.replace(/\D/g, "");
  // A mistyped number gives away as much as a valid one.
  const isMistyped = BIRTH_DATE.test(digits) && run.match(USUAL_SPELLING)?.[0] === run;
  if (digits.length === 11) return isValid(digits) || isMistyped;
  // Only a bare number loses its leading zeros; eight digits with gaps are a date.
  return /^[1-9]\d{7,9}$/.test(run) && isValid(run.padStart(11, "0"));
}

/**
 * Has a value masked in any spelling, if it is about as long as a national number.
 * @param {string} value
 * @param {{isTyped?: boolean}} origin Somebody who types may leave out more.
 */
export function noteNumber(value, { isTyped } = {}) {
  const count = value.replace(/\D/g, "").length;
  if (count >= (isTyped ? 7 : 9) && count <= 13 && !/\p{L}/u.test(value))
    areNational.set(significantDigits(value), true);
}

/**
 * Learns from a field's name whether its value is a national number.
 * @param {string} field
 * @param {string} value
 */
export function noteValue(field, value) {
  if (NUMBER_FIELD.test(field)) return noteNumber(value);
  const digits = value.replace(/\D/g, "");
  const isOrdinary =
    PHONE_FIELD.test(field) || (ID_FIELD.test(field) && !(digits.length === 11 && isValid(digits)));
  const key = significantDigits(value);
  if (isOrdinary && digits.length > 6 && !areNational.has(key)) areNational.set(key, false);
}

/** @param {string} text */
export function masked(text) {
  /** @type {(run: string, at: number, all: string) => string} */
  const hide = (run, at, all) => (isNationalNumber(run, all[at - 1]) ? MASK : run);
  const patterns = [USUAL_SPELLING, SPACED_DIGITS, DIGITS];
  return patterns.reduce(
    (it, digits) => it.replace(digits, hide),
    text.replace(OWN_SPELLING, MASK),
  );
}

/** @param {string} text */
export function textNode(text) {
  const safe = masked(text);
  const node = new Text(revealed ? text : safe);
  if (safe !== text) hiddenTexts.set(node, text);
  return node;
}

export const isRevealed = () => revealed;

/** @param {boolean} shown */
export function reveal(shown) {
  revealed = shown;
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = hiddenTexts.get(walker.currentNode);
    if (text) walker.currentNode.nodeValue = shown ? text : masked(text);
  }
}
