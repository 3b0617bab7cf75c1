// How a job is named and listed.

import { h } from "../lib/dom.js";
import { counted, duration, moment, number, words } from "../lib/format.js";
import { badge, dotted, rowLink, table } from "./layout.js";

/** @type {Record<Job["state"], import("./layout.js").Tone>} */
const TONES = {
  queued: "plain",
  running: "accent",
  done: "good",
  failed: "bad",
  cancelled: "plain",
};

/**
 * A count, and its label in a real run and in a dry run.
 * @typedef {[keyof Job, string, string?]} Count
 */

/** @type {Count[]} */
const MERGE_COUNTS = [
  ["groups", "groups"],
  ["merged", "merged", "to merge"],
  ["undone", "undone", "to undo"],
  ["reverted", "lost from the store"],
  ["late_links", "late links moved", "late links to move"],
  ["held", "held", "to hold"],
  ["rejected", "kept apart"],
  ["failed", "failed", "would fail"],
];

/**
 * The jobs that match records, and merge no persons.
 * @type {Record<string, Count[]>}
 */
const MATCH_COUNTS = {
  "single-view": [
    ["groups", "masters"],
    ["merged", "merged", "to merge"],
    ["split", "split", "to split"],
    ["moved", "sources moved", "sources to move"],
    ["held", "doubtful"],
  ],
  "look-alikes": [
    ["persons", "persons"],
    ["held", "suggested"],
    ["rejected", "decided before"],
  ],
};

/** @type {Record<string, Count[]>} */
const OTHER_COUNTS = {
  inspection: [
    ["persons", "resources"],
    ["findings", "found"],
  ],
  "undo-import": [],
};

export const isMatching = (/** @type {Job} */ job) => job.kind in MATCH_COUNTS;

export const isActive = (/** @type {Job} */ job) => ["queued", "running"].includes(job.state);

/** Whether it is an undo that stopped at merges that were changed afterwards. */
export const isConflicting = (/** @type {Job} */ job) =>
  job.kind === "undo" && job.state === "failed" && job.failed > 0 && !job.undone;

/** @param {Job} job */
export function failureOf(job) {
  if (!isConflicting(job)) return job.error;
  return `Nothing was undone: ${number(job.failed)} of ${counted(job.groups, "merge")} had been changed afterwards.`;
}

/** @param {Job} job */
export function jobBadge(job) {
  if (job.cancelling) return badge("Stopping", "warn");
  return job.waiting ? badge("Waiting", "warn") : badge(words(job.state), TONES[job.state]);
}

/** @param {Job} job */
export function jobName(job) {
  if (job.kind === "key") return "Dry run of one number";
  if (job.kind === "sweep")
    return (job.dry_run ? "Dry run" : "Sweep") + (job.profile ? ` of ${job.profile}` : "");
  const names = {
    undo: `Undo of job ${job.job}`,
    "undo-import": `Taking back import ${job.import}`,
    named: "Named merges",
    "single-view": "Regrouping",
    "look-alikes": "Look-alike search",
  };
  const name = new Map(Object.entries(names)).get(job.kind) ?? words(job.kind);
  return job.dry_run ? `${name}, dry run` : name;
}

/**
 * How much the job looked at, then the other counts that are not zero.
 * @param {Job} job
 */
export function jobCounts(job) {
  // `merged` goes on counting the merges that were taken back.
  const gone = job.merged && (job.undone ?? 0) + (job.reverted ?? 0);
  return (MATCH_COUNTS[job.kind] ?? OTHER_COUNTS[job.kind] ?? MERGE_COUNTS)
    .map(([name, real, dry]) =>
      name === "merged" && gone
        ? { count: job.merged - gone, label: "still merged" }
        : { count: Number(job[name] ?? 0), label: (job.dry_run && dry) || real },
    )
    .filter(({ count }, index) => index === 0 || count > 0);
}

/** @param {Job} job */
export function progressBar(job) {
  const { done, total } = job.progress;
  const isChecking = job.stage === "checking";
  // The first batches are small, so an early estimate is far too long.
  const left = !isChecking && done > total / 20 && job.seconds_left;
  const facts = dotted(
    job.waiting && "Waiting for the store",
    isChecking && "Checking for later changes",
    total > 0 && `${number(done)} of ${number(total)}`,
    left ? `${duration(left)} left` : null,
  );
  const idle = job.state === "queued" ? "Waiting for its turn" : "Starting";
  return h(
    "div",
    "progress",
    h("progress", { "aria-label": `Job ${job.id}`, max: total || 1, value: total > 0 && done }),
    h("small", "", facts.length ? facts : idle),
  );
}

/** @param {Job} job */
function outcome(job) {
  if (isActive(job)) return progressBar(job);
  const counts = jobCounts(job)
    .slice(1)
    .map(({ count, label }) => `${number(count)} ${label}`);
  const done = job.import ? "Taken back" : "Nothing to change";
  const nothing = job.state === "done" ? done : "Nothing was changed";
  return h("span", "muted", failureOf(job) ?? (counts.length ? dotted(...counts) : nothing));
}

/** @param {Job[]} jobs */
export function jobTable(jobs) {
  return table(
    ["Job", "Result", "Started", "State"],
    jobs.map((job) => [
      rowLink([jobName(job), " ", h("span", "id", `#${job.id}`)], `#/jobs/${job.id}`),
      outcome(job),
      h("span", "muted nowrap", moment(job.started ?? job.created)),
      jobBadge(job),
    ]),
  );
}
