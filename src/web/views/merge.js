import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { opened } from "../lib/groups.js";
import { goSearching } from "../lib/navigation.js";
import { button } from "../parts/controls.js";
import { entryBadge, entryDetails, entryFacts, entryTitle } from "../parts/entry.js";
import { dotted, heading, notice } from "../parts/layout.js";
import { undoButton } from "../parts/undo_merge.js";
import { byline } from "../parts/wording.js";

/** @type {Record<string, string>} */
const TRIGGERS = { key: "asked for by number", named: "asked for by IRI" };

/** @param {Entry} merge */
function origin({ job, review, trigger }) {
  if (job) return h("a", { href: `#/jobs/${job}` }, `job ${job}`);
  if (review) return h("a", { href: `#/reviews/${review}` }, `review ${review}`);
  return TRIGGERS[trigger];
}

/** @type {View} */
export async function mergeView({ ids: [id] }) {
  /** @type {Entry} */
  const merge = await opened(await get(`merges/${id}`));
  const showHistory = () => goSearching("#/history", merge.members[0]);
  return [
    heading(entryTitle(merge), {
      back: ["Merges", "#/merges"],
      badge: entryBadge(merge),
      about: dotted(entryFacts(merge), origin(merge), byline(merge, merge.time)),
      actions: [button("History", showHistory), undoButton(merge)],
    }),
    merge.state === "undone" &&
      notice(
        "plain",
        "This merge was undone",
        "The records were restored. Below is what it had changed.",
        button("See who and why", showHistory),
      ),
    entryDetails(merge),
  ];
}
