// A plan or a past merge: in a list, and in full.

import { h } from "../lib/dom.js";
import { counted, moment, number, words } from "../lib/format.js";
import { graphLabel } from "../lib/graph_names.js";
import {
  fieldLabel,
  groupName,
  inReadingOrder,
  keyLabel,
  reasonLabel,
  shortQuad,
  termText,
} from "../lib/vocabulary.js";
import { fateLegend, value } from "./comparison.js";
import { linkButton } from "./controls.js";
import { planGraphsCard } from "./graphs.js";
import { badge, card, dotted, notice, rowLink, scroller, table } from "./layout.js";
import {
  droppedValues,
  namedField,
  namedGraph,
  namedResource,
  personComparison,
} from "./person_records.js";
import { explanation } from "./wording.js";

const MOST_LINES = 500;

/** @type {Record<string, [string, import("./layout.js").Tone]>} */
const STATES = {
  planned: ["Planned", "accent"],
  held: ["Held", "warn"],
  rejected: ["Kept apart", "plain"],
  failed: ["Failed", "bad"],
  done: ["Done", "good"],
  incomplete: ["Incomplete", "warn"],
};

/** @param {Entry} entry */
export function entryBadge({ kind, state }) {
  if (kind === "merge" && state === "done") return badge("Merged", "good");
  return badge(...(STATES[state] ?? [words(state), "plain"]));
}

/** @param {Entry} entry */
export function entryTitle(entry) {
  if (entry.kind === "undo") return `Undo of merge ${entry.undoes}`;
  return entry.kind.startsWith("late") ? `Late links: ${groupName(entry)}` : groupName(entry);
}

/** @param {Entry} entry */
function entrySummary(entry) {
  if (!entry.master && entry.reason) return reasonLabel(entry.reason);
  const contested = entry.fields
    .filter((contest) => droppedValues(contest).length + contest.kept.length > 0)
    .map((contest) => fieldLabel(contest.field, contest.beaten.map(termText)).toLowerCase())
    .filter((label) => label !== "uuid" && label !== "modified");
  return dotted(
    counted(entry.members.length, "record"),
    contested.length > 0 && `differ in ${contested.join(", ")}`,
  );
}

/**
 * @param {Entry[]} entries
 * @param {(entry: Entry) => string} addressOf
 * @param {{timed?: boolean}} options
 */
export function entryTable(entries, addressOf, { timed } = {}) {
  const columns = ["Name", keyLabel(), "Summary", ...(timed ? ["When"] : []), "State"];
  return table(
    columns,
    entries.map((entry) => [
      rowLink(entryTitle(entry), addressOf(entry)),
      h("span", "muted nowrap", entry.key),
      h("span", "muted", entrySummary(entry)),
      ...(timed ? [h("span", "muted nowrap", entry.time && moment(entry.time))] : []),
      entryBadge(entry),
    ]),
  );
}

/** @param {Entry} entry */
function remarks(entry) {
  if (entry.expired) {
    return notice(
      "plain",
      "Past the retention period",
      "Its values are erased, and it cannot be undone.",
    );
  }
  if (!entry.message) return null;
  const next = entry.undoes
    ? linkButton("Open the merge", `#/merges/${entry.undoes}`)
    : entry.review && linkButton("Open the review", `#/reviews/${entry.review}`);
  const tone = entry.state === "failed" ? "bad" : "warn";
  return notice(tone, reasonLabel(entry.reason ?? entry.state), explanation(entry), next);
}

/** @param {unknown[]} items */
const cutNote = (items) =>
  items.length > MOST_LINES &&
  h(
    "p",
    "card-note",
    `The first ${MOST_LINES} of ${number(items.length)}; the API lists them all.`,
  );

