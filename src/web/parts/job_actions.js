// The buttons that start, stop and undo jobs.

import { post, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { go } from "../lib/navigation.js";
import { button, field, linkButton, option, select } from "./controls.js";
import { ask } from "./dialog.js";
import { isActive, isMatching } from "./job_summary.js";

/** @type {[string, string][]} */
export const STRATEGIES = [
  ["", "As configured"],
  ["selectFirst", "The first record's value"],
  ["selectMajority", "The most common value"],
  ["selectLongest", "The longest value"],
  ["selectMostRecent", "The most recent value"],
  ["selectDistinct", "Every distinct value"],
];

/** @param {string} path */
export async function startJob(path) {
  const job = await post(path);
  go(`#/jobs/${job.id}`);
}

function askDryRun() {
  const strategy = select(STRATEGIES);
  const retake = h("input", { type: "checkbox" });
  ask({
    title: "Start a dry run",
    text: "It plans every merge and changes nothing. You can read the plans, then run it for real.",
    fields: [
      field("When records disagree, keep", strategy),
      option(retake, "Take undone groups again", "Otherwise they keep waiting for review."),
    ],
    confirm: "Start",
    run: () =>
      startJob(
        withQuery("reconciliate", {
          "dry-run": true,
          strategy: strategy.value,
          retake: retake.checked,
        }),
      ),
  });
}

export const inspectButton = () =>
  button("Inspect", () => startJob("inspections"), { icon: "search" });

export const dryRunButton = () =>
  button("Start a dry run", askDryRun, { kind: "primary", icon: "play" });

/** @param {Job} job */
function askRealRun({ merged, strategy, retake, profile }) {
  ask({
    title: "Run the sweep for real?",
    text:
      `The dry run planned ${counted(merged, "merge")}. The sweep reads the store again, so it ` +
      "also takes in what has changed since. Each merge can be undone, as can the whole job.",
    confirm: "Merge",
    run: () => startJob(withQuery("reconciliate", { strategy, retake, profile })),
  });
}

/** @param {string} id */
function askUndo(id) {
  const skip = h("input", { type: "checkbox" });
  ask({
    title: `Undo job ${id}?`,
    text:
      "Its merges are taken back, newest first, and their groups then wait for review. " +
      "If one conflicts with a later change, nothing is undone.",
    fields: option(skip, "Skip conflicts", "Undo the other merges anyway."),
    confirm: "Undo the job",
    danger: true,
    run: () => startJob(withQuery(`jobs/${id}/undo`, { "skip-conflicts": skip.checked })),
  });
}

/** @param {Job} job */
function afterMatching(job) {
  if (!job.dry_run)
    return job.held > 0 && linkButton("Review the pairs", "#/reviews", { kind: "primary" });
  const route = job.kind === "single-view" ? "sweep" : "look-alikes";
  return button("Run for real", () => startJob(route), { kind: "primary" });
}

/** @param {Job} job */
export function jobActions(job) {
  if (isActive(job)) return button("Cancel the job", () => post(`jobs/${job.id}/cancel`));
  if (isMatching(job)) return job.state === "done" && afterMatching(job);
  const changes = job.merged + (job.late_links ?? 0);
  if (job.kind !== "sweep" && (job.kind !== "named" || job.dry_run)) return null;
  if (!job.dry_run)
    return changes > 0 && button("Undo job", () => askUndo(job.id), { icon: "undo" });
  return (
    job.state === "done" &&
    changes + job.held > 0 &&
    button("Run for real", () => askRealRun(job), { kind: "primary", icon: "merge" })
  );
}
