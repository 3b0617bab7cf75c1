import { get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { refresh } from "../lib/navigation.js";
import { inProfile, may } from "../lib/session.js";
import { activityChart, activityLegend, activityOn } from "../parts/chart.js";
import { button } from "../parts/controls.js";
import { duplicateCount } from "../parts/duplicate_count.js";
import { dryRunButton } from "../parts/job_actions.js";
import { isActive, jobTable } from "../parts/job_summary.js";
import { card, empty, heading, stat, stats, table } from "../parts/layout.js";
import { namedResource } from "../parts/person_records.js";
import { poll } from "../parts/poll.js";
import { registrySearch } from "../parts/registry_search.js";
import { showWaiting } from "../parts/shell.js";
import { toast } from "../parts/toast.js";

/** @typedef {{jobs: Job[], queue: Queue, held: number, days: Day[]}} Activity */

/** @returns {Promise<Activity>} */
async function readActivity() {
  const paths = [
    "jobs?limit=6",
    "queue?limit=10",
    inProfile("reviews", { limit: 1 }),
    inProfile("activity", { days: 30 }),
  ];
  const [{ jobs }, queue, { total }, { days }] = await Promise.all(paths.map(get));
  return { jobs, queue, held: total, days };
}

/**
 * Changes when the duplicates may have. A job that runs is left to end first.
 * @param {Activity} activity
 */
const milestoneOf = ({ jobs, held, days }) =>
  JSON.stringify([
    jobs.find((job) => !isActive(job))?.finished,
    jobs.some(isActive) || [held, days],
  ]);

/** @param {Day[]} days */
function activityCard(days) {
  const isQuiet = !days.some(activityOn);
  return card(
    "The last 30 days",
    !isQuiet && activityLegend(days),
    isQuiet
      ? empty("merge", "No merges or holds yet", "They appear here day by day.")
      : activityChart(days),
  );
}

/** @param {Job[]} jobs */
function jobsCard(jobs) {
  return card(
    "Recent jobs",
    jobs.length > 0 && h("a", { href: "#/jobs" }, "All jobs"),
    jobs.length
      ? jobTable(jobs)
      : empty("jobs", "No jobs yet", "Start a dry run to see what a sweep would change."),
  );
}

async function retryAll() {
  const { retried } = await post("queue/retry");
  toast(`${counted(retried, "change")} went back into the queue.`);
  refresh();
}

/** @param {Queue} queue */
function setAsideCard(queue) {
  if (queue.set_aside === 0) return null;
  const retry = may("admin") && button("Retry all", retryAll);
  return card(
    "Changes set aside",
    retry,
    table(
      ["Resource", "Why", "Attempts"],
      queue.items.map((item) => [namedResource(item.iri), item.error, number(item.attempts)]),
    ),
  );
}

/** @type {View} */
export async function overview({ signal }) {
  let [store, activity] = await Promise.all([get("store"), readActivity()]);
  const live = h("div", "contents");
  const duplicates = duplicateCount(signal);

  function draw() {
    const { jobs, queue, held, days } = activity;
    const isEmbedded = store.kind === "embedded";
    fill(
      live,
      stats(
        duplicates.stat,
        stat(
          "Waiting for review",
          number(held),
          held ? h("a", { href: "#/reviews" }, "Start reviewing") : "Nothing to decide",
        ),
        stat(
          "Queue",
          number(queue.waiting),
          queue.set_aside ? `${number(queue.set_aside)} set aside` : "Changes still to check",
        ),
        stat(
          "Store",
          isEmbedded ? "Embedded" : "SPARQL",
          isEmbedded ? "In the data folder" : store.endpoint,
        ),
      ),
      setAsideCard(queue),
      activityCard(days),
      jobsCard(jobs),
    );
  }

  const pause = () => (activity.jobs.some(isActive) ? 500 : 3000);
  poll(signal, pause(), async () => {
    const before = activity;
    activity = await readActivity();
    if (JSON.stringify(activity) === JSON.stringify(before)) return pause();
    if (milestoneOf(activity) !== milestoneOf(before)) duplicates.outdate();
    showWaiting(activity.held);
    draw();
    return pause();
  });

  draw();
  const actions = [registrySearch(), dryRunButton()];
  return [heading("Overview", { actions }), duplicates.trouble, live];
}