/** @param {Entry} entry */
function droppedCard(entry) {
  const order = inReadingOrder(entry.fields.map(({ field }) => field));
  const contests = entry.fields.toSorted((a, b) => order.indexOf(a.field) - order.indexOf(b.field));
  const rows = contests.flatMap((contest) =>
    [...Map.groupBy(droppedValues(contest), termText)].map(([text, terms]) => [
      namedField(contest.field, [text]),
      value(text, "dropped"),
      h("span", "muted", [...new Set(terms.map(({ graph }) => graphLabel(graph)))].join(", ")),
    ]),
  );
  return card(
    "Dropped values",
    badge(number(rows.length)),
    rows.length
      ? table(["Field", "Value", "Graph"], rows.slice(0, MOST_LINES))
      : h("p", "card-note", "None."),
    cutNote(rows),
  );
}

/** @param {Entry} entry */
function keptCard({ fields }) {
  const rows = fields.flatMap(({ field, kept }) =>
    kept.map((term) => [
      namedField(field, [termText(term)]),
      value(termText(term)),
      namedGraph(term.graph),
    ]),
  );
  return (
    rows.length > 0 &&
    card(
      "Values that stay in some graph",
      badge(number(rows.length)),
      table(["Field", "Value", "Stays in"], rows.slice(0, MOST_LINES)),
      cutNote(rows),
    )
  );
}

/**
 * What a merge does to values, beyond choosing among them.
 * @param {Entry} entry
 */
export const sideEffects = (entry) => [keptCard(entry), gatheredCard(entry)];

/** @param {Entry} entry */
function gatheredCard({ gathered = [] }) {
  const rows = gathered.map(({ resource, field, values }) => [
    namedField(field),
    [...new Map(values.map((term) => [term.value, termText(term)])).values()]
      .slice(0, MOST_LINES)
      .map((text) => h("div", "", value(text))),
    h("span", "muted", namedResource(resource)),
  ]);
  return (
    rows.length > 0 &&
    card(
      "Values that carry over",
      badge(number(rows.length)),
      table(["Property", "All its values afterwards", "Of"], rows),
    )
  );
}

/** @param {Entry} entry */
function linksCard({ links = [] }) {
  const rows = links
    .slice(0, MOST_LINES)
    .map((link) => [
      [namedResource(link.subject), h("small", "", namedField(link.predicate))],
      namedResource(link.from),
      h("span", "muted", namedGraph(link.graph)),
    ]);
  return card(
    "Links that move to the master",
    badge(number(links.length)),
    rows.length
      ? table(["Link", "Pointed at", "Graph"], rows)
      : h("p", "card-note", "None: nothing points at a retired record."),
    cutNote(links),
  );
}

/** @param {Entry} entry */
function statementsCard({ add = [], remove = [], moves = [] }) {
  const added = [...add, ...moves.map((move) => move.to)];
  if (added.length + remove.length === 0) return null;
  const lines = (/** @type {string[]} */ quads, /** @type {"ins" | "del"} */ tag) => [
    quads
      .slice(0, MOST_LINES)
      .map((quad) => h(tag, "", h("span", "short", shortQuad(quad)), h("span", "iri", quad))),
    cutNote(quads),
  ];
  return h(
    "details",
    "card",
    h(
      "summary",
      "card-head",
      h("h2", "", "Exact change"),
      h(
        "span",
        "muted",
        `${counted(added.length, "statement")} added, ${number(remove.length)} removed`,
      ),
    ),
    scroller("Statements", h("div", "statements", lines(added, "ins"), lines(remove, "del"))),
  );
}

/** @param {Entry} entry */
export function entryDetails(entry) {
  const merges = entry.master !== null && !entry.expired;
  return [
    remarks(entry),
    Boolean(entry.records?.length) &&
      card(
        "Records",
        merges && fateLegend(),
        scroller("Records side by side", personComparison(entry, { plan: entry })),
      ),
    merges && h("div", "halves", droppedCard(entry), linksCard(entry)),
    sideEffects(entry),
    planGraphsCard(entry),
    statementsCard(entry),
  ];
}

/** @param {Entry} entry */
export function entryFacts(entry) {
  return dotted(entry.key && `${keyLabel()} ${entry.key}`, counted(entry.members.length, "record"));
}
