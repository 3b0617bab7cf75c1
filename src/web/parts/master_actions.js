// What a person can decide about a master.

import { get, post, remove, withQuery } from "../lib/api.js";
import { describeDoc, flatten } from "../lib/documents.js";
import { fill, h } from "../lib/dom.js";
import { counted, words } from "../lib/format.js";
import { go, refresh } from "../lib/navigation.js";
import { field, option, select, valueInput } from "./controls.js";
import { ask } from "./dialog.js";
import { messageOf } from "./layout.js";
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
    noted: true,
    async run(why) {
      const other = list.querySelector("input:checked")?.getAttribute("value");
      if (!other) throw new Error("Choose a master from the list first.");
      await post(`masters/${master._id}/merge`, { master: other, ...why });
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
  const golden = flatten(master.master);
  const place = h("div", "contents");
  const blank = h("input", { type: "checkbox", onchange: () => (value.disabled = blank.checked) });
  let value = valueInput("");
  function offerCurrent() {
    value = valueInput(golden.get(name.value) ?? "");
    Object.assign(value, { required: true, disabled: blank.checked });
    fill(place, field("Value", value));
  }
  name.onchange = offerCurrent;
  offerCurrent();
  ask({
    title: "Pin a value",
    text: "The master keeps this value whatever its sources say. The sources do not change.",
    fields: [field("Field", name), place, option(blank, "Keep this field empty")],
    confirm: "Pin",
    noted: true,
    async run(why) {
      if (!blank.checked && !value.value.trim()) throw new Error("Enter the value first.");
      const pin = { field: name.value, value: blank.checked ? null : value.value };
      await post(`masters/${master._id}/pin`, { ...pin, ...why });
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
    noted: true,
    async run(why) {
      const { _id } = await post(`sources/${encodeURIComponent(source)}/take-out`, why);
      done(["The source was taken out. ", h("a", { href: `#/masters/${_id}` }, "See its master")]);
    },
  });
}

/**
 * @param {string} source
 * @param {boolean} isLast Its master goes with it.
 */
export function deleteSource(source, isLast) {
  const erase = h("input", { type: "checkbox" });
  ask({
    title: `Delete source ${source}?`,
    text: "The record is removed from the single view. This cannot be undone.",
    fields: option(erase, "Erase it for good", "Otherwise importing its file brings it back."),
    confirm: "Delete",
    danger: true,
    noted: true,
    async run(why) {
      await remove(
        withQuery(`sources/${encodeURIComponent(source)}`, { erase: erase.checked }),
        why,
      );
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
    noted: true,
    run: (why) => remove(`decisions/${id}`, why).then(() => done("The decision was withdrawn.")),
  });
}
