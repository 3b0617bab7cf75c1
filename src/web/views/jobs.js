import { get, withQuery } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { dryRunButton, inspectButton } from "../parts/job_actions.js";
import { isActive, jobTable } from "../parts/job_summary.js";
import { empty, heading } from "../parts/layout.js";
import { PAGE_SIZE, pager } from "../parts/pager.js";
import { poll, whenChanged } from "../parts/poll.js";

/** @type {View} */
export async function jobsView({ query, signal }) {
  const before = query.get("before");
  const list = h("div", "card");

  const addressOf = (/** @type {string=} */ cursor) => withQuery("#/jobs", { before: cursor });
  const drawList = whenChanged((/** @type {{jobs: Job[], next: string | null}} */ { jobs, next }) =>
    fill(
      list,
      jobs.length
        ? jobTable(jobs)
        : empty("jobs", "No jobs yet", "Start a dry run to see what a sweep would change."),
      pager(addressOf, before, next && jobs.at(-1)?.id),
    ),
  );

  async function draw() {
    const page = await get(withQuery("jobs", { before, limit: PAGE_SIZE }));
    drawList(page);
    return page.jobs.some(isActive) ? 500 : 3000;
  }

  poll(signal, await draw(), draw);
  return [
    heading("Jobs", {
      about: "Sweeps, regroupings, searches, inspections, dry runs and undos.",
      actions: [inspectButton(), dryRunButton()],
    }),
    list,
  ];
}
