// The decisions on a review. Each is one key, and then Enter.

import { hasStatus, post, remove } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { go } from "../lib/navigation.js";
import { button, linkButton } from "./controls.js";
import { ask } from "./dialog.js";
import { messageOf } from "./layout.js";
import { toast } from "./toast.js";

/**
 * @param {Review} review
 * @param {import("./group_choices.js").GroupChoices | undefined} choices
 * @param {string} onward The address to go to afterwards.
 */
export function decisionButtons(review, choices, onward) {
  /**
   * @param {"accept" | "reject"} verb
   * @param {string} outcome
   */
  async function decide(verb, outcome) {
    try {
      await post(`reviews/${review.id}/${verb}`, verb === "accept" ? choices?.request : undefined);
      toast([outcome, " ", h("a", { href: `#/reviews/${review.id}` }, "See or withdraw")]);
    } catch (error) {
      // The group changed, or someone else decided first: this review is over either way.
      if (!hasStatus(error, 409)) throw error;
      toast(messageOf(error), "bad");
    }
    go(onward);
  }

  function accept() {
    const chosen = choices?.members.size ?? review.members.length;
    const leftOut = review.members.length - chosen;
    ask({
      title: `Merge ${counted(chosen, "record")} into one?`,
      text: `${leftOut ? `${counted(leftOut, "record")} will stay apart. ` : ""}You can withdraw this later.`,
      confirm: "Merge",
      run: () => decide("accept", "Merged."),
    });
  }

  const reject = () =>
    ask({
      title: "Keep these records apart?",
      text: "No sweep will merge them or ask again. You can withdraw this later.",
      confirm: "Keep apart",
      run: () => decide("reject", "Kept apart."),
    });

  return [
    button("Reject", reject, { icon: "cross", key: "R" }),
    button("Accept", accept, { kind: "primary", icon: "check", key: "A" }),
  ];
}

/** @param {Review} review One that has been decided. */
export function withdrawButtons(review) {
  const withdraw = () =>
    ask({
      title: "Withdraw this decision?",
      text: review.merge
        ? "The merge is undone, and the group waits for review again."
        : "The next sweep weighs these records afresh.",
      confirm: "Withdraw",
      danger: true,
      async run() {
        await remove(`reviews/${review.id}`);
        toast("The decision was withdrawn.");
        go("#/reviews");
      },
    });
  return [
    review.merge && linkButton("See the merge", `#/merges/${review.merge}`),
    button("Withdraw", withdraw, { icon: "undo", key: "U" }),
  ];
}
