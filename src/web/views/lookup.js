import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { currentSearch, goSearching } from "../lib/navigation.js";
import { withNumbersNoted } from "../lib/vocabulary.js";
import { button, searchBox } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { entryBadge, entryDetails, entryFacts, entryTitle } from "../parts/entry.js";
import { empty, heading } from "../parts/layout.js";

/** @type {[string, string]} */
const BACK = ["Overview", "#/"];

/** @param {string} key */
const routeOf = (key) => `reconciliate/${encodeURIComponent(key)}`;

/** @param {Entry} plan */
function askMerge(plan) {
  ask({
    title: `Merge ${counted(plan.members.length, "record")}?`,
    text: "The store is read again first. The merge can be undone.",
    confirm: "Merge",
    run: () => post(routeOf(plan.key)).then(() => goSearching("#/merges", plan.key)),
  });
}

/** @param {string} key */
function nothingToMerge(key) {
  const again = searchBox("Check one national number", "", (next) => goSearching("#/lookup", next));
  const history = button("See its past merges", () => goSearching("#/merges", key));
  return [
    heading("One number", { back: BACK, actions: again }),
    h(
      "div",
      "card",
      key
        ? empty("check", "Nothing to merge", `No two persons share the number ${key}.`, history)
        : empty("search", "Enter a national number", "You will see what merging it would change."),
    ),
  ];
}

/**
 * The plan for one number.
 * @type {View}
 */
export async function lookupView() {
  const key = currentSearch();
  const answer = /\d/.test(key) && (await post(`${routeOf(key)}?dry-run`));
  if (!answer?.members) return nothingToMerge(key);
  const plan = withNumbersNoted(/** @type {Entry} */ (answer));
  return [
    heading(entryTitle(plan), {
      back: BACK,
      badge: entryBadge(plan),
      about: entryFacts(plan),
      actions:
        plan.state === "planned" &&
        button("Merge now", () => askMerge(plan), { kind: "primary", icon: "merge" }),
    }),
    entryDetails(plan),
  ];
}
