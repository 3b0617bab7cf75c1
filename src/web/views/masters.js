import { call, get, post, withQuery } from "../lib/api.js";
import { describeDoc } from "../lib/documents.js";
import { h } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { currentSearch, goSearching, refresh } from "../lib/navigation.js";
import { button, field, saveAs, searchBox } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { startJob } from "../parts/job_actions.js";
import { badge, dotted, empty, heading, notice, rowLink, table } from "../parts/layout.js";
import { PAGE_SIZE, pager } from "../parts/pager.js";
import { FILE_FORMS, readOptions } from "../parts/read_options.js";
import { addSource } from "../parts/source_editor.js";
import { toast } from "../parts/toast.js";

function importSources() {
  const file = h("input", { type: "file", required: true, onchange: offerSheets });
  const id = h("input", { placeholder: "id or _id" });
  const how = readOptions();
  async function offerSheets() {
    how.offerSheets({});
    const chosen = file.files?.[0];
    if (!chosen || !/\.xls[xm]$/i.test(chosen.name)) return;
    // A first sheet that is no table must not hide the others. The import names any other fault.
    how.offerSheets(await post("api/v0/columns?header=none", chosen).catch(() => ({})));
  }
  ask({
    title: "Import sources",
    text: `${FILE_FORMS}. A record with a known id replaces the one that is stored.`,
    fields: [field("File", file), field("Column with the id", id), how.element],
    confirm: "Import",
    async run() {
      const {
        added,
        replaced,
        read,
        warnings = [],
      } = await post(
        withQuery("sources", { id: id.value.trim(), ...how.query() }),
        file.files?.[0],
      );
      const counts = `${counted(added, "source")} added, ${number(replaced)} replaced`;
      const notes = [read ? `${counts}, from ${read}` : counts, ...warnings];
      toast(`${notes.join(". ")}.`, warnings.length ? "bad" : "good");
      refresh();
    },
  });
}

const exportWorkbook = async () =>
  saveAs(await call("GET", "export/masters?format=xlsx"), "masters.xlsx");

/** Without the byte order mark, Excel garbles accents. */
async function exportCsv() {
  const text = await (await call("GET", "export/masters?format=csv")).blob();
  await saveAs(new Response(new Blob(["\uFEFF", text])), "masters.csv");
}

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
          button("Export for Excel", exportWorkbook, { icon: "download" }),
          button("Export as CSV", exportCsv),
          importButton(),
        ],
        button("Add a source", () => addSource(view), { kind: "primary", icon: "plus" }),
      ],
    }),
    view.model?.outdated &&
      notice(
        "warn",
        "An earlier version made these masters",
        "It may have joined different people. Regroup shows what would change before anything does.",
      ),
    view.model?.report?.warnings.map((warning) => notice("warn", warning)),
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
