import assert from "node:assert/strict";

import { duplicatePersons, EX, many, person } from "../people.js";

/** Three merges by one sweep. Then somebody corrects the name that the first gave its master. */
async function sweepAndEdit(start) {
  const trig = many(3, (i) => duplicatePersons(i, `Lies ${i}`)) + person("0-1", { family: "Mas" });
  const started = await start({ trig, inStack: true });
  await started.service.runJob("/reconciliate");
  const name = (text) =>
    `DATA { GRAPH <${EX}graph> { <${EX}0-0> <http://xmlns.com/foaf/0.1/familyName> "${text}" } }`;
  await started.stack.do("update", `DELETE ${name("Mas")}`);
  await started.stack.do("update", `INSERT ${name("Maes")}`);
  return started;
}

export default {
  async "the overview follows a sweep by someone else, and all counts follow its undo"(start) {
    const { service, tab, page } = await start();
    const original = await service.quads();
    await tab.visit("/", "Overview");
    await tab.sees("No jobs yet");
    await service.runJob("/reconciliate");
    await tab.sees("4 merged · 2 held");
    await tab.assertCounts();
    assert.equal(await tab.figure("Duplicates now"), "2");
    await tab.assertAccessible("overview");

    await tab.follow("Sweep #1");
    await tab.press("Undo job");
    await tab.confirm("Undo the job", "The wrong day");
    await tab.sees("Undo of merge");
    assert.deepEqual(await service.quads(), original);
    assert.deepEqual((await service.get("/jobs/2")).progress, { done: 4, total: 4 });

    await tab.visit("/jobs/1", "Sweep");
    assert.deepEqual(await tab.texts(".stat dt"), ["Groups", "Undone", "Held"]);
    assert.equal(await page.getByRole("button", { name: "Undo job" }).count(), 0);
    await tab.assertAccessible("undone-sweep");
    await tab.visit("/", "Overview");
    assert.match(
      await page.locator(".chart").getAttribute("aria-label"),
      /0 merged, 4 undone, 2 held$/,
    );
  },

  async "an open list of jobs shows those that others start"(start) {
    const { service, tab, page } = await start();
    await page.clock.install();
    await tab.visit("/jobs", "Jobs");
    await service.runJob("/reconciliate?dry-run");
    await page.clock.fastForward(3000);
    await tab.sees("4 to merge · 2 to hold");
    await tab.assertAccessible("jobs");
  },

  async "an undo of a job that conflicts offers the ways on, in plain words"(start) {
    const { service, tab, page } = await sweepAndEdit(start);
    await tab.visit("/jobs/1", "Sweep");
    await tab.press("Undo job");
    await tab.confirm("Undo the job");
    await tab.sees("Nothing was undone: 1 of 3 merges had been changed afterwards.");
    await tab.assertAccessible("failed-undo");
    await tab.follow("Undo of merge");
    await tab.sees("Open the merge");
    await page.goBack();
    await tab.press("Undo the others");
    await tab.confirm("Undo the job");
    await tab.sees("Done");
    assert.equal((await service.get("/jobs/1")).in_effect, 1);
    await tab.visit("/jobs/1", "Sweep");
    assert.equal(await tab.figure("Still merged"), "1");
  },

  async "an undo of a merge that conflicts shows the later change, and undoes the rest"(start) {
    const { service, tab, page } = await sweepAndEdit(start);
    const [{ id }] = (await service.get(`/merges?iri=${EX}0-1`)).merges;
    await tab.visit(`/merges/${id}`, "Lies 0 Mas");
    await tab.press("Undo");
    await page.keyboard.press("Enter");
    await tab.sees("The records were changed after this merge");
    await tab.sees("0-0, family name: Maes");
    await tab.assertAccessible("conflict");
    await tab.confirm("Undo the rest");
    await tab.sees("This merge was undone");
  },

  async "an undo that a later merge is in the way of leads to that merge"(start) {
    const { service, tab, page } = await start();
    await service.text("POST", "/reconciliate/71041212465");
    await service.addData(duplicatePersons(0, "Lies").replaceAll(/"\d{11}"/g, '"71041212465"'));
    await service.text("POST", "/reconciliate/71041212465");
    await tab.visit("/merges/1", "Lies Proefman");
    await tab.press("Undo");
    await tab.press("Undo the merge");
    await tab.sees("builds on merge 1; undo it first");
    await page.getByRole("dialog").getByRole("link").first().click();
    await tab.press("Undo");
    await tab.confirm("Undo the merge");
    assert.deepEqual(
      (await service.get("/merges")).merges.map(({ state }) => state),
      ["undone", "done"],
    );
  },
};
