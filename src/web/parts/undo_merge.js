import { post } from "../lib/api.js";
import { counted } from "../lib/format.js";
import { refresh } from "../lib/navigation.js";
import { button } from "./controls.js";
import { ask } from "./dialog.js";
import { toast } from "./toast.js";

/**
 * Nothing, unless the entry is a merge that is in effect.
 * @param {Entry} merge
 */
export function undoButton(merge) {
  const inEffect = ["done", "incomplete"].includes(merge.state);
  if (!inEffect || merge.kind === "undo" || merge.expired) return null;
  const question = {
    title: "Undo this merge?",
    text:
      `The ${counted(merge.members.length, "record")} and their links are restored. They are ` +
      "remembered as different people, so no sweep merges them again.",
    confirm: "Undo the merge",
    danger: true,
    async run() {
      await post(`merges/${merge.id}/undo`);
      toast("The merge was undone.");
      refresh();
    },
  };
  return button("Undo", () => ask(question), { icon: "undo", key: "U" });
}
