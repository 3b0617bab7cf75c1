// The form that says how to read a file, where the service cannot tell.

import { fill, h } from "../lib/dom.js";
import { field, select } from "./controls.js";

/** @type {[value: string, text: string][]} */
const ENCODINGS = [
  ["", "Unicode or Western"],
  ["windows-1250", "Central European (Windows-1250)"],
  ["windows-1251", "Cyrillic (Windows-1251)"],
  ["windows-1252", "Western (Windows-1252)"],
  ["windows-1253", "Greek (Windows-1253)"],
  ["windows-1254", "Turkish (Windows-1254)"],
  ["windows-1257", "Baltic (Windows-1257)"],
  ["macintosh", "Western (Mac)"],
  ["utf-8", "UTF-8"],
];

export const FILE_FORMS = "Excel (.xlsx), CSV, TSV, JSON or JSON Lines, also in gzip or zip";

export function readOptions() {
  const sheets = h("div", "contents");
  const encoding = select(ENCODINGS);
  const header = h("input", { placeholder: "A number, or none" });
  const footer = h("input", { type: "number", min: 0 });
  const part = h("input", {});
  const more = h(
    "details",
    "",
    h("summary", "", "How to read it"),
    h(
      "div",
      "field-grid",
      field("Encoding", encoding),
      field("Table in a zip archive", part),
      field("Line of the header", header),
      field("Closing lines to leave", footer),
    ),
  );
  return {
    element: h("div", "stack", sheets, more),
    query: () => ({
      sheet: sheets.querySelector("select")?.value ?? part.value.trim(),
      encoding: encoding.value,
      header: header.value.trim(),
      footer: footer.value,
    }),
    /** @param {Reading} reading */
    offerSheets({ sheets: names = [], sheet = "" }) {
      if (sheets.querySelector("select") && names.length > 1) return;
      const choice = select(names.map((name) => [name, name]));
      choice.value = sheet;
      fill(sheets, names.length > 1 && field("Sheet", choice));
    },
  };
}
