import { call, get, hasStatus } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { moment, words } from "../lib/format.js";
import { withNumbersNoted } from "../lib/groups.js";
import { currentFilters, currentSearch, goSearching } from "../lib/navigation.js";
import { inProfile } from "../lib/session.js";
import { shortName } from "../lib/vocabulary.js";
import {
  button,
  field,
  form,
  saveAs,
  select,
  submitButton,
  valueInput,
} from "../parts/controls.js";
import { dotted, empty, heading, messageOf, notice, table } from "../parts/layout.js";
import { PAGE_SIZE } from "../parts/pager.js";
import { isIri, searchedText } from "../parts/registry_search.js";
import { actorName } from "../parts/wording.js";

const MOST_MEMBERS = 4;

const ACTIONS = new Map([
  ["merge", "Merged"],
  ["undo", "Undid a merge"],
  ["accept", "Accepted a review"],
  ["reject", "Rejected a review"],
  ["withdraw", "Withdrew a decision"],
  ["late-links", "Moved late links"],
  ["late-node", "Moved late links to a node"],
  ["reverted", "Found a merge gone"],
  ["import", "Imported"],
  ["correction", "Corrected a source"],
  ["map", "Mapped a column"],
  ["undo-import", "Took an import back"],
  ["take-out", "Took a source out"],
  ["pin", "Pinned a value"],
  ["regroup", "Regrouped"],
  ["erase", "Erased"],
]);

/** @param {HistoryEvent} event */
function detailOf({ detail }) {
  const { import: id, system, column, field: name } = detail;
  return dotted(
    id && `import ${id}`,
    system,
    column ? `${column} to ${name}` : name && words(name),
  );
}

/** @param {HistoryEvent} event */
function eventRow(event) {
  const { action, actor, note, time, key, members, erased } = withNumbersNoted(event);
  const links = /** @type {const} */ (["merge", "review", "job"]).map(
    (kind) =>
      event[kind] && h("a", { href: `#/${kind}s/${event[kind]}` }, `${kind} ${event[kind]}`),
  );
  const names = members.slice(0, MOST_MEMBERS).map((it) => (isIri(it) ? shortName(it) : it));
  const about = names.join(", ") + (members.length > MOST_MEMBERS ? ", …" : "");
  return [
    [h("strong", "", ACTIONS.get(action) ?? words(action)), h("small", "", dotted(...links))],
    h(
      "span",
      "muted",
      erased ? "Erased since" : dotted(about, key && h("span", "nowrap", key), detailOf(event)),
    ),
    [actor ? actorName(actor) : "Not recorded", note && h("small", "", h("q", "", note))],
    h("span", "muted nowrap", moment(time)),
  ];
}

/**
 * The start of a day where the user is, or of the day after.
 * @param {string | undefined} date
 * @param {number} later In days.
 */
function startOf(date, later) {
  if (!date) return null;
  const start = new Date(`${date}T00:00`);
  start.setDate(start.getDate() + later);
  return start.toISOString();
}

/**
 * @param {string} path
 * @param {Record<string, string | number | undefined>} more
 */
function routeOf(path, more) {
  const person = searchedText(currentSearch());
  const { since, until, ...filters } = currentFilters();
  const query = { ...filters, since: startOf(since, 0), until: startOf(until, 1), ...more };
  return inProfile(path, { ...query, [isIri(person) ? "iri" : "key"]: person });
}

function filterForm() {
  const person = valueInput(searchedText(currentSearch()));
  const inputs = {
    source: h("input"),
    actor: h("input"),
    action: select([["", "Anything"], ...ACTIONS]),
    since: h("input", { type: "date" }),
    until: h("input", { type: "date" }),
  };
  const named = Object.entries(inputs);
  for (const [name, input] of named) input.value = currentFilters()[name] ?? "";
  function search() {
    const filters = named.map(([name, input]) => [name, input.value.trim()]);
    goSearching("#/history", person.value.trim(), Object.fromEntries(filters));
  }
  return form(
    "card padded filters",
    search,
    field("Number or IRI", person),
    field("Source's id", inputs.source),
    field("Who", inputs.actor),
    field("What", inputs.action),
    field("From", inputs.since),
    field("Up to and including", inputs.until),
    submitButton("Filter", { icon: "search" }),
  );
}

/** @type {View} */
export async function historyView() {
  const list = h("div", "card");
  /** @type {HistoryEvent[]} */
  const events = [];
  async function readMore() {
    const page = await get(routeOf("history", { before: events.at(-1)?.id, limit: PAGE_SIZE }));
    events.push(...page.events);
    fill(
      list,
      events.length
        ? table(["What", "About", "Who and why", "When"], events.map(eventRow))
        : empty("history", "Nothing to show", "Merges, decisions and imports appear here."),
      page.next && h("div", "pager", button("Show earlier", readMore, { key: "J" })),
    );
  }
  const refusal = await readMore().catch((error) => {
    if (!hasStatus(error, 400)) throw error;
    return notice("bad", "That cannot be searched for", messageOf(error));
  });
  const download = async () =>
    saveAs(await call("GET", routeOf("export/history", { format: "csv" })), "history.csv");
  return [
    heading("History", {
      about: "Who did what, when and why. The latest comes first.",
      actions: events.length > 0 && button("Export as CSV", download, { icon: "download" }),
    }),
    filterForm(),
    refusal ?? list,
  ];
}
