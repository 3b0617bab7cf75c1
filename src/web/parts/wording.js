// The service writes for those who call its API. This says the same to somebody at the page.

import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { keyNoun, memberName, shortName } from "../lib/vocabulary.js";
import { dotted, messageOf } from "./layout.js";

/** @type {[RegExp, string][]} */
const API_TERMS = [
  [/^Not merged \([\w-]+\)\. /, ""],
  [/with \?id=FIELD/, "under “Column with the id”"],
  [/, or both with force/, ""],
];

const ACTORS = new Map([
  ["(operator)", "the operator"],
  ["(local)", "a user of the server"],
  ["(anonymous)", "a caller without a token"],
  ["(delta)", "a change in the store"],
  ["(schedule)", "the schedule"],
  ["(service)", "the service"],
]);

/**
 * With names for its IRIs, and links to the merges, reviews and jobs that it names.
 * @param {string} message
 * @param {Group} [group]
 */
export function inWords(message, group) {
  const text = API_TERMS.reduce((it, [term, instead]) => it.replace(term, instead), message);
  return text.split(/(<[a-z][\w+.-]*:[^<>\s]+>|\b(?:merge|review|job) \d+\b)/i).map((part, i) => {
    if (i % 2 === 0) return part;
    if (!part.startsWith("<"))
      return h("a", { href: `#/${part.toLowerCase().replace(" ", "s/")}` }, part);
    const iri = part.slice(1, -1);
    const name = group && memberName(group, iri);
    return h("span", { title: iri }, name ? `${name} (${shortName(iri)})` : shortName(iri));
  });
}

/** @param {unknown} error */
export const failureInWords = (error) => inWords(messageOf(error));

/**
 * Why a group is held, or has failed.
 * @param {Group} group
 */
export function explanation(group) {
  const own = new Map([
    ["approval", "Here a person approves every merge."],
    ["conflict", "What the merge wrote was changed afterwards, or merged again."],
    ["doubtful", "They may or may not be the same. A decision holds for every source shown here."],
    ["several-keys", `The records have more than one valid ${keyNoun()} between them.`],
    [
      "unchecked-key",
      "It fails its check, so it may be a typo or a stand-in that strangers share.",
    ],
  ]);
  return inWords(own.get(group.reason ?? "") ?? group.message ?? "", group);
}

/** @param {string} actor */
export const actorName = (actor) =>
  ACTORS.get(actor) ?? actor.replace(/^\(command line: (.*)\)$/, "$1, on the command line");

/**
 * Who did it, when and why, as far as that is known.
 * @param {Authored} deed
 * @param {string | null} [time]
 */
export const byline = ({ actor, note }, time) =>
  dotted(time && moment(time), actor && `by ${actorName(actor)}`, note && h("q", "", note));
