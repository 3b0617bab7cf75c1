import { call, get, withQuery } from "../lib/api.js";
import { describeDoc } from "../lib/documents.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { currentSearch, goSearching } from "../lib/navigation.js";
import { may } from "../lib/session.js";
import { button, linkButton, saveAs, searchBox } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { startJob } from "../parts/job_actions.js";
import { badge, dotted, empty, heading, notice, rowLink, table } from "../parts/layout.js";
import { PAGE_SIZE, pager } from "../parts/pager.js";
import { isNumber } from "../parts/registry_search.js";
import { addSource } from "../parts/source_editor.js";
import { viewTabs } from "../parts/view_tabs.js";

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
  const importButton = () =>
    may("clerk") && linkButton("Import", "#/imports/new", { icon: "upload" });
  const nothing = q
    ? empty("search", "Nobody matches", "Try fewer words, or their beginnings.")
    : empty("person", "No records yet", "Import a file, or add a source by hand.", importButton());
  const nextCursor = next && new URLSearchParams(next.split("?")[1]).get("after");
  return [
    heading("Single view", {
      about: `${counted(view.masters, "master")} from ${counted(view.sources, "source")}.`,
      actions: [
        view.sources > 0 && [
          may("clerk") && button("Regroup", regroup),
          button("Export for Excel", exportWorkbook, { icon: "download" }),
          button("Export as CSV", exportCsv),
          importButton(),
        ],
        may("clerk") &&
          button("Add a source", () => addSource(view), { kind: "primary", icon: "plus" }),
      ],
    }),
    viewTabs("#/masters"),
    view.model?.outdated &&
      notice(
        "warn",
        "An earlier version made these masters",
        "It may have joined different people. Regroup shows what would change before anything does.",
      ),
    view.model?.report?.warnings.map((warning) => notice("warn", warning)),
    view.sources > 0 &&
      searchBox("Search by name or any other value", isNumber(q) ? "" : q, (text) =>
        goSearching("#/masters", text),
      ),
    isNumber(q) && h("p", "muted", "These match the number that you searched for."),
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
