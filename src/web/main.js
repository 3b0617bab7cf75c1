// Finds the view for the address and shows it, or what went wrong.

import { followSignInLink, hasStatus } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { isRevealed, reveal } from "./lib/mask.js";
import { refresh } from "./lib/navigation.js";
import { may, readSession } from "./lib/session.js";
import { button, linkButton, pressShortcut } from "./parts/controls.js";
import { closeDialogs } from "./parts/dialog.js";
import { empty, heading, loading, messageOf } from "./parts/layout.js";
import { enterSection, main, mountShell, showSession } from "./parts/shell.js";
import { filesView } from "./views/files.js";
import { findingView } from "./views/finding.js";
import { historyView } from "./views/history.js";
import { importView } from "./views/import.js";
import { importsView } from "./views/imports.js";
import { jobView } from "./views/job.js";
import { jobsView } from "./views/jobs.js";
import { lookupView } from "./views/lookup.js";
import { masterView } from "./views/master.js";
import { mastersView } from "./views/masters.js";
import { matchingView } from "./views/matching.js";
import { mergeView } from "./views/merge.js";
import { mergesView } from "./views/merges.js";
import { namedMergeView } from "./views/named_merge.js";
import { overview } from "./views/overview.js";
import { planView } from "./views/plan.js";
import { reviewView } from "./views/review.js";
import { followSearchLink, searchView } from "./views/search.js";
import { signInView } from "./views/sign_in.js";

/** @type {[path: string, section: string, View, least?: Role][]} */
const ROUTES = [
  ["/", "Overview", overview],
  ["/lookup", "Overview", lookupView],
  ["/search", "Overview", searchView],
  ["/reviews", "Review", reviewView],
  ["/reviews/*", "Review", reviewView],
  ["/merges", "Merges", mergesView],
  ["/merges/new", "Merges", namedMergeView, "clerk"],
  ["/merges/*", "Merges", mergeView],
  ["/jobs", "Jobs", jobsView],
  ["/jobs/*", "Jobs", jobView],
  ["/jobs/*/plans/*", "Jobs", planView],
  ["/jobs/*/findings/*", "Jobs", findingView],
  ["/history", "History", historyView],
  ["/masters", "Single view", mastersView],
  ["/masters/*", "Single view", masterView],
  ["/matching", "Single view", matchingView],
  ["/imports", "Single view", importsView],
  ["/imports/new", "Single view", importView, "clerk"],
  ["/files", "Files", filesView, "clerk"],
];

/**
 * @param {string} title
 * @param {Parameters<typeof empty>} why
 */
const deadEnd = (title, ...why) => [heading(title), h("div", "card", empty(...why))];

const homeButton = () => linkButton("Go to the overview", "#/");

/** @param {string} message */
const notFound = (message) => deadEnd("Not found", "search", "Nothing here", message, homeButton());

/** @param {string} message */
const notAllowed = (message) => deadEnd("Not allowed", "lock", "Ask the operator", message);

/** @param {unknown} error */
function failureView(error) {
  if (hasStatus(error, 401)) return signInView();
  if (hasStatus(error, 403)) return notAllowed(messageOf(error));
  if (hasStatus(error, 404, 410)) return notFound(messageOf(error));
  const next = hasStatus(error, 400)
    ? homeButton()
    : button("Try again", refresh, { kind: "primary" });
  const title = "This view could not be loaded";
  return deadEnd("Something went wrong", "alert", title, messageOf(error), next);
}

/**
 * @param {string} path
 * @returns {{section: string, view: View, ids: string[], least?: Role}}
 */
function routeFor(path) {
  for (const [pattern, section, view, least] of ROUTES) {
    const found = path.match(`^${pattern.replaceAll("*", String.raw`([\w-]+)`)}$`);
    if (found) return { section, view, least, ids: found.slice(1) };
  }
  return { section: "Not found", view: async () => notFound("No view has this address."), ids: [] };
}

/** @param {AbortSignal} signal */
async function currentView(signal) {
  await followSignInLink();
  followSearchLink();
  const [path, query] = (location.hash.slice(1) || "/").split("?");
  const { section, view, ids, least = "viewer" } = routeFor(path);
  enterSection(section);
  await readSession();
  if (!may(least)) return notAllowed(`This view needs the role of ${least}.`);
  return view({ ids, query: new URLSearchParams(query), signal });
}

let leaving = new AbortController();

/** @param {boolean} isNew Whether the address changed. */
async function show(isNew) {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const focusedId = document.activeElement?.id;

  // What is still on screen belongs to the last view, and must not be acted on.
  closeDialogs();
  main.inert = true;
  const slow = setTimeout(() => signal.aborted || fill(main, loading()), 250);
  const content = await currentView(signal).catch(failureView);
  clearTimeout(slow);
  if (signal.aborted) return;
  showSession(signal);
  main.inert = false;
  fill(main, content);
  // A view that was kept has missed the switch.
  reveal(isRevealed());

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
