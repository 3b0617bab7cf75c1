// Hides national numbers in any text. All text reaches the page through `textNode`.

const MASK = "••.••.••-•••.••";
const GAP = String.raw`[\s./\u2010\u2011\u2013-]`;
/** Eleven digits grouped as an RRN is. A mistyped number gives away as much, so none is checked. */
const USUAL_SPELLING = new RegExp(
  String.raw`(?<!\d)${[2, 2, 2, 3, 2].map((n) => String.raw`\d{${n}}`).join(`${GAP}*`)}(?!\d)`,
  "g",
);
const DIGITS = /\d{8,}/g;
const SPACED_DIGITS = new RegExp(String.raw`\d(?:${GAP}*\d){7,}`, "g");
const ONLY_A_NUMBER = new RegExp(String.raw`^(?:${GAP}*\d){9,13}${GAP}*$`);

/** @type {Set<string>} */
const knownNumbers = new Set();
/** @type {WeakMap<Node, string>} */
const hiddenTexts = new WeakMap();
let revealed = false;

/**
 * What all spellings of a number share.
 * @param {string} text
 */
export const significantDigits = (text) => text.replace(/\D/g, "").replace(/^0+/, "");

/** @param {string} digits */
function passesCheck(digits) {
  const stem = Number(digits.slice(0, -2));
  const check = Number(digits.slice(-2));
  return [stem, 2e9 + stem].some((number) => check === 97 - (number % 97));
}

/** @param {string} run Digits, perhaps with gaps. */
function isNationalNumber(run) {
  const digits = run.replace(/\D/g, "");
  // Only a bare number loses its leading zeros; eight digits with gaps are a date.
  const fits = digits.length === 11 || (digits === run && digits.length < 11);
  return (fits && passesCheck(digits)) || knownNumbers.has(significantDigits(run));
}

/**
 * Has a person's value masked in any spelling if it is about as long as an RRN.
 * @param {string} value
 */
export function noteNumber(value) {
  if (ONLY_A_NUMBER.test(value)) knownNumbers.add(significantDigits(value));
}

/** @param {string} text */
export function masked(text) {
  const hide = (/** @type {string} */ run) => (isNationalNumber(run) ? MASK : run);
  return text.replace(USUAL_SPELLING, MASK).replace(SPACED_DIGITS, hide).replace(DIGITS, hide);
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
