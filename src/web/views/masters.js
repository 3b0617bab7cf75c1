import { call, get, post, withQuery } from "../lib/api.js";
import { describeDoc } from "../lib/documents.js";
import { h } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { currentSearch, goSearching, refresh } from "../lib/navigation.js";
import { button, field, saveAs, searchBox } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { startJob } from "../parts/job_actions.js";
import { badge, dotted, empty, heading, rowLink, table } from "../parts/layout.js";
import { PAGE_SIZE, pager } from "../parts/pager.js";
import { addSource } from "../parts/source_editor.js";
import { toast } from "../parts/toast.js";

function importSources() {
  const file = h("input", { type: "file", required: true });
  const id = h("input", { placeholder: "id or _id" });
  ask({
    title: "Import sources",
    text: "A CSV, JSON or JSON Lines file. A record with a known id replaces the one that is stored.",
    fields: [field("File", file), field("Column with the id", id)],
    confirm: "Import",
    async run() {
      const { added, replaced } = await post(
        withQuery("sources", { id: id.value.trim() }),
        file.files?.[0],
      );
      toast(`${counted(added, "source")} added, ${number(replaced)} replaced.`);
      refresh();
    },
  });
}

const exportMasters = async () =>
  saveAs(await call("GET", "export/masters?format=csv"), "masters.csv");

function regroup() {
  ask({
    title: "Try a regrouping",
    text: "A dry run learns the model again and lists what would change. You can then run it for real.",
    confirm: "Start",
    run: () => startJob("sweep?dry-run"),
  });
}

/**
 * @param {Master[]} masters
 * @param {SingleView} view
 */
function masterTable(masters, view) {
  return table(
    ["Name", "Details", "Sources"],
    masters.map(({ _id, master, sources }) => {
      const { name, details } = describeDoc(master, view);
      return [
        rowLink(name, `#/masters/${_id}`),
        h("span", "muted", dotted(...details.slice(0, 4))),
        badge(counted(sources.length, "source"), sources.length > 1 ? "accent" : "plain"),
      ];
    }),
  );
}

/** @type {View} */
export async function mastersView({ query }) {
  const q = currentSearch();
  const after = query.get("after");
  /** @type {[SingleView, {masters: Master[], next: string | null}]} */
  const [view, { masters, next }] = await Promise.all([
    get("single-view"),
    get(withQuery("masters", { q, after, limit: PAGE_SIZE })),
  ]);
  const importButton = () => button("Import", importSources, { icon: "upload" });
  const nothing = q
    ? empty("search", "Nobody matches", "Use whole words. One typo in each is forgiven.")
    : empty("person", "No records yet", "Import a file, or add a source by hand.", importButton());
  const nextCursor = next && new URLSearchParams(next.split("?")[1]).get("after");
  return [
    heading("Single view", {
      about: `${counted(view.masters, "master")} from ${counted(view.sources, "source")}.`,
      actions: [
        view.sources > 0 && [
          button("Regroup", regroup),
          button("Export", exportMasters, { icon: "download" }),
          importButton(),
        ],
        button("Add a source", () => addSource(view), { kind: "primary", icon: "plus" }),
      ],
    }),
    view.sources > 0 &&
      searchBox("Search by name or any other value", q, (text) => goSearching("#/masters", text)),
    h(
      "div",
      "card",
      masters.length ? masterTable(masters, view) : nothing,
      q
        ? next && h("p", "card-note", `The best ${PAGE_SIZE}. Add a word to narrow the search.`)
        : pager((cursor) => withQuery("#/masters", { after: cursor }), after, nextCursor),
    ),
  ];
}
