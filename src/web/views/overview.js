import { get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { goSearching, refresh } from "../lib/navigation.js";
import { activityChart, activityLegend } from "../parts/chart.js";
import { button, searchBox } from "../parts/controls.js";
import { dryRunButton } from "../parts/job_actions.js";
import { isActive, jobTable } from "../parts/job_summary.js";
import { card, empty, heading, later, notice, stat, stats, table } from "../parts/layout.js";
import { namedResource } from "../parts/person_records.js";
import { poll } from "../parts/poll.js";
import { countWaiting } from "../parts/shell.js";

/** @returns {Promise<{jobs: Job[], queue: Queue, held: number, days: Day[]}>} */
async function readActivity() {
  const paths = ["jobs?limit=6", "queue?limit=10", "reviews?limit=1", "activity?days=30"];
  const [{ jobs }, queue, { total }, { days }] = await Promise.all(paths.map(get));
  return { jobs, queue, held: total, days };
}

const lastEnded = (/** @type {Job[]} */ jobs) => jobs.find((job) => !isActive(job))?.id;

/**
 * Counting asks the store, which may be slow or away.
 * @param {Element} failure
 */
function duplicatesNow(failure) {
  const count = get("report").then(({ duplicates, warning }) => {
    fill(failure, warning && notice("warn", "Nothing was found to compare", warning));
    return number(duplicates);
  });
  return later(count, h("span", "spinner"), (message) => {
    fill(failure, notice("bad", "The store cannot be read", message, button("Try again", refresh)));
    return "Unknown";
  });
}

/** @param {Day[]} days */
function activityCard(days) {
  const isQuiet = days.every(({ merged, held }) => merged + held === 0);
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

/** @param {Queue} queue */
function setAsideCard(queue) {
  if (queue.set_aside === 0) return null;
  const retry = button("Retry all", () => post("queue/retry").then(refresh));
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
  const failure = h("div", "contents");
  const live = h("div", "contents");
  let duplicates = duplicatesNow(failure);

  function draw() {
    const { jobs, queue, held, days } = activity;
    const isEmbedded = store.kind === "embedded";
    fill(
      live,
      stats(
        stat("Duplicates now", duplicates, "Numbers that persons share"),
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
    // Counting reads every key in the store, which is too much to repeat after each delta.
    if (lastEnded(activity.jobs) !== lastEnded(before.jobs)) duplicates = duplicatesNow(failure);
    if (activity.held !== before.held) countWaiting();
    draw();
    return pause();
  });

  draw();
  const lookup = searchBox(
    "Check one national number",
    "",
    (key) => key && goSearching("#/lookup", key),
  );
  return [heading("Overview", { actions: [lookup, dryRunButton()] }), failure, live];
}
