import { ApiError, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { opened } from "../lib/groups.js";
import { currentSearch, go, goSearching } from "../lib/navigation.js";
import { inProfile, may, requireUser } from "../lib/session.js";
import { keyNoun } from "../lib/vocabulary.js";
import { button, linkButton } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { entryBadge, entryDetails, entryFacts, entryTitle } from "../parts/entry.js";
import { empty, heading } from "../parts/layout.js";
import { registrySearch, searchedText } from "../parts/registry_search.js";

/** @type {[string, string]} */
const BACK = ["Overview", "#/"];

/**
 * @param {string} key
 * @param {boolean} isDry
 */
const routeOf = (key, isDry) =>
  inProfile(`reconciliate/${encodeURIComponent(key)}`, { "dry-run": isDry });

/**
 * Does what a sweep would do with this key, and shows the merge or the review that comes of it.
 * @param {string} key
 * @param {object} [why]
 */
async function reconcile(key, why) {
  await requireUser();
  try {
    await post(routeOf(key, false), why);
    goSearching("#/merges", key);
  } catch (error) {
    if (!(error instanceof ApiError && error.answer?.review)) throw error;
    go(`#/reviews/${error.answer.review}`);
  }
}

/** @param {Entry} plan */
function nextStep({ state, review, key, members }) {
  const askMerge = () =>
    ask({
      title: `Merge ${counted(members.length, "record")}?`,
      text: "The store is read again first. The merge can be undone.",
      confirm: "Merge",
      noted: true,
      run: (why) => reconcile(key, why),
    });
  if (review) return null;
  if (state === "rejected") return button("See who decided", () => goSearching("#/history", key));
  if (!may("clerk")) return state === "held" && linkButton("See the reviews", "#/reviews");
  if (state === "held") return button("Review it", () => reconcile(key), { kind: "primary" });
  return state === "planned" && button("Merge now", askMerge, { kind: "primary", icon: "merge" });
}

/**
 * @param {string} key
 * @param {string} [fault] Why it is no key.
 */
function nothingToMerge(key, fault) {
  if (!key) return empty("search", `Enter a ${keyNoun()}`, "You will see what a merge would do.");
  if (fault) return empty("alert", `That is no ${keyNoun()}`, fault);
  const find = button("Find its owner and merges", () => goSearching("#/search", key));
  return empty("check", "Nothing to merge", `No two records share ${key}.`, find);
}

/**
 * The plan for one number.
 * @type {View}
 */
export async function lookupView() {
  const key = searchedText(currentSearch());
  const answer = key ? await post(routeOf(key, true)) : { state: "nothing-to-do" };
  if (answer.state === "nothing-to-do") {
    return [
      heading("One number", { back: BACK, actions: registrySearch() }),
      h("div", "card", nothingToMerge(key, answer.message)),
    ];
  }
  if (!answer.members) throw new ApiError(401, "Only who is signed in gets the plan.");
  const plan = await opened(/** @type {Entry} */ (answer));
  return [
    heading(entryTitle(plan), {
      back: BACK,
      badge: entryBadge(plan),
      about: entryFacts(plan),
      actions: nextStep(plan),
    }),
    entryDetails(plan),
  ];
}
