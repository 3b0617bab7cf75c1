// With a token, under nginx's path prefix, and on Virtuoso behind the stand-in proxy.

import assert from "node:assert/strict";

import { duplicatePersons, EX, many, numberOf, person } from "../people.js";

const ORGANISATIONS = "http://mu.semte.ch/graphs/organizations/";
const LABEL = "<http://www.w3.org/2004/02/skos/core#prefLabel>";

const organisation = (uuid, name, kind) => `<http://mu.semte.ch/graphs/public> {
  <${EX}${uuid}> a <http://data.vlaanderen.be/ns/besluit#Bestuurseenheid> ; ${LABEL} "${name}" ;
    <http://mu.semte.ch/vocabularies/core/uuid> "${uuid}" ;
    <http://data.vlaanderen.be/ns/besluit#classificatie> <${EX}${kind}> .
  <${EX}${kind}> ${LABEL} "${kind}" }\n`;

/** Three records, of which the first is in two graphs. The store has no name for the last graph. */
const IN_ORGANISATIONS =
  organisation("a1", "Zottegem", "Gemeente") +
  organisation("b2", "Zottegem", "OCMW") +
  [
    ["lies-1", "a1"],
    ["lies-1", "b2"],
    ["lies-2", "b2"],
    ["lies-3", "c3"],
  ]
    .map(([id, uuid]) => {
      const graph = `${ORGANISATIONS}${uuid}/LoketLB-mandaat`;
      return person(id, { number: numberOf(0), given: "Lies", graph });
    })
    .join("");

const columnsAreNamed = (inStack) => async (start) => {
  const { tab } = await start({ trig: IN_ORGANISATIONS, inStack });
  await tab.visit("/", "Overview");
  await tab.search(numberOf(0));
  await tab.sees("3 records");
  assert.deepEqual(await tab.texts(".comparison thead .title"), [
    "Merged",
    "Gemeente Zottegem, OCMW Zottegem\nMaster",
    "OCMW Zottegem",
    "Organisation c3",
  ]);
};

export default {
  "a record is one column, named after its organisations": columnsAreNamed(false),
  "a record is one column, named after its organisations in Virtuoso": columnsAreNamed(true),

  async "in a stack, a sweep is tried, run, reviewed and undone"(start) {
    const { tab, stack } = await start({ inStack: true });
    const original = await stack.do("quads");
    await tab.visit("/", "Overview");
    await tab.press("Start a dry run");
    await tab.confirm("Start");
    await tab.press("Run for real");
    await tab.confirm("Merge");
    await tab.sees("Undo job");
    assert.equal(await tab.figure("Merged"), "4");
    await stack.do("go_away");
    await tab.visit("/reviews", "Hilde Schetsmans · Piet Schetsmans");
    await tab.sees("This cannot be merged now");
    await stack.do("come_back");
    await tab.press("Try again");
    await tab.page.locator("th.result").waitFor();
    await tab.press("Reject");
    await tab.confirm("Keep apart");
    await tab.visit("/", "Overview");
    assert.equal(await tab.figure("Duplicates now"), "1");
    await tab.sees("Not counting 1 decided to be different");
    await tab.visit("/jobs/2", "Sweep");
    await tab.press("Undo job");
    await tab.confirm("Undo the job");
    await tab.sees("Undo of merge");
    assert.deepEqual(await stack.do("quads"), original);
  },

  async "through an outage, the overview and a sweep say how it stands"(start) {
    const trig = many(3, (i) => duplicatePersons(i, `Lies ${i}`));
    const { service, tab, page, openTab, stack } = await start({ trig, inStack: true });
    const other = await openTab(service.token);
    await other.visit("/", "Overview");
    await stack.do("go_away", 1);
    await service.text("POST", "/reconciliate");
    await tab.visit("/jobs/1", "Sweep");
    await tab.sees("Waiting for the store");
    assert.deepEqual(await tab.texts(".heading .badge"), ["Waiting"]);
    assert.doesNotMatch(await page.locator("main").innerText(), /left|Running/);
    await other.sees("The store cannot be read");
    await tab.assertAccessible("waiting-job");
    await other.assertAccessible("outage");

    await stack.do("come_back");
    await tab.sees("Undo job");
    await other.page.getByText("The store cannot be read").waitFor({ state: "detached" });
    await other.sees("3 merged");
    await other.assertCounts();
    assert.equal(await other.figure("Duplicates now"), "0");
  },

  async "a job that fails in an outage is continued, and one that waits is cancelled"(start) {
    const trig = many(3, (i) => duplicatePersons(i, `Lies ${i}`));
    const { service, tab, stack } = await start({ trig, inStack: true });
    await stack.do("go_away");
    await service.text("POST", "/reconciliate");
    await tab.visit("/jobs/1", "Sweep");
    await tab.sees("The job failed");
    await stack.do("come_back");
    await tab.press("Continue the job");
    await tab.press("Undo job");

    await stack.do("go_away", 1);
    await tab.confirm("Undo the job");
    await tab.sees("Checking for later changes · 0 of 3");
    await tab.press("Cancel the job");
    await tab.sees("The job is being stopped");
    await tab.sees("The job was cancelled");
    await tab.assertCounts();
    assert.equal((await service.get("/jobs/1")).in_effect, 3);
  },
};
