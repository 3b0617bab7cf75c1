import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { withNumbersNoted } from "../lib/vocabulary.js";
import { linkButton } from "../parts/controls.js";
import { entryBadge, entryDetails, entryFacts, entryTitle } from "../parts/entry.js";
import { dotted, heading, notice } from "../parts/layout.js";
import { undoButton } from "../parts/undo_merge.js";

/** @type {Record<string, string>} */
const TRIGGERS = { key: "asked for by number", delta: "after a change in the store" };

/** @param {Entry} merge */
function origin({ job, review, trigger }) {
  if (job) return h("a", { href: `#/jobs/${job}` }, `job ${job}`);
  if (review) return h("a", { href: `#/reviews/${review}` }, `review ${review}`);
  return TRIGGERS[trigger] ?? trigger;
}

/** @type {View} */
export async function mergeView({ ids: [id] }) {
  /** @type {Entry} */
  const merge = withNumbersNoted(await get(`merges/${id}`));
  return [
    heading(entryTitle(merge), {
      back: ["Merges", "#/merges"],
      badge: entryBadge(merge),
      about: dotted(entryFacts(merge), merge.time && moment(merge.time), origin(merge)),
      actions: undoButton(merge),
    }),
    merge.state === "undone" &&
      notice(
        "plain",
        "This merge was undone",
        "The records were restored. Below is what it had changed.",
        linkButton("See the decisions", "#/reviews?state=rejected"),
      ),
    entryDetails(merge),
  ];
}
