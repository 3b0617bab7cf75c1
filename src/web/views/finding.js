import { ApiError, getLines, withQuery } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { learnGraphNames } from "../lib/graph_names.js";
import { noteNumber } from "../lib/mask.js";
import { chooseProfile, may } from "../lib/session.js";
import { reasonLabel, shortName } from "../lib/vocabulary.js";
import { field, select } from "../parts/controls.js";
import { card, heading, notice, table } from "../parts/layout.js";
import { previewOf } from "../parts/named_merge.js";
import { namedField, namedGraph, namedResource } from "../parts/person_records.js";
import { inWords } from "../parts/wording.js";

/**
 * Of several values, the user chooses the one to keep.
 * @param {NamedMerge} repair
 * @param {Finding["statements"]} statements
 */
async function repairParts(repair, statements) {
  const preview = h("div", "contents", await previewOf(repair));
  const [[predicate, proposed] = []] = Object.entries(repair.values ?? {});
  if (!predicate) return preview;
  const labelOf = (/** @type {string} */ value) =>
    statements.find(({ subject }) => subject === value)?.value ?? value;
  const values = new Set(statements.flatMap((it) => (it.predicate === predicate ? it.value : [])));
  const choice = select([...values].map((value) => [value, labelOf(value)]));
  choice.value = proposed ?? "";
  choice.onchange = async () => {
    const { value } = choice;
    fill(preview);
    const content = await previewOf({ ...repair, values: { [predicate]: value } });
    if (value === choice.value) fill(preview, content);
  };
  return [h("div", "card padded", field("The value to keep", choice)), preview];
}

/**
 * One finding of an inspection, and its repair.
 * @type {View}
 */
export async function findingView({ ids: [job, id] }) {
  /** @type {Finding[]} */
  const [finding] = await getLines(
    withQuery(`jobs/${job}/plan`, { after: Number(id) - 1, limit: 1 }),
  );
  if (finding?.id !== id)
    throw new ApiError(404, `Job ${job} has no finding ${id}, or keeps it no longer.`);
  const { reason, message, statements, repair } = finding;
  chooseProfile(finding.profile);
  await learnGraphNames(statements.map(({ graph }) => graph));
  if (reason === "invalid-key") for (const { value } of statements) noteNumber(value);
  const rows = statements.map(({ subject, predicate, value, graph }) => [
    namedResource(subject),
    namedField(predicate),
    value.includes("://") ? shortName(value) : value,
    reason !== "invalid-key" && namedGraph(graph),
  ]);
  return [
    heading(reasonLabel(reason), {
      back: [`Job ${job}`, `#/jobs/${job}`],
      about: inWords(message),
    }),
    card("What was found", null, table(["About", "Field", "Value", "Graph"], rows)),
    repair
      ? may("clerk") && (await repairParts(repair, statements))
      : notice("plain", "Correct it where it was entered", "Only its owner knows what is right."),
  ];
}
