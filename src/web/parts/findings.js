// What an inspection has found.

import { getLines, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { reasonLabel } from "../lib/vocabulary.js";
import { card, empty, rowLink, table } from "./layout.js";
import { PAGE_SIZE, pager } from "./pager.js";
import { namedResource } from "./person_records.js";
import { inWords } from "./wording.js";

/**
 * @param {Job} job
 * @param {URLSearchParams} query
 */
export async function findingsCard(job, query) {
  const after = query.get("after");
  /** @type {Finding[]} */
  const found = await getLines(withQuery(`jobs/${job.id}/plan`, { after, limit: PAGE_SIZE + 1 }));
  const findings = found.slice(0, PAGE_SIZE);
  const rows = findings.map(({ id, reason, members, message }) => [
    rowLink(reasonLabel(reason), `#/jobs/${job.id}/findings/${id}`),
    namedResource(members[0]),
    h("span", "muted", inWords(message)),
  ]);
  const why = job.findings ? "Its findings are no longer kept." : "The inspection found nothing.";
  return card(
    "Findings",
    null,
    rows.length
      ? table(["Finding", "About", "Summary"], rows)
      : empty("check", "Nothing to show", why),
    pager(
      (cursor) => withQuery(`#/jobs/${job.id}`, { after: cursor }),
      after,
      found.length > PAGE_SIZE && findings.at(-1)?.id,
    ),
  );
}
