import { get, post, remove, withQuery } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { number, words } from "../lib/format.js";
import { refresh } from "../lib/navigation.js";
import { may } from "../lib/session.js";
import { button, linkButton } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { importProgress, mappingTable } from "../parts/imports.js";
import { startJob } from "../parts/job_actions.js";
import { badge, card, dotted, empty, heading, table } from "../parts/layout.js";
import { PAGE_SIZE, pager } from "../parts/pager.js";
import { poll, whenChanged } from "../parts/poll.js";
import { toast } from "../parts/toast.js";
import { viewTabs } from "../parts/view_tabs.js";
import { byline } from "../parts/wording.js";

const COUNTS = /** @type {const} */ (["added", "replaced", "unchanged", "moved"]);

/** @param {Import} done */
function importRow(done) {
  const { id, kind, system, actor, created, undone } = done;
  const takeBack = () =>
    ask({
      title: `Take ${kind} ${id} back?`,
      text: "What it added goes, with the decisions on it, and what it replaced or moved returns.",
      confirm: "Take back",
      danger: true,
      noted: true,
      run: (why) => startJob(`imports/${id}/undo`, why),
    });
  const counts = COUNTS.map((name) => Boolean(done[name]) && `${number(done[name] ?? 0)} ${name}`);
  return [
    [h("strong", "", `${words(kind)} ${id}`), h("small", "", system)],
    h("span", "muted", dotted(...counts)),
    h("span", "muted", byline({ actor }, created)),
    undone
      ? badge("Taken back")
      : may("clerk") && button("Take back", takeBack, { kind: "quiet", label: `Take back ${id}` }),
  ];
}

/** @param {RunningImport} running */
function runningRow(running) {
  async function cancel() {
    await remove(`running-imports/${encodeURIComponent(running.ticket)}`);
    toast("The import was cancelled, and has changed nothing.");
  }
  return [
    [h("strong", "", "Under way"), h("small", "", running.system)],
    importProgress(running),
    null,
    may("clerk") && button("Cancel", cancel, { kind: "quiet" }),
  ];
}

/**
 * @param {MappedColumn} mapped
 * @param {string} field
 */
function correctMapping({ system, column }, field) {
  ask({
    title: `Let ${column} go to ${field}?`,
    text: "The masters are grouped again with this. The sources stay as they were written.",
    confirm: "Change",
    async run() {
      await post("mapping", { system, column, field });
      toast("The mapping was changed.");
      refresh();
    },
  });
}

/** @type {View} */
export async function importsView({ query, signal }) {
  const before = query.get("before");
  const list = h("div", "card");
  const columns = h("div", "contents");
  const addressOf = (/** @type {string=} */ cursor) => withQuery("#/imports", { before: cursor });

  const drawList = whenChanged((/** @type {ImportPage} */ { imports, running, next }) => {
    const rows = [...running.map(runningRow), ...imports.map(importRow)];
    fill(
      list,
      rows.length
        ? table(["Import", "Sources", "When", "Action"], rows)
        : empty("upload", "No imports yet", "Each import is listed here, and can be taken back."),
      pager(addressOf, before, next && imports.at(-1)?.id),
    );
  });
  const drawColumns = whenChanged((/** @type {SingleView} */ { mapping, fields }) => {
    const mapped = mappingTable(mapping, fields, may("clerk") && correctMapping);
    fill(columns, mapping.length > 0 && card("Columns", null, mapped));
  });

  async function draw() {
    const paths = [withQuery("imports", { before, limit: PAGE_SIZE }), "single-view"];
    const [page, view] = await Promise.all(paths.map(get));
    drawList(page);
    drawColumns(view);
    return page.running.length ? 500 : 3000;
  }

  poll(signal, await draw(), draw);
  return [
    heading("Imports", {
      about: "Imports, corrections and regroupings, the latest first.",
      actions:
        may("clerk") && linkButton("Import", "#/imports/new", { kind: "primary", icon: "upload" }),
    }),
    viewTabs("#/imports"),
    list,
    columns,
  ];
}
