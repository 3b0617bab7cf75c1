// The decisions on a review. Each is one key, and then Enter.

import { post, remove, withQuery } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { go, refresh } from "../lib/navigation.js";
import { memberName, shortName } from "../lib/vocabulary.js";
import { button, field } from "./controls.js";
import { ask } from "./dialog.js";
import { isOvertaken, recordCount } from "./review_queue.js";
import { toast } from "./toast.js";
import { undoAroundEdits } from "./undo_merge.js";

/** @typedef {import("./group_choices.js").GroupChoices} GroupChoices */
/** @typedef {(verb: "accept" | "reject", body: object, outcome: string) => Promise<void>} Decide */

/**
 * Starts from the ticks: those who are ticked are one person, and each other is alone.
 * @param {Review} review
 * @param {GroupChoices} choices
 * @param {Decide} decide
 */
function askSplit(review, choices, decide) {
  let last = Number(choices.members.size > 0);
  const inputs = review.members.map((member) => {
    const value = choices.members.has(member) ? 1 : ++last;
    return h("input", { type: "number", min: 1, required: true, value, oninput: summarise });
  });
  const parts = () => [...Map.groupBy(review.members, (_, i) => inputs[i].valueAsNumber).values()];
  const merged = () => parts().filter((part) => part.length > 1);
  const summary = h("strong", { role: "status" });
  function summarise() {
    fill(summary, `${counted(parts().length, "part")}, with ${counted(merged().length, "merge")}`);
  }
  const withChoices = (/** @type {string[]} */ part) =>
    part.length === choices.members.size && part.every((member) => choices.members.has(member))
      ? choices.request
      : part;
  const labelOf = (/** @type {string} */ member) =>
    `${memberName(review, member) || "No name"} (${shortName(member)})`;

  summarise();
  ask({
    title: "Split into parts",
    text: "Give the same number to records of the same person. Those are merged, and the parts stay apart.",
    fields: [
      h(
        "div",
        "parts",
        review.members.map((member, i) => field(labelOf(member), inputs[i])),
      ),
      summary,
    ],
    confirm: "Split",
    noted: true,
    run(why) {
      if (merged().length === 0) return decide("reject", why, "Kept apart.");
      const asked = parts().map((part) => (part.length > 1 ? withChoices(part) : part));
      return decide("accept", { parts: asked, ...why }, "Split.");
    },
  });
}

/**
 * @param {Review} review
 * @param {GroupChoices | undefined} choices
 * @param {string} onward The address to go to afterwards.
 */
export function decisionButtons(review, choices, onward) {
  /** @type {Decide} */
  async function decide(verb, body, outcome) {
    try {
      await post(`reviews/${review.id}/${verb}`, body);
    } catch (error) {
      // The view then says who came first or what changed, and opens what is waiting.
      if (await isOvertaken(review, error)) return refresh();
      throw error;
    }
    toast([outcome, " ", h("a", { href: `#/reviews/${review.id}` }, "See or withdraw")]);
    go(onward);
  }

  const all = recordCount(review);
  const chosen = () => choices?.members.size ?? all;
  const split = choices?.hasMemberChoice && all > 2 && (() => askSplit(review, choices, decide));

  function accept() {
    if (choices?.hasMemberChoice && chosen() < 2) throw new Error("Tick at least two records.");
    const leftOut = chosen() < all ? `${counted(all - chosen(), "record")} will stay apart. ` : "";
    ask({
      title: `Merge ${counted(chosen(), "record")} into one?`,
      text: `${leftOut}You can withdraw this later.`,
      confirm: "Merge",
      noted: true,
      run: (why) => decide("accept", { ...choices?.request, ...why }, "Merged."),
    });
  }

  function reject() {
    // Whoever unticks one of three does not mean that the other two differ.
    if (split && chosen() > 1 && chosen() < all) return split();
    ask({
      title: split ? `Keep all ${all} records apart?` : "Keep these records apart?",
      text: "No sweep will merge them. You can withdraw this later.",
      confirm: "Keep apart",
      noted: true,
      run: (why) => decide("reject", why, "Kept apart."),
    });
  }

  return [
    split && button("Split", split, { key: "S" }),
    button("Reject", reject, { icon: "cross", key: "R" }),
    button("Accept", accept, { kind: "primary", icon: "check", key: "A" }),
  ];
}

/** @param {Review} review One that has been decided. */
export function withdrawButton(review) {
  /** @type {(why: object, force: boolean) => Promise<void>} */
  async function withdraw(why, force) {
    await remove(withQuery(`reviews/${review.id}`, { force }), why);
    toast("The decision was withdrawn.");
    go("#/reviews");
  }
  const merges = review.parts?.map(({ merge }) => merge);
  const askWithdraw = () =>
    ask({
      title: "Withdraw this decision?",
      text: `${merges ? "The merge is undone, and the" : "The"} records wait for review again.`,
      confirm: "Withdraw",
      danger: true,
      noted: true,
      run: (why) =>
        merges ? undoAroundEdits(merges, (force) => withdraw(why, force)) : withdraw(why, false),
    });
  return button("Withdraw", askWithdraw, { icon: "undo", key: "U" });
}
