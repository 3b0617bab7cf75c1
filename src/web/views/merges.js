import { get, hasStatus, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { withNumbersNoted } from "../lib/groups.js";
import { currentSearch, goSearching } from "../lib/navigation.js";
import { inProfile, may } from "../lib/session.js";
import { button, linkButton } from "../parts/controls.js";
import { entryTable } from "../parts/entry.js";
import { dryRunButton } from "../parts/job_actions.js";
import { empty, heading, messageOf, notice } from "../parts/layout.js";
import { PAGE_SIZE, pager } from "../parts/pager.js";
import { isIri, isNumber, registrySearch, searchedText } from "../parts/registry_search.js";

/**
 * @param {string} search An IRI, a key or nothing.
 * @param {string | null} before
 */
async function mergesCard(search, before) {
  const filter = { [isIri(search) ? "iri" : "key"]: search };
  /** @type {{merges: Entry[], next: string | null}} */
  const { merges, next } = await get(
    inProfile("merges", { ...filter, before, limit: search ? 1000 : PAGE_SIZE }),
  );
  const nothing = search
    ? empty("search", "No merge matches", "Try the whole number, or a name.")
    : empty("merge", "No merges yet", "A dry run shows what a sweep would merge.", dryRunButton());
  const addressOf = (/** @type {string=} */ cursor) => withQuery("#/merges", { before: cursor });
  return h(
    "div",
    "card",
    merges.length
      ? entryTable(merges.map(withNumbersNoted), ({ id }) => `#/merges/${id}`, { timed: true })
      : nothing,
    !search && pager(addressOf, before, next && merges.at(-1)?.id),
  );
}

/** @type {View} */
export async function mergesView({ query }) {
  const search = searchedText(currentSearch());
  const list = await mergesCard(search, query.get("before")).catch((error) => {
    if (!hasStatus(error, 400)) throw error;
    return notice("bad", "That cannot be searched for", messageOf(error));
  });
  return [
    heading("Merges", {
      about: search
        ? [
            `Merges of ${search} `,
            button("Show all", () => goSearching("#/merges", ""), { kind: "quiet" }),
          ]
        : "Every merge, newest first. Open one to see or undo it.",
      actions: [
        registrySearch((text) => (isNumber(text) || isIri(text)) && "#/merges"),
        may("clerk") && linkButton("Merge by IRI", "#/merges/new"),
      ],
    }),
    list,
  ];
}
