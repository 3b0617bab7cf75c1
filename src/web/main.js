// Finds the view for the address and shows it, or what went wrong.

import { followSignInLink, hasStatus } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { refresh } from "./lib/navigation.js";
import { button, linkButton, pressShortcut } from "./parts/controls.js";
import { closeDialogs } from "./parts/dialog.js";
import { empty, heading, loading, messageOf } from "./parts/layout.js";
import { enterSection, main, mountShell } from "./parts/shell.js";
import { filesView } from "./views/files.js";
import { findingView } from "./views/finding.js";
import { jobView } from "./views/job.js";
import { jobsView } from "./views/jobs.js";
import { lookupView } from "./views/lookup.js";
import { masterView } from "./views/master.js";
import { mastersView } from "./views/masters.js";
import { mergeView } from "./views/merge.js";
import { mergesView } from "./views/merges.js";
import { namedMergeView } from "./views/named_merge.js";
import { overview } from "./views/overview.js";
import { planView } from "./views/plan.js";
import { reviewView } from "./views/review.js";
import { tokenView } from "./views/token.js";

/** @type {[path: string, section: string, View][]} */
const ROUTES = [
  ["/", "Overview", overview],
  ["/lookup", "Overview", lookupView],
  ["/reviews", "Review", reviewView],
  ["/reviews/*", "Review", reviewView],
  ["/merges", "Merges", mergesView],
  ["/merges/new", "Merges", namedMergeView],
  ["/merges/*", "Merges", mergeView],
  ["/jobs", "Jobs", jobsView],
  ["/jobs/*", "Jobs", jobView],
  ["/jobs/*/plans/*", "Jobs", planView],
  ["/jobs/*/findings/*", "Jobs", findingView],
  ["/masters", "Single view", mastersView],
  ["/masters/*", "Single view", masterView],
  ["/files", "Files", filesView],
];

/** @param {string} message */
function notFound(message) {
  const home = linkButton("Go to the overview", "#/");
  return [heading("Not found"), h("div", "card", empty("search", "Nothing here", message, home))];
}

/** @param {unknown} error */
function failureView(error) {
  if (hasStatus(error, 401)) return tokenView();
  if (hasStatus(error, 404)) return notFound(messageOf(error));
  const retry = button("Try again", refresh, { kind: "primary" });
  return [
    heading("Something went wrong"),
    h("div", "card", empty("alert", "This view could not be loaded", messageOf(error), retry)),
  ];
}

/**
 * @param {string} path
 * @returns {{section: string, view: View, ids: string[]}}
 */
function routeFor(path) {
  for (const [pattern, section, view] of ROUTES) {
    const found = path.match(`^${pattern.replaceAll("*", String.raw`([\w-]+)`)}$`);
    if (found) return { section, view, ids: found.slice(1) };
  }
  return { section: "Not found", view: async () => notFound("No view has this address."), ids: [] };
}

let leaving = new AbortController();

/** @param {boolean} isNew Whether the address changed. */
async function show(isNew) {
  await followSignInLink();
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [path, query] = (location.hash.slice(1) || "/").split("?");
  const { section, view, ids } = routeFor(path);
  const focusedId = document.activeElement?.id;
  enterSection(section);
  if (isNew) closeDialogs();

  // What is still on screen belongs to the last address, and must not be acted on.
  main.inert = true;
  const slow = setTimeout(() => signal.aborted || fill(main, loading()), 250);
  const content = await view({ ids, query: new URLSearchParams(query), signal }).catch(failureView);
  clearTimeout(slow);
  if (signal.aborted) return;
  main.inert = false;
  fill(main, content);

  if (isNew) scrollTo(0, 0);
  const kept = !isNew && focusedId ? document.getElementById(focusedId) : null;
  const first = main.querySelector("[autofocus]") ?? main.querySelector("h1");
  /** @type {HTMLElement | null} */ (kept ?? first)?.focus({ preventScroll: true });
}

mountShell();
addEventListener("refresh", () => show(false));
// Unlike `hashchange`, this also fires between two searches, which share an address.
addEventListener("popstate", () => show(true));
addEventListener("keydown", pressShortcut);
show(true);
