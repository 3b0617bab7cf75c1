import { get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted, number, words } from "../lib/format.js";
import { go } from "../lib/navigation.js";
import { button, field, form, option, submitButton } from "../parts/controls.js";
import { runImport } from "../parts/import_run.js";
import { mappingTable } from "../parts/imports.js";
import { badge, card, heading, notice, stat, stats, table } from "../parts/layout.js";
import { PAGE_SIZE } from "../parts/pager.js";
import { FILE_FORMS, readOptions } from "../parts/read_options.js";
import { toast } from "../parts/toast.js";
import { failureInWords } from "../parts/wording.js";

/**
 * The records that touch what is there, the doubtful ones first.
 * @param {Receipt} receipt
 */
function touchingCard({ sources }) {
  const touching = sources
    .filter(({ master, change, doubtful }) => doubtful || (master && change !== "unchanged"))
    .toSorted((a, b) => Number(b.doubtful) - Number(a.doubtful));
  const rows = touching
    .slice(0, PAGE_SIZE)
    .map(({ _id, master, change = "", doubtful }) => [
      _id,
      master ? h("a", { href: `#/masters/${master}` }, `Master ${master}`) : "A new master",
      doubtful ? badge("Doubtful", "warn") : badge(words(change)),
    ]);
  return (
    rows.length > 0 &&
    card(
      "Records that join, change or are doubtful",
      touching.length > rows.length && h("span", "muted", `The first ${rows.length}`),
      table(["Source", "Goes to", "Change"], rows),
    )
  );
}

/**
 * @param {Receipt} receipt
 * @param {Child} mapping
 */
function previewOf(receipt, mapping) {
  const { added, replaced, unchanged, joined, new_masters, doubtful, read, warnings } = receipt;
  return [
    notice("plain", "Nothing has changed yet", `This is what importing ${read ?? "it"} would do.`),
    warnings?.map((warning) => notice("warn", warning)),
    stats(
      stat("New sources", number(added)),
      stat("Changed", number(replaced), `${number(unchanged)} unchanged`),
      stat("Masters joined", number(joined), counted(new_masters, "new master")),
      stat("Doubtful", number(doubtful), "These wait for review"),
    ),
    card("Columns", h("span", "muted", "Correct any that is wrong"), mapping),
    touchingCard(receipt),
  ];
}

/**
 * @param {Receipt} receipt
 * @param {boolean} isUnwanted
 */
function announce({ added, replaced, read, warnings = [] }, isUnwanted) {
  const counts = `${counted(added, "source")} added, ${number(replaced)} replaced`;
  const notes = [read ? `${counts}, from ${read}` : counts, ...warnings];
  if (isUnwanted) notes.unshift("It was too late to cancel, but you can take the import back");
  toast(`${notes.join(". ")}.`, notes.length > 1 ? "bad" : "good");
}

/** @param {SingleView} view */
function importFields(view) {
  const file = h("input", { type: "file", required: true, onchange: offerSheets });
  const system = h("input", { list: "systems", placeholder: "Such as crm", autocomplete: "off" });
  const id = h("input", { placeholder: "id, _id or none" });
  const overwrite = h("input", { type: "checkbox" });
  const how = readOptions();
  async function offerSheets() {
    how.offerSheets({});
    const chosen = file.files?.[0];
    if (!chosen || !/\.xls[xm]$/i.test(chosen.name)) return;
    // A first sheet that is no table must not hide the others. The import names any other fault.
    how.offerSheets(await post("api/v0/columns?header=none", chosen).catch(() => ({})));
  }
  const systems = [...new Set(view.mapping.map((it) => it.system))].filter(Boolean);
  return {
    file,
    query: () => ({
      system: system.value.trim(),
      id: id.value.trim(),
      overwrite: overwrite.checked,
      ...how.query(),
    }),
    element: [
      field("File", file),
      h(
        "div",
        "field-grid",
        field("System it comes from", system),
        field("Column with the id", id),
      ),
      h(
        "datalist",
        { id: "systems" },
        systems.map((value) => h("option", { value })),
      ),
      option(overwrite, "Overwrite", "Also corrections, and records that look like someone else."),
      how.element,
    ],
  };
}

/**
 * A new import: its preview, its mapping and its progress.
 * @type {View}
 */
export async function importView({ signal }) {
  /** @type {SingleView} */
  const view = await get("single-view");
  const { file, query, element } = importFields(view);
  const result = h("div", "stack");
  /** @type {Map<string, string>} */
  const corrections = new Map();

  /** @type {(mapped: MappedColumn, field: string) => void} */
  function correct({ column }, name) {
    corrections.set(column, name);
    send(true);
  }

  /** @param {boolean} isDry */
  async function send(isDry) {
    const chosen = file.files?.[0];
    if (!chosen) return file.reportValidity();
    const mapping = corrections.size > 0 && JSON.stringify(Object.fromEntries(corrections));
    fields.disabled = true;
    try {
      const asked = { ...query(), mapping, "dry-run": isDry };
      const { receipt, isUnwanted } = await runImport(chosen, asked, result);
      if (!receipt) return fill(result, notice("plain", "Cancelled", "Nothing has changed."));
      if (isDry)
        return fill(
          result,
          previewOf(receipt, mappingTable(receipt.mapping, view.fields, correct)),
        );
      announce(receipt, isUnwanted);
      if (!signal.aborted) go(isUnwanted ? "#/imports" : "#/masters");
    } catch (error) {
      const anew = corrections.size > 0 && button("Drop my corrections", startOver);
      fill(result, notice("bad", "This cannot be imported", failureInWords(error), anew));
      if (signal.aborted) toast(["The import failed. ", failureInWords(error)], "bad");
    } finally {
      fields.disabled = false;
      result.firstElementChild?.scrollIntoView({ block: "center" });
    }
  }

  function startOver() {
    corrections.clear();
    fill(result);
  }

  const fields = h(
    "fieldset",
    // A preview must not outlive the options that gave it.
    { class: "stack", oninput: startOver },
    element,
    h(
      "div",
      "actions",
      submitButton("Preview", { kind: "primary" }),
      button("Import", () => send(false), { icon: "upload" }),
    ),
  );
  return [
    heading("Import sources", {
      back: ["Imports", "#/imports"],
      about: `${FILE_FORMS}. A record replaces the one with its id from the same system.`,
    }),
    form("card padded", () => send(true), fields),
    result,
  ];
}
