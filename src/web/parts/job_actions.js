// The buttons that start, stop and undo jobs.

import { post, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { go, refresh } from "../lib/navigation.js";
import { inProfile, may, requireUser } from "../lib/session.js";
import { button, field, linkButton, option, select } from "./controls.js";
import { ask } from "./dialog.js";
import { isActive, isConflicting, isMatching } from "./job_summary.js";
import { toast } from "./toast.js";

/** @type {[string, string][]} */
export const STRATEGIES = [
  ["", "As configured"],
  ["selectFirst", "The first record's value"],
  ["selectMajority", "The most common value"],
  ["selectLongest", "The longest value"],
  ["selectMostRecent", "The most recent value"],
  ["selectDistinct", "Every distinct value"],
];

/**
 * @param {string} path
 * @param {Blob | object} [body]
 */
export async function startJob(path, body) {
  await requireUser();
  const job = await post(path, body);
  go(`#/jobs/${job.id}`);
  return job.id;
}

function askDryRun() {
  const strategy = select(STRATEGIES);
  const retake = h("input", { type: "checkbox" });
  ask({
    title: "Start a dry run",
    text: "It plans every merge and changes nothing. You can read the plans, then run it for real.",
    fields: may("admin") && [
      field("When records disagree, keep", strategy),
      option(retake, "Take undone groups again", "Otherwise they keep waiting for review."),
    ],
    confirm: "Start",
    run: () =>
      startJob(
        inProfile("reconciliate", {
          "dry-run": true,
          strategy: strategy.value,
          retake: retake.checked,
        }),
      ),
  });
}

export const inspectButton = () =>
  may("clerk") && button("Inspect", () => startJob(inProfile("inspections")), { icon: "search" });

export const dryRunButton = () =>
  button("Start a dry run", askDryRun, { kind: "primary", icon: "play" });

/** The lists that were tried in this tab, by their job. @type {Map<string, [File, boolean]>} */
const triedLists = new Map();

export function askList() {
  const file = h("input", { type: "file", required: true });
  const confirm = h("input", { type: "checkbox" });
  ask({
    title: "Try a list of merges",
    text: "Each line has the IRI to keep, and then those to merge into it. A dry run comes first.",
    fields: [field("File", file), option(confirm, "Also merge those that may not be the same")],
    confirm: "Start",
    async run() {
      const [list] = file.files ?? [];
      const route = withQuery("merges/list", { "dry-run": true, confirm: confirm.checked });
      triedLists.set(await startJob(route, list), [list, confirm.checked]);
    },
  });
}

/**
 * Starts a job like this one, if the user may and the page has what it takes.
 * @param {Job} job
 * @param {boolean} isDry
 * @returns {((why: {note?: string}) => Promise<unknown>) | false | undefined}
 */
function starterOf({ id, kind, strategy, retake, profile }, isDry) {
  if (!may(strategy || retake ? "admin" : "clerk")) return false;
  const dry = { "dry-run": isDry };
  const [list, confirm] = triedLists.get(id) ?? [];
  if (list) return (why) => startJob(withQuery("merges/list", { ...dry, confirm, ...why }), list);
  const route = new Map([
    ["sweep", withQuery("reconciliate", { ...dry, strategy, retake, profile })],
    ["single-view", withQuery("sweep", dry)],
    ["look-alikes", withQuery("look-alikes", dry)],
    ["inspection", withQuery("inspections", { profile })],
  ]).get(kind);
  return route !== undefined && ((why) => startJob(route, why));
}

/** @param {Job} job A dry run that is done. */
function realRunButton(job) {
  const start = starterOf(job, false);
  if (!start) return null;
  const look = /** @type {const} */ ({ kind: "primary", icon: "merge" });
  if (isMatching(job)) return button("Run for real", () => start({}), look);
  const question = {
    title: "Run it for real?",
    text:
      `The dry run planned ${counted(job.merged, "merge")}. The store is read again, so this ` +
      "also takes in what has changed since. Each merge can be undone, as can the whole job.",
    confirm: "Merge",
    noted: true,
    run: start,
  };
  const hasWork = job.merged + (job.late_links ?? 0) + job.held > 0;
  return hasWork && button("Run for real", () => ask(question), look);
}

/**
 * @param {string} id
 * @param {"skip-conflicts" | "force"} [way] What to do about conflicts, if not stop.
 */
function askUndo(id, way) {
  const conflicts = {
    stop: "If one was changed afterwards, nothing is undone.",
    "skip-conflicts": "Those that were changed afterwards stay merged.",
    force: "Where one was changed afterwards, that change stays and the rest is restored.",
  };
  ask({
    title: `Undo job ${id}?`,
    text: `Its merges are taken back, and their groups then wait for review. ${conflicts[way ?? "stop"]}`,
    confirm: "Undo the job",
    danger: true,
    noted: true,
    run: (why) => startJob(withQuery(`jobs/${id}/undo`, way ? { [way]: true } : {}), why),
  });
}

/**
 * What can be done about a job that failed or was cancelled.
 * @param {Job} job
 */
export function waysOn(job) {
  const { id, job: undone = "" } = job;
  if (may("admin") && isConflicting(job)) {
    return [
      job.failed < job.groups && button("Undo the others", () => askUndo(undone, "skip-conflicts")),
      button("Undo all, but keep later changes", () => askUndo(undone, "force")),
    ];
  }
  if (may("admin")) return button("Continue the job", () => startJob(`jobs/${id}/continue`));
  const start = starterOf(job, Boolean(job.dry_run));
  return start ? button("Start it again", () => start({})) : "An admin can continue it.";
}

/** @param {Job} job */
function cancelButton({ id, cancelling }) {
  async function cancel() {
    await post(`jobs/${id}/cancel`).finally(refresh);
    toast("The job is being stopped. What it has done so far stays.");
  }
  return cancelling ? linkButton("Stopping…", null) : button("Cancel the job", cancel);
}

/** @param {Job} job */
export function jobActions(job) {
  if (isActive(job)) return may("clerk") && cancelButton(job);
  if (job.import) return linkButton("See the imports", "#/imports");
  if (job.dry_run) return job.state === "done" && realRunButton(job);
  const pairs = withQuery("#/reviews", {
    kind: job.kind === "look-alikes" ? "look-alike" : "doubtful-pair",
  });
  if (isMatching(job))
    return job.held > 0 && linkButton("Review the pairs", pairs, { kind: "primary" });
  const undo = button("Undo job", () => askUndo(job.id), { icon: "undo" });
  return Boolean(job.in_effect) && may("admin") && undo;
}
