// The dialog that adds a source to the single view, or edits one.

import { ApiError, call, get, hasStatus, post, withQuery } from "../lib/api.js";
import { isIdField, leavesOf } from "../lib/documents.js";
import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { go } from "../lib/navigation.js";
import { button, field, valueInput } from "./controls.js";
import { ask } from "./dialog.js";
import { toast } from "./toast.js";

const FIRST_FIELDS = ["first_name", "last_name", "birth_date", "email", "phone", "address"];

/**
 * An input for each of the record's values and each other known field.
 * @param {Doc} doc
 * @param {string[]} fields
 */
function editorFor(doc, fields) {
  const own = leavesOf(doc);
  const others = fields.filter((name) => !own.some((leaf) => leaf.name === name));
  const rows = [...own, ...others.map((name) => ({ name, path: [name], value: "" }))].map(
    (leaf) => {
      const input = valueInput(String(leaf.value ?? ""));
      return { ...leaf, input, before: input.value };
    },
  );
  const grid = h(
    "div",
    "field-grid",
    rows.map(({ name, input }) => field(words(name), input)),
  );

  /** @type {{name: HTMLInputElement, value: HTMLInputElement}[]} */
  const added = [];
  function addField() {
    const [name, value] = [h("input"), h("input")];
    added.push({ name, value });
    grid.append(h("div", "new-field", field("New field", name), field("Its value", value)));
    name.focus();
  }

  /** Values that were not touched keep their type and their place. */
  function edited() {
    const copy = structuredClone(doc);
    for (const { path, input } of rows.filter((row) => row.input.value !== row.before)) {
      const parent = path
        .slice(0, -1)
        .reduce((inner, key) => /** @type {Doc} */ (inner[key]), copy);
      parent[path[path.length - 1]] = input.value;
    }
    for (const { name, value } of added)
      if (name.value.trim()) copy[name.value.trim()] = value.value;
    return copy;
  }

  const more = button("Another field", addField, { kind: "quiet", icon: "plus" });
  return { rows, edited, element: [grid, h("div", "", more)] };
}

/** @param {string} master */
function showSaved(master) {
  toast("The source was saved.");
  go(`#/masters/${master}`);
}

/**
 * @param {string} id
 * @param {Doc} shown What the edit started from.
 * @param {Doc} edited
 */
async function correct(id, shown, edited) {
  const path = `sources/${encodeURIComponent(id)}`;
  const { source, version } = await get(path);
  if (JSON.stringify(source) !== JSON.stringify(shown))
    throw new ApiError(409, "Somebody has changed this source meanwhile. Cancel to see how.");
  const answer = await call("PUT", withQuery(path, { version }), edited);
  showSaved((await answer.json()).master);
}

/**
 * Posting replaces by id, so a new source must not take one that is in use.
 * @param {string} id
 */
async function requireUnused(id) {
  const taken = await get(`sources/${encodeURIComponent(id)}`).catch((error) => {
    if (!hasStatus(error, 404)) throw error;
  });
  if (taken)
    throw new Error(`There is a source ${id} already. Choose another id, or edit that one.`);
}

/** @param {SingleView} view */
export function addSource(view) {
  const id = view.fields.find((name) => isIdField(view, name)) ?? "id";
  const editor = editorFor({ [id]: "" }, view.fields.length ? view.fields : FIRST_FIELDS);
  const idInput = editor.rows[0].input;
  idInput.required = true;
  ask({
    title: "Add a source",
    text: "It joins the master that it matches, or starts a new one.",
    fields: editor.element,
    confirm: "Add",
    async run() {
      await requireUnused(idInput.value.trim());
      const { sources } = await post(withQuery("sources", { id }), editor.edited());
      showSaved(sources[0].master);
    },
  });
}

/**
 * @param {Doc} doc
 * @param {Membership} membership
 * @param {SingleView} view
 */
export function editSource(doc, { source }, view) {
  const editor = editorFor(
    doc,
    view.fields.filter((name) => !isIdField(view, name)),
  );
  const holdingId = editor.rows.filter(({ before }) => `:${source}`.endsWith(`:${before.trim()}`));
  const id = holdingId.find(({ name }) => isIdField(view, name)) ?? holdingId.at(0);
  const isRounded = (/** @type {unknown} */ value) =>
    Number.isInteger(value) && !Number.isSafeInteger(value);
  if (editor.rows.some(({ value }) => isRounded(value))) {
    throw new Error(
      "This source has a number that a browser would round. Edit it through the API.",
    );
  }
  if (id) id.input.disabled = true;
  ask({
    title: `Edit source ${source}`,
    text: "It is matched again, and may move to another master.",
    fields: editor.element,
    confirm: "Save",
    run: () => correct(source, doc, editor.edited()),
  });
}
