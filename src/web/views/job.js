import { get, getLines, hasStatus, withQuery } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted, duration, number, words } from "../lib/format.js";
import { withNumbersNoted } from "../lib/groups.js";
import { refresh } from "../lib/navigation.js";
import { chooseProfile } from "../lib/session.js";
import { entryTable } from "../parts/entry.js";
import { findingsCard } from "../parts/findings.js";
import { jobGraphsCard } from "../parts/graphs.js";
import { jobActions, STRATEGIES, waysOn } from "../parts/job_actions.js";
import {
  failureOf,
  isActive,
  isMatching,
  jobBadge,
  jobCounts,
  jobName,
  progressBar,
} from "../parts/job_summary.js";
import { card, dotted, empty, heading, notice, stat, stats, tabs } from "../parts/layout.js";
import { PAGE_SIZE, pager } from "../parts/pager.js";
import { poll } from "../parts/poll.js";
import { regroupingCard } from "../parts/regrouping.js";
import { byline, inWords } from "../parts/wording.js";

/** @param {Job} job */
function jobFacts(job) {
  const took = job.started && job.finished && Date.parse(job.finished) - Date.parse(job.started);
  const strategy = job.strategy && STRATEGIES.find(([name]) => name === job.strategy)?.[1];
  return dotted(
    `Job ${job.id}`,
    byline(job, job.started ?? job.created),
    typeof took === "number" && `took ${duration(took / 1000)}`,
    job.keys !== undefined &&
      `saw ${counted(job.persons ?? 0, "person")} and ${counted(job.keys, "key")}`,
    strategy && `keeps ${strategy.toLowerCase()}`,
    job.dry_run && "changes nothing",
  );
}

/** @param {Job} job */
function jobFigures(job) {
  const counts = jobCounts(job).map(({ count, label }) => stat(words(label), number(count)));
  const wayOn = () => h("div", "actions", waysOn(job));
  return [
    isActive(job) && h("div", "card padded", progressBar(job)),
    job.waiting && notice("warn", "The job goes on by itself once the store is back", job.waiting),
    job.state === "failed" &&
      notice("bad", "The job failed", inWords(failureOf(job) ?? ""), wayOn()),
    job.state === "cancelled" &&
      notice("plain", "The job was cancelled", "What it had done by then stays.", wayOn()),
    job.warning && notice("warn", "Nothing was found to compare", job.warning),
    counts.length > 0 && stats(counts),
    jobGraphsCard(job),
  ];
}

/**
 * @param {Job} job
 * @param {string} current
 */
function stateTabs(job, current) {
  const isUndo = job.kind === "undo";
  /** @type {[string, string, unknown][]} */
  const states = [
    ["", "All", true],
    job.dry_run
      ? ["planned", "Planned", job.merged]
      : ["done", "Done", isUndo ? job.undone : job.in_effect],
    ["undone", "Undone", !isUndo && job.undone],
    ["held", "Held", job.held],
    ["rejected", "Kept apart", job.rejected],
    ["failed", "Failed", job.failed],
  ];
  return tabs(
    "States",
    states
      .filter(([, , any]) => any)
      .map(([state, text]) => ({
        text,
        href: withQuery(`#/jobs/${job.id}`, { state }),
        current: state === current,
      })),
  );
}

/**
 * One page of the job's plans, however many it has.
 * @param {Job} job
 * @param {URLSearchParams} query
 */
async function plansCard(job, query) {
  const state = query.get("state") ?? "";
  const after = query.get("after");
  /** @type {Entry[]} */
  const found = await getLines(
    withQuery(`jobs/${job.id}/plan`, { state, after, limit: PAGE_SIZE + 1 }),
  );
  const plans = found.slice(0, PAGE_SIZE).map(withNumbersNoted);
  const pageAddress = (/** @type {string=} */ cursor) =>
    withQuery(`#/jobs/${job.id}`, { state, after: cursor });
  return card(
    job.dry_run ? "Plans" : "Groups",
    !isMatching(job) && stateTabs(job, state),
    plans.length
      ? entryTable(plans, (plan) => withQuery(`#/jobs/${job.id}/plans/${plan.id}`, { state }))
      : empty(
          "check",
          "Nothing to show",
          (isMatching(job) ? job.held : job.groups) > 0 && !state
            ? "This job's plans are no longer kept. Start a new dry run."
            : "The job has no such groups.",
        ),
    pager(pageAddress, after, found.length > PAGE_SIZE && plans.at(-1)?.id),
  );
}

/** @param {unknown} error */
function noLongerKept(error) {
  if (!hasStatus(error, 410)) throw error;
  return h(
    "div",
    "card",
    empty("jobs", "Its plans are no longer kept", "Start it again to see them."),
  );
}

/** @type {Record<string, typeof plansCard | null>} */
const LISTINGS = { "single-view": regroupingCard, inspection: findingsCard, "undo-import": null };

/** @type {View} */
export async function jobView({ ids: [id], query, signal }) {
  /** @type {Job} */
  const job = await get(`jobs/${id}`);
  if (job.kind === "sweep") chooseProfile(job.profile);
  const figures = h("div", "contents", jobFigures(job));
  const hasPlans = !isActive(job) && (job.dry_run || !isMatching(job));
  const listing = job.kind in LISTINGS ? LISTINGS[job.kind] : plansCard;
  const state = h("span", "contents", jobBadge(job));
  if (isActive(job)) {
    // A short job's end is seen at once, and a long one is not slowed by the asking.
    const opened = performance.now();
    const pause = () => Math.min(20 + (performance.now() - opened) / 25, 400);
    poll(signal, pause(), async () => {
      const now = await get(`jobs/${id}`);
      fill(figures, jobFigures(now));
      fill(state, jobBadge(now));
      if (isActive(now)) return pause();
      if (!signal.aborted) refresh();
    });
  }
  return [
    heading(jobName(job), {
      back: ["Jobs", "#/jobs"],
      badge: state,
      about: jobFacts(job),
      actions: jobActions(job),
    }),
    figures,
    hasPlans && (await listing?.(job, query).catch(noLongerKept)),
  ];
}
