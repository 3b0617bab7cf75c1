import assert from "node:assert/strict";

import { duplicatePersons, EX } from "../people.js";

export default {
  async "named IRIs are previewed, and a doubt is confirmed"(start) {
    const trig = duplicatePersons(1, "Lies") + duplicatePersons(2, "Lies");
    const { service, tab, page } = await start({ trig });
    await tab.visit("/merges", "Merges");
    await tab.follow("Merge by IRI");
    await page.getByLabel("Keep this IRI").fill(`${EX}1-0`);
    await page.getByLabel("Merge these into it").fill(`${EX}nobody`);
    await tab.press("Show the plan");
    await tab.sees("No graph that is read mentions");
    await page.getByLabel("Merge these into it").fill(`${EX}2-1`);
    await tab.press("Show the plan");
    await tab.sees("more than one valid national number");
    await tab.assertAccessible("named-merge");
    assert.deepEqual((await service.get("/merges")).merges, []);
    await tab.press("Merge anyway");
    await tab.confirm("Merge");
    await tab.heading("Lies");
    assert.deepEqual((await service.get("/merges")).merges[0].retired, [`${EX}2-1`]);
  },

  async "a list is tried, run for real and undone"(start) {
    const { service, tab } = await start({
      trig: duplicatePersons(1, "An") + duplicatePersons(2, "Bo"),
    });
    await tab.visit("/merges/new", "Merge by IRI");
    await tab.press("Merge a list…");
    await tab.upload("pairs.csv", `${EX}1-1,${EX}1-0\n${EX}2-1,${EX}2-0\n`);
    await tab.confirm("Start");
    await tab.press("Run for real");
    await tab.confirm("Merge", "From the town's list");
    await tab.press("Undo job");
    const { merges } = await service.get("/merges");
    assert.deepEqual(merges.map(({ master, note }) => `${master}: ${note}`).sort(), [
      `${EX}1-1: From the town's list`,
      `${EX}2-1: From the town's list`,
    ]);
    await tab.confirm("Undo the job");
    await tab.sees("Undo of merge");
  },

  async "what a list holds can be decided"(start) {
    const { service, tab } = await start({
      trig: duplicatePersons(1, "An") + duplicatePersons(2, "An"),
    });
    await service.text("POST", "/merges/list", `${EX}2-1,${EX}1-0\n`);
    await tab.visit("/jobs/1", "Groups");
    await tab.follow(/^An$/);
    await tab.press("Decide it");
    await tab.press("Merge anyway");
    await tab.confirm("Merge");
    assert.equal((await service.get("/merges")).merges[0].master, `${EX}2-1`);
  },

  async "each profile has its own counts, sweep and words"(start) {
    const settings = `[profiles.companies]
      class = "${EX}Company"
      key = ["${EX}number"]
      key_check = "kbo"
      fields = ["${EX}name"]`;
    const company = (id) =>
      `<${EX}${id}> a <${EX}Company> ; <${EX}number> "0207451227" ; <${EX}name> "Het Anker" .`;
    const trig =
      `<${EX}graph> { ${company("a")} ${company("b")} }` +
      duplicatePersons(1, "An") +
      duplicatePersons(2, "Bo");
    const { service, tab, page } = await start({ trig, settings });
    await tab.visit("/", "Overview");
    assert.equal(await tab.figure("Duplicates now"), "2");
    await page.getByLabel("Profile").selectOption("companies");
    await tab.sees("Enterprise numbers that are shared");
    await tab.assertCounts();
    await tab.assertAccessible("profile");
    await tab.press("Start a dry run");
    await tab.confirm("Start");
    await tab.press("Run for real");
    await tab.confirm("Merge");
    await tab.sees("Undo job");
    await tab.visit("/merges", "Merges");
    assert.match(String(await tab.texts("tbody tr")), /^Het Anker\s+0207451227/);
    assert.equal((await service.get("/report")).duplicates, 2);
  },

  async "a finding leads to its repair"(start) {
    const second = `<${EX}1-0> <http://xmlns.com/foaf/0.1/givenName> "Liesje"`;
    const { service, tab, page } = await start({
      trig: `${duplicatePersons(1, "Lies")} <${EX}graph> { ${second} }`,
    });
    await tab.visit("/jobs", "Jobs");
    await tab.press("Inspect");
    await tab.follow("Several values where one is expected");
    await page.getByLabel("The value to keep").selectOption("Liesje");
    await tab.assertAccessible("finding");
    await tab.press("Merge now");
    await tab.confirm("Merge");
    await page.waitForURL(/#\/merges\/\d+/);
    const names = (await service.quads()).filter((quad) => /1-0> .*givenName/.test(quad));
    assert.deepEqual(names, [`${second} <${EX}graph> .`]);
  },
};
