import { get, hasStatus } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { moment, number, words } from "../lib/format.js";
import { withNumbersNoted } from "../lib/groups.js";
import { currentSearch, goSearching } from "../lib/navigation.js";
import { inProfile, may } from "../lib/session.js";
import { keyLabel, reasonLabel } from "../lib/vocabulary.js";
import { button } from "../parts/controls.js";
import { entryTable } from "../parts/entry.js";
import { badge, card, empty, heading, messageOf, notice, rowLink, table } from "../parts/layout.js";
import { namedResource } from "../parts/person_records.js";
import { poll } from "../parts/poll.js";
import { registrySearch, searchedText } from "../parts/registry_search.js";

const PAUSE = 500;

/** Takes the IRI out of a link from elsewhere, such as OpenRefine's. */
export function followSearchLink() {
  const text = location.hash.match(/^#\/search\/(.+)/)?.[1];
  if (text) history.replaceState({ search: decodeURIComponent(text) }, "", "#/search");
}

/** @param {FoundPerson[]} persons */
function personsCard(persons) {
  const ticks = persons.map(({ name }) => h("input", { type: "checkbox", "aria-label": name }));
  const canMerge = persons.length > 1 && may("clerk");
  function merge() {
    const iris = persons.filter((_, i) => ticks[i].checked).map(({ iri }) => iri);
    if (iris.length < 2) throw new Error("Tick at least two records.");
    goSearching("#/merges/new", iris.join("\n"));
  }
  const rows = persons.map(({ iri, name, description, keys }, i) => {
    const title = h("span", "", h("strong", "", name), h("small", "", namedResource(iri)));
    const showHistory = () => goSearching("#/history", iri);
    return [
      canMerge ? h("label", "option", ticks[i], title) : title,
      h("span", "muted", description),
      keys.map((key) => h("div", "muted nowrap", withNumbersNoted({ key }).key)),
      button("History", showHistory, { kind: "quiet", label: `History of ${name}` }),
    ];
  });
  return card(
    "In the store",
    canMerge && button("Merge the ticked…", merge, { icon: "merge" }),
    table(["Name", "Details", keyLabel(), "Action"], rows),
  );
}

/** @param {Review[]} reviews */
function reviewsCard(reviews) {
  const rows = reviews.map(({ id, names = [], reason = "", created, state }) => [
    rowLink([...new Set(names)].join(" · ") || `Review ${id}`, `#/reviews/${id}`),
    h("span", "muted", reasonLabel(reason)),
    h("span", "muted nowrap", moment(created)),
    state === "held" ? badge("Waiting", "warn") : badge(words(state)),
  ]);
  return card("Reviews", null, table(["Records", "Reason", "Held", "State"], rows));
}

/** @param {Found["index"]} index */
function indexNotice({ state, done, total, error }) {
  if (state === "failed") return notice("bad", "The store could not be searched", error);
  const progress = total > 0 && `${number(done)} of ${number(total)} so far. `;
  return (
    state === "reading" &&
    notice("accent", "The store is still being read", [progress, "More may be found."])
  );
}

/** @param {Found} found */
function results({ key, message, persons, merges, reviews, more, index }) {
  const isEmpty = persons.length + merges.length + reviews.length === 0;
  const plan = key && button("See the plan", () => goSearching("#/lookup", key));
  return [
    message && notice("warn", message),
    indexNotice(index),
    plan && persons.length > 1 && notice("warn", "Several records share this", null, plan),
    isEmpty &&
      index.state === "ready" &&
      h("div", "card", empty("search", "Nothing matches", "Try fewer words, or their beginnings.")),
    persons.length > 0 && personsCard(persons),
    merges.length > 0 &&
      card(
        "Merges",
        null,
        entryTable(merges.map(withNumbersNoted), ({ id }) => `#/merges/${id}`, { timed: true }),
      ),
    reviews.length > 0 && reviewsCard(reviews),
    more && h("p", "muted", "These are the best. Add a word to narrow the search."),
  ];
}

/**
 * Records, merges and reviews by name, number or IRI.
 * @type {View}
 */
export async function searchView({ signal }) {
  const q = searchedText(currentSearch());
  const shown = h("div", "stack");
  async function draw() {
    try {
      /** @type {Found} */
      const found = await get(inProfile("search", { q }));
      fill(shown, results(found));
      return { reading: PAUSE, failed: 6 * PAUSE, ready: undefined }[found.index.state];
    } catch (error) {
      if (!hasStatus(error, 400)) throw error;
      fill(shown, notice("bad", "That cannot be searched for", messageOf(error)));
    }
  }
  if (q) poll(signal, await draw(), draw);
  return [
    heading("Search", {
      back: ["Overview", "#/"],
      about: q ? `Results for ${q}` : "Records, merges and reviews.",
      actions: registrySearch(() => false),
    }),
    shown,
  ];
}
