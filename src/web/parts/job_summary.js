// How a job is named and listed.

import { h } from "../lib/dom.js";
import { duration, moment, number, words } from "../lib/format.js";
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

/** @type {Count[]} */
const INSPECTION_COUNTS = [
  ["persons", "resources"],
  ["findings", "found"],
];

export const isMatching = (/** @type {Job} */ job) => job.kind in MATCH_COUNTS;

export const isActive = (/** @type {Job} */ job) => ["queued", "running"].includes(job.state);

export const jobBadge = (/** @type {Job} */ job) => badge(words(job.state), TONES[job.state]);

/** @param {Job} job */
export function jobName(job) {
  if (job.kind === "key") return "Dry run of one number";
  if (job.kind === "sweep")
    return (job.dry_run ? "Dry run" : "Sweep") + (job.profile ? ` of ${job.profile}` : "");
  const names = {
    undo: `Undo of job ${job.job}`,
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
  return (MATCH_COUNTS[job.kind] ?? (job.kind === "inspection" ? INSPECTION_COUNTS : MERGE_COUNTS))
    .map(([name, real, dry]) => ({
      count: Number(job[name] ?? 0),
      label: (job.dry_run && dry) || real,
    }))
    .filter(({ count }, index) => index === 0 || count > 0);
}

/** @param {Job} job */
export function progressBar(job) {
  const { done, total } = job.progress;
  // The first batches are small, so an early estimate is far too long.
  const left = job.seconds_left && done > total / 20 ? `${duration(job.seconds_left)} left` : null;
  const waiting = job.state === "queued" ? "Waiting for its turn" : "Starting";
  return h(
    "div",
    "progress",
    h("progress", { "aria-label": `Job ${job.id}`, max: total || 1, value: total > 0 && done }),
    h("small", "", total > 0 ? dotted(`${number(done)} of ${number(total)}`, left) : waiting),
  );
}

/** @param {Job} job */
function outcome(job) {
  if (isActive(job)) return progressBar(job);
  const counts = jobCounts(job)
    .slice(1)
    .map(({ count, label }) => `${number(count)} ${label}`);
  return h("span", "muted", job.error ?? (counts.length ? dotted(...counts) : "Nothing to change"));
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
