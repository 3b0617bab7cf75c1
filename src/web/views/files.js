import { call, post, withQuery } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted, fileSize } from "../lib/format.js";
import { noteValue } from "../lib/mask.js";
import { button, saveAs } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { dotted, heading, later, loading, notice } from "../parts/layout.js";
import { FILE_FORMS, readOptions } from "../parts/read_options.js";
import { tableOptions } from "../parts/table_options.js";
import { duplicatesIn, tableReport } from "../parts/table_report.js";

/** The groups that one upload brings. Paging past them takes another. */
const PREVIEW_GROUPS = 500;
/** A report with more is not kept in the tab, so its download takes another upload. */
const MOST_PAIRS = 200_000;
const PREVIEW_MEMBERS = ["columns", "groups", "group_count", "group_sizes", "doubtful_rows"];
/** What a result is called, after the file's own name. */
const RESULTS = new Map([
  ["flag", "flagged"],
  ["group", "grouped"],
  ["extract", "duplicates"],
  ["remove", "deduplicated"],
]);

/** @param {(file: File) => void} open */
function dropZone(open) {
  const take = (/** @type {FileList | null | undefined} */ files) => files?.[0] && open(files[0]);
  const input = h("input", { type: "file", class: "unseen", onchange: () => take(input.files) });
  // Choosing the same file again, after mending it, must count as a change.
  input.addEventListener("click", () => (input.value = ""));
  const zone = h(
    "label",
    "drop",
    input,
    icon("upload"),
    h("strong", "", "Drop a table here, or choose a file"),
    h("span", "muted", `${FILE_FORMS}; up to 2 GB`),
  );
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    zone.addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") take(event.dataTransfer?.files);
    });
  }
  return zone;
}

/**
 * @param {File} file
 * @param {ReturnType<typeof tableOptions>} options
 */
async function findDuplicates(file, { route, action }) {
  const stem = file.name.replace(/(\.\w{2,5})?(\.gz)?$/i, "");
  const pairs = action() === "report" ? MOST_PAIRS : PREVIEW_GROUPS;
  /** @type {TableReport} */
  const report = await post(route({ preview: PREVIEW_GROUPS, pairs }), file);
  /** @type {Set<number>} */
  const spared = new Set();
  const spare = () => [...spared].join(",");

  async function saveTable() {
    /** @type {{file?: string}} */
    const { file: link = "" } = spared.size
      ? await post(route({ spare: spare(), pairs: 0 }), file)
      : report;
    // The link names the service as it sees itself, which behind a proxy may not be reachable.
    const path = link.slice(link.indexOf("api/v0/"));
    const as = `${stem}-${RESULTS.get(action() ?? "")}`;
    h("a", { href: withQuery(path, { as }), download: "" }).click();
  }

  async function saveReport() {
    const isWhole = Math.max(duplicatesIn(report), report.doubtful?.count ?? 0) <= pairs;
    const members = Object.entries(report).filter(([name]) => !PREVIEW_MEMBERS.includes(name));
    const whole =
      isWhole && spared.size === 0
        ? Response.json(Object.fromEntries(members))
        : await call("POST", route({ spare: spare() }), file);
    await saveAs(whole, `${stem}-report.json`);
  }

  const look = /** @type {const} */ ({ kind: "primary", icon: "download" });
  const onward = { action: "report", pairs: 0, preview: PREVIEW_GROUPS };
  return tableReport(report, {
    spared,
    readOn: (after) => post(route({ ...onward, "preview-after": after }), file),
    download: report.file
      ? button("Download the table", saveTable, look)
      : button("Download the report", saveReport, look),
  });
}

/**
 * @param {File} file
 * @param {ReturnType<typeof readOptions>} how
 */
async function workbench(file, how) {
  /** @type {Reading & {columns: TableColumn[]}} */
  const { columns, ...reading } = await post(withQuery("api/v0/columns", how.query()), file);
  how.offerSheets(reading);
  if (columns.length === 0) throw new Error("It has no columns. Is it empty?");
  for (const { name, examples } of columns) examples.forEach((it) => noteValue(name, it));
  const options = tableOptions(columns, how.query());
  const result = h("div", "stack");

  async function find() {
    const found = findDuplicates(file, options);
    fill(
      result,
      later(found, loading("Looking for duplicates…"), (message) =>
        notice("bad", "No result", message),
      ),
    );
    await Promise.allSettled([found]);
    result.scrollIntoView({ block: "start" });
  }

  // A result must not outlive the options that gave it.
  const settings = h(
    "div",
    { class: "stack", onchange: () => fill(result) },
    options.element,
    h(
      "div",
      "action-bar",
      h("span", "muted", "Your own file stays as it is."),
      button("Find duplicates", find, { kind: "primary", icon: "search" }),
    ),
  );
  return [
    h(
      "div",
      "subheading",
      h("h2", "", file.name),
      h(
        "p",
        "muted",
        dotted(
          fileSize(file.size),
          counted(columns.length, "column"),
          reading.read && `read as ${reading.read}`,
        ),
      ),
    ),
    settings,
    result,
  ];
}

/** @param {File} file */
function openFile(file) {
  const how = readOptions();
  const bench = h("div", "stack");
  const read = () =>
    fill(
      bench,
      later(workbench(file, how), loading(`Reading ${file.name}…`), (message) =>
        notice("bad", `${file.name} could not be read`, message),
      ),
    );
  how.element.addEventListener("change", read);
  read();
  return [how.element, bench];
}

/** Outlasts the view, so that whoever leaves and comes back finds their work. */
const work = h("div", "stack");

/** @type {View} */
export async function filesView() {
  const zone = dropZone((file) => fill(work, openFile(file)));
  return [
    heading("Files", { about: "Flag, remove or report the duplicate rows of a table." }),
    zone,
    work,
  ];
}
