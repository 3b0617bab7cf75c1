// What a person can decide about a master.

import { get, post, remove, withQuery } from "../lib/api.js";
import { describeDoc } from "../lib/documents.js";
import { fill, h } from "../lib/dom.js";
import { counted, words } from "../lib/format.js";
import { go, refresh } from "../lib/navigation.js";
import { field, option, select } from "./controls.js";
import { ask } from "./dialog.js";
import { messageOf } from "./layout.js";
import { valueInput } from "./source_editor.js";
import { toast } from "./toast.js";

/** @param {Child} message */
function done(message) {
  toast(message);
  refresh();
}

/**
 * Offers the likeliest other masters, or those that a search finds.
 * @param {FullMaster} master
 * @param {SingleView} view
 */
export function mergeWithAnother(master, view) {
  const list = h("div", { class: "stack", role: "radiogroup", "aria-label": "Masters" });
  const search = h("input", { type: "search", autocomplete: "off", oninput: offer });

  /** @param {Master} other */
  function choice(other) {
    const { name, details } = describeDoc(other.master, view);
    return option(
      h("input", { type: "radio", name: "other", value: other._id }),
      name,
      [counted(other.sources.length, "source"), ...details.slice(0, 3)].join(" · "),
    );
  }

  async function offer() {
    const q = search.value;
    const asking = q.trim()
      ? get(withQuery("masters", { q, limit: 6 }))
      : post("lookup?limit=6", master.master);
    const found = await asking.then(
      (/** @type {{masters: Master[]}} */ page) =>
        page.masters.filter(({ _id }) => _id !== master._id).map(choice),
      (error) => [messageOf(error)],
    );
    if (q === search.value)
      fill(list, found.length ? found : h("p", "muted", "Search for the other master."));
  }

  offer();
  ask({
    title: "Merge with another master",
    text: "Its sources join this master and stay here through every regrouping, until you withdraw this.",
    fields: [field("Find a master", search), list],
    confirm: "Merge",
    async run() {
      const other = list.querySelector("input:checked")?.getAttribute("value");
      if (!other) throw new Error("Choose a master from the list first.");
      await post(`masters/${master._id}/merge`, { master: other });
      done("The masters were merged.");
    },
  });
}

/**
 * @param {FullMaster} master
 * @param {string[]} fields
 */
export function pinValue(master, fields) {
  const name = select(fields.map((text) => [text, words(text)]));
  const value = valueInput("");
  ask({
    title: "Pin a value",
    text: "The master keeps this value whatever its sources say. The sources do not change.",
    fields: [field("Field", name), field("Value", value)],
    confirm: "Pin",
    async run() {
      await post(`masters/${master._id}/pin`, { field: name.value, value: value.value || null });
      done("The value was pinned.");
    },
  });
}

/** @param {string} source */
export function takeOut(source) {
  ask({
    title: `Take source ${source} out?`,
    text: "It is kept apart from this master's other sources, until you withdraw this.",
    confirm: "Take out",
    async run() {
      const { _id } = await post(`sources/${encodeURIComponent(source)}/take-out`);
      done(["The source was taken out. ", h("a", { href: `#/masters/${_id}` }, "See its master")]);
    },
  });
}

/**
 * @param {string} source
 * @param {boolean} isLast Its master goes with it.
 */
export function deleteSource(source, isLast) {
  ask({
    title: `Delete source ${source}?`,
    text: "The record is removed from the single view. This cannot be undone.",
    confirm: "Delete",
    danger: true,
    async run() {
      await remove(`sources/${encodeURIComponent(source)}`);
      toast("The source was deleted.");
      go(isLast ? "#/masters" : location.hash);
    },
  });
}

/** @param {Decision} decision */
export function withdrawDecision({ id }) {
  ask({
    title: "Withdraw this decision?",
    text: "The matcher decides again, so sources or values may change.",
    confirm: "Withdraw",
    danger: true,
    run: () => remove(`decisions/${id}`).then(() => done("The decision was withdrawn.")),
  });
}
