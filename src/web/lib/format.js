// Numbers, times and names as people read them.

const NUMBERS = new Intl.NumberFormat("en");
const ACRONYMS = /\b(dob|id|insz|niss|rrn|ssn|url)\b/g;
const MOMENTS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const DAYS = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

export const number = (/** @type {number} */ value) => NUMBERS.format(value);
export const moment = (/** @type {string} */ time) => MOMENTS.format(new Date(time));
export const day = (/** @type {string} */ date) => DAYS.format(new Date(date));

/**
 * As "1 record" or "1,200 records".
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 1) return "under a second";
  if (seconds < 120) return counted(Math.round(seconds), "second");
  return counted(Math.round(seconds / 60), "minute");
}

/** @param {number} bytes */
export function fileSize(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/**
 * A probability short of certainty never reads as 100%.
 * @param {number} share
 */
export const percent = (share) => (share > 0.99 ? "over 99%" : `${Math.round(share * 100)}%`);

/**
 * "Family name" for `familyName`, `family_name` or `FAMILY-NAME`.
 * @param {string} name
 */
export function words(name) {
  const spaced = name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/[_.-]+/g, " ")
    .trim();
  const lower = spaced.toLowerCase().replace(ACRONYMS, (acronym) => acronym.toUpperCase());
  return lower.charAt(0).toUpperCase() + lower.slice(1) || name;
}
