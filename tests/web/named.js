import assert from "node:assert/strict";

import { duplicatePersons } from "./harness.js";

const EX = "http://example.org/";

export const namedTests = {
  async "named IRIs are previewed, and a doubt is confirmed"(start) {
    const quads = duplicatePersons(1, "Lies") + duplicatePersons(2, "Lies");
    const { service, tab, page } = await start({ quads });
    await tab.visit("/merges", "Merges");
    await tab.follow("Merge by IRI");
    await page.getByLabel("Keep this IRI").fill(`${EX}1-0`);
    await page.getByLabel("Merge these into it").fill(`${EX}nobody`);
    await tab.press("Show the plan");
    await tab.sees("No graph that is read mentions");
    await page.getByLabel("Merge these into it").fill(`${EX}2-1`);
    await tab.press("Show the plan");
    await tab.sees("more than one valid key");
    await tab.assertAccessible();
    assert.deepEqual((await service.get("/merges")).merges, []);
    await tab.press("Merge anyway");
    await tab.confirm("Merge");
    await tab.heading("Lies");
    assert.deepEqual((await service.get("/merges")).merges[0].retired, [`${EX}2-1`]);
  },

  async "a finding leads to its repair"(start) {
    const second = `<${EX}1-0> <http://xmlns.com/foaf/0.1/givenName> "Liesje" <${EX}graph> .\n`;
    const { service, tab, page } = await start({ quads: duplicatePersons(1, "Lies") + second });
    await tab.visit("/jobs", "Jobs");
    await tab.press("Inspect");
    await tab.follow("Several values where one is expected");
    await page.getByLabel("The value to keep").selectOption("Liesje");
    await tab.assertAccessible();
    await tab.press("Merge now");
    await tab.confirm("Merge");
    await page.waitForURL(/#\/merges\/\d+/);
    const names = (await service.quads()).filter((quad) => /1-0> .*givenName/.test(quad));
    assert.deepEqual(names, [second.trim()]);
  },
};
