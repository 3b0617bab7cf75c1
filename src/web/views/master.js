import { get } from "../lib/api.js";
import { describeDoc, flatten, isIdField } from "../lib/documents.js";
import { h } from "../lib/dom.js";
import { counted, words } from "../lib/format.js";
import { may } from "../lib/session.js";
import { comparison, value } from "../parts/comparison.js";
import { button } from "../parts/controls.js";
import { evidenceBars, likelihood } from "../parts/evidence.js";
import { badge, card, dotted, heading, scroller, table } from "../parts/layout.js";
import {
  deleteSource,
  mergeWithAnother,
  pinValue,
  takeOut,
  withdrawDecision,
} from "../parts/master_actions.js";
import { editSource } from "../parts/source_editor.js";
import { byline } from "../parts/wording.js";

const MOST_SOURCES = 100;

/**
 * @param {FullMaster} master
 * @param {string[]} fields
 */
function valuesCard({ master, sources, origins, reasons }, fields) {
  const golden = flatten(master);
  /** @type {import("../parts/comparison.js").Column[]} */
  const columns = reasons.slice(0, MOST_SOURCES).map(({ source, system }, index) => {
    const values = flatten(sources[index]);
    return {
      name: source,
      head: [h("div", "title", source), h("small", "", system || "Source")],
      cell: (field) =>
        values.has(field) &&
        value(values.get(field), origins[field]?.sources.includes(source) ? "kept" : "plain"),
    };
  });
  columns.unshift({
    name: "Master",
    look: "result",
    head: [
      h("div", "title", "Master"),
      h("small", "", `From ${counted(sources.length, "source")}`),
    ],
    cell: (field) =>
      origins[field]?.pin
        ? h("div", "title", golden.get(field), badge("Pinned", "accent"))
        : golden.has(field) && value(golden.get(field)),
  });
  const legend = h(
    "div",
    { class: "legend", "aria-hidden": "true" },
    value("Origin of the value", "kept"),
  );
  return card(
    "Values",
    legend,
    scroller("The master and its sources", comparison(fields, words, columns)),
  );
}

/**
 * @param {FullMaster} master
 * @param {SingleView} view
 */
function sourcesCard({ sources, reasons }, view) {
  const rows = reasons.slice(0, MOST_SOURCES).map((membership, index) => {
    const { source, reason, probability, evidence } = membership;
    const action = (/** @type {string} */ text, /** @type {() => void} */ run) =>
      button(text, run, { kind: "quiet", label: `${text} ${source}` });
    return h(
      "li",
      "",
      h(
        "div",
        "source-head",
        h(
          "div",
          "title",
          h("strong", "", source),
          reason === "alone" && badge("The only source"),
          reason === "decision" && badge("By decision", "accent"),
          reason === "match" && probability !== undefined && likelihood(probability),
        ),
        may("clerk") &&
          h(
            "div",
            "actions",
            action("Edit", () => editSource(sources[index], membership, view)),
            sources.length > 1 && action("Take out", () => takeOut(source)),
            may("admin") && action("Delete", () => deleteSource(source, sources.length === 1)),
          ),
      ),
      evidence && h("details", "", h("summary", "", "Why it belongs"), evidenceBars(evidence)),
    );
  });
  const unshown = sources.length - rows.length;
  return card(
    "Sources",
    null,
    h("ul", "sources", rows),
    unshown > 0 && h("p", "card-note", `And ${counted(unshown, "more source")}.`),
  );
}

/** @param {Decision} decision */
function decisionText({ kind, sources, others, field, value: pinned }) {
  if (kind === "pin") return `${words(field ?? "")} is pinned to ${pinned ?? "nothing"}`;
  return `${sources.join(", ")} ${kind === "merge" ? "merged with" : "kept apart from"} ${others.join(", ")}`;
}

/** @param {Decision[]} decisions */
function decisionsCard(decisions) {
  return (
    decisions.length > 0 &&
    card(
      "Decisions",
      null,
      table(
        ["Decision", "When, who and why", "Action"],
        decisions.map((decision) => [
          decisionText(decision),
          h("span", "muted", byline(decision, decision.created)),
          may("clerk") && button("Withdraw", () => withdrawDecision(decision), { kind: "quiet" }),
        ]),
      ),
    )
  );
}

/** @type {View} */
export async function masterView({ ids: [id] }) {
  /** @type {[FullMaster, SingleView]} */
  const [master, view] = await Promise.all([get(`masters/${id}`), get("single-view")]);
  const filled = [master.master, ...master.sources].flatMap((doc) => [...flatten(doc).keys()]);
  const fields = [...new Set([...filled, ...Object.keys(master.origins)])].filter(
    (field) => !isIdField(view, field),
  );
  return [
    heading(describeDoc(master.master, view).name, {
      back: ["Single view", "#/masters"],
      about: dotted(
        `Master ${master._id}`,
        counted(master.sources.length, "source"),
        master._id !== id && `master ${id} was merged into it`,
      ),
      actions: may("clerk") && [
        button("Pin a value", () => pinValue(master, fields)),
        button("Merge with…", () => mergeWithAnother(master, view), { icon: "merge" }),
      ],
    }),
    valuesCard(master, fields),
    sourcesCard(master, view),
    decisionsCard(master.decisions),
  ];
}
