// The preview of a named merge, with the button that carries it out.

import { post } from "../lib/api.js";
import { opened } from "../lib/groups.js";
import { go } from "../lib/navigation.js";
import { button } from "./controls.js";
import { ask } from "./dialog.js";
import { entryDetails } from "./entry.js";
import { notice } from "./layout.js";
import { explanation, failureInWords } from "./wording.js";

/**
 * @param {NamedMerge} named
 * @param {Entry | false} doubt
 */
function askMerge(named, doubt) {
  ask({
    title: doubt ? "Merge them anyway?" : "Make this change?",
    text: "The store is read again first. It can be undone.",
    fields: doubt && notice("warn", explanation(doubt)),
    noted: true,
    confirm: "Merge",
    danger: Boolean(doubt),
    run: async (why) => {
      const { id } = await post(doubt ? "merges?confirm" : "merges", { ...named, ...why });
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
    await opened(plan);
    const merge = button(doubt ? "Merge anyway" : "Merge now", () => askMerge(named, doubt), {
      kind: doubt ? "danger" : "primary",
      icon: "merge",
    });
    return [
      doubt
        ? notice("warn", "They may not be the same", explanation(doubt), merge)
        : notice("plain", "Nothing has changed yet", "This is what the merge would do.", merge),
      entryDetails(plan),
    ];
  } catch (error) {
    return notice("bad", "These cannot be merged", failureInWords(error));
  }
}
