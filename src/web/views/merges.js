import { get, hasStatus, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { currentSearch, goSearching } from "../lib/navigation.js";
import { withNumbersNoted } from "../lib/vocabulary.js";
import { button, linkButton, searchBox } from "../parts/controls.js";
import { entryTable } from "../parts/entry.js";
import { dryRunButton } from "../parts/job_actions.js";
import { empty, heading } from "../parts/layout.js";
import { PAGE_SIZE, pager } from "../parts/pager.js";

/**
 * @param {string} search An IRI, a number or nothing.
 * @param {string | null} before
 * @returns {Promise<{merges: Entry[], next: string | null}>}
 */
async function findMerges(search, before) {
  const filter = { [search.includes(":") ? "iri" : "key"]: search };
  try {
    return await get(withQuery("merges", { ...filter, before, limit: search ? 1000 : PAGE_SIZE }));
  } catch (error) {
    // Text that is no number matches nothing.
    if (search && hasStatus(error, 400)) return { merges: [], next: null };
    throw error;
  }
}

/** @type {View} */
export async function mergesView({ query }) {
  const search = currentSearch();
  const before = query.get("before");
  const { merges, next } = await findMerges(search, before);
  const nothing = search
    ? empty("search", "No merge matches", "Search by a whole national number or a person's IRI.")
    : empty("merge", "No merges yet", "A dry run shows what a sweep would merge.", dryRunButton());
  return [
    heading("Merges", {
      about: search
        ? [
            `Merges of ${search} `,
            button("Show all", () => goSearching("#/merges", ""), { kind: "quiet" }),
          ]
        : "Every merge, newest first. Open one to see or undo it.",
      actions: [
        searchBox("National number or IRI", "", (text) => goSearching("#/merges", text)),
        linkButton("Merge by IRI", "#/merges/new"),
      ],
    }),
    h(
      "div",
      "card",
      merges.length
        ? entryTable(merges.map(withNumbersNoted), ({ id }) => `#/merges/${id}`, { timed: true })
        : nothing,
      !search &&
        pager(
          (cursor) => withQuery("#/merges", { before: cursor }),
          before,
          next && merges.at(-1)?.id,
        ),
    ),
  ];
}
