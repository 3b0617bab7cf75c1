// The preview of a named merge, with the button that carries it out.

import { post, withQuery } from "../lib/api.js";
import { go } from "../lib/navigation.js";
import { withNumbersNoted } from "../lib/vocabulary.js";
import { button } from "./controls.js";
import { ask } from "./dialog.js";
import { entryDetails } from "./entry.js";
import { messageOf, notice } from "./layout.js";

/**
 * @param {NamedMerge} named
 * @param {Entry | false} doubt
 */
function askMerge(named, doubt) {
  ask({
    title: doubt ? "Merge them anyway?" : "Make this change?",
    text: `${doubt ? doubt.message : "The store is read again first."} It can be undone.`,
    confirm: "Merge",
    danger: Boolean(doubt),
    run: async () => {
      const { id } = await post(withQuery("merges", { confirm: Boolean(doubt) }), named);
      go(id ? `#/merges/${id}` : "#/merges");
    },
  });
}

/** @param {NamedMerge} named */
export async function previewOf(named) {
  try {
    const first = await post("merges?dry-run", named);
    const doubt = first.state === "held" && first;
    const plan = doubt ? await post("merges?dry-run&confirm", named) : first;
    if (!plan.members) return notice("plain", "Nothing to merge", "This has been done already.");
    const merge = button(doubt ? "Merge anyway" : "Merge now", () => askMerge(named, doubt), {
      kind: doubt ? "danger" : "primary",
      icon: "merge",
    });
    return [
      doubt
        ? notice("warn", "They may not be the same", doubt.message, merge)
        : notice("plain", "Nothing has changed yet", "This is what the merge would do.", merge),
      entryDetails(withNumbersNoted(plan)),
    ];
  } catch (error) {
    return notice("bad", "These cannot be merged", messageOf(error));
  }
}
