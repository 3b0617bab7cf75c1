// Undoing one merge, also when the store has changed since.

import { hasStatus, post, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { refresh } from "../lib/navigation.js";
import { may } from "../lib/session.js";
import { statementText } from "../lib/vocabulary.js";
import { button } from "./controls.js";
import { ask } from "./dialog.js";
import { toast } from "./toast.js";

const MOST_STATEMENTS = 8;

/**
 * @param {string} title
 * @param {string[]} quads
 */
function statementList(title, quads) {
  const items = quads.slice(0, MOST_STATEMENTS).map((quad) => h("li", "", statementText(quad)));
  const unshown = quads.length - items.length;
  return (
    items.length > 0 &&
    h(
      "div",
      "",
      h("strong", "", title),
      h("ul", "bullets", items, unshown > 0 && h("li", "", `and ${number(unshown)} more`)),
    )
  );
}

/**
 * Tries `undo`. If later edits are in its way, asks whether to undo the rest.
 * @param {string[]} merges Those that it takes back.
 * @param {(force: boolean) => Promise<unknown>} undo
 */
export async function undoAroundEdits(merges, undo) {
  try {
    await undo(false);
  } catch (error) {
    if (!hasStatus(error, 409)) throw error;
    /** @type {Entry[]} */
    const plans = await Promise.all(merges.map((id) => post(`merges/${id}/undo?force&dry-run`)));
    const all = (/** @type {"stays" | "not_restored"} */ name) =>
      plans.flatMap((it) => it[name] ?? []);
    ask({
      title: "The records were changed after this merge",
      text:
        "Nothing has been undone yet. You can keep the later changes, and restore the rest. " +
        "Links that were moved to the master since then move back.",
      fields: [
        statementList("These later changes stay", all("stays")),
        statementList("These are not put back", all("not_restored")),
      ],
      confirm: "Undo the rest",
      danger: true,
      unforeseen: true,
      run: () => undo(true),
    });
  }
}

/**
 * Nothing, unless the entry is a merge that is in effect.
 * @param {Entry} merge
 */
export function undoButton(merge) {
  const inEffect = ["done", "incomplete"].includes(merge.state);
  if (!inEffect || merge.kind === "undo" || merge.expired || !may("clerk")) return null;
  const askUndo = () =>
    ask({
      title: "Undo this merge?",
      text:
        `The ${counted(merge.members.length, "record")} and their links are restored. They are ` +
        "remembered as different, so no sweep merges them again.",
      confirm: "Undo the merge",
      danger: true,
      noted: true,
      run: (why) =>
        undoAroundEdits([merge.id], async (force) => {
          await post(withQuery(`merges/${merge.id}/undo`, { force }), why);
          toast("The merge was undone.");
          refresh();
        }),
    });
  return button("Undo", askUndo, { icon: "undo", key: "U" });
}
