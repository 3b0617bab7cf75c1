// What the list of imports shares with a new one.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { select } from "./controls.js";
import { badge, dotted, table } from "./layout.js";

const STAGES = new Map([
  ["waiting", "Waiting for its turn"],
  ["storing", "Storing the records"],
  ["grouping", "Grouping them"],
  ["committing", "Saving"],
]);

/** @param {RunningImport} [running] Nothing, until the service has read the file. */
export function importProgress(running) {
  const { done = 0, total = 0 } = running?.progress ?? {};
  const stage = running ? STAGES.get(running.stage) : "Reading the file";
  return h(
    "div",
    "progress",
    h("progress", { "aria-label": "Import", max: total || 1, value: total > 0 && done }),
    h("small", "", dotted(stage, total > 0 && `${number(done)} of ${number(total)}`)),
  );
}

/**
 * Which field of the masters each column goes to.
 * @param {MappedColumn[]} mapping
 * @param {string[]} fields
 * @param {((column: MappedColumn, field: string) => unknown) | false} correct
 */
export function mappingTable(mapping, fields, correct) {
  const rows = mapping.map((mapped) => {
    const { system, column, field, by } = mapped;
    const choice = select([...new Set([field, ...fields, column])].map((name) => [name, name]));
    choice.ariaLabel = `Field for ${column}${system && ` of ${system}`}`;
    choice.onchange = () => {
      const { value } = choice;
      // It shows the new field once the service has taken it.
      choice.value = field;
      if (correct) correct(mapped, value);
    };
    return [
      [h("strong", "", column), system && h("small", "", system)],
      correct ? h("span", "field", choice) : field,
      by === "name" ? badge("Same name") : badge(by === "person" ? "Chosen" : "Inferred", "accent"),
    ];
  });
  return table(["Column", "Goes to the field", "Why"], rows);
}
