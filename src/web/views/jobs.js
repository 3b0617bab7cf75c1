import { get, withQuery } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { dryRunButton, inspectButton } from "../parts/job_actions.js";
import { isActive, jobTable } from "../parts/job_summary.js";
import { empty, heading } from "../parts/layout.js";
import { PAGE_SIZE, pager } from "../parts/pager.js";
import { poll } from "../parts/poll.js";

/** @type {View} */
export async function jobsView({ query, signal }) {
  const before = query.get("before");
  const list = h("div", "card");

  async function draw() {
    /** @type {{jobs: Job[], next: string | null}} */
    const { jobs, next } = await get(withQuery("jobs", { before, limit: PAGE_SIZE }));
    fill(
      list,
      jobs.length
        ? jobTable(jobs)
        : empty("jobs", "No jobs yet", "Start a dry run to see what a sweep would change."),
      pager((cursor) => withQuery("#/jobs", { before: cursor }), before, next && jobs.at(-1)?.id),
    );
    return jobs.some(isActive) ? 500 : undefined;
  }

  poll(signal, await draw(), draw);
  return [
    heading("Jobs", {
      about: "Sweeps, regroupings, searches, dry runs and undos.",
      actions: [inspectButton(), dryRunButton()],
    }),
    list,
  ];
}
