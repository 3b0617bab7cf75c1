import assert from "node:assert/strict";

import { ID } from "../people.js";

export default {
  async "a name finds its records, merges and reviews"(start) {
    const { service, tab, page } = await start();
    await service.runJob("/reconciliate");
    await tab.visit("/merges", "Merges");
    await tab.search("koenraad voorbeelt");
    await tab.heading("Search");
    await tab.follow("Koen");
    await tab.sees("Links that move");
    await page.goBack();
    await tab.search("Schetsmans");
    await tab.heading("Reviews");
    await tab.heading("In the store");
    assert.doesNotMatch(page.url() + (await page.content()), /58113006242/);
    await tab.assertAccessible("search");

    for (const name of ["Hilde", "Piet"]) await page.getByRole("checkbox", { name }).check();
    await tab.press("Merge the ticked…");
    await tab.sees("They may not be the same");
  },

  async "a link from elsewhere finds a person, and leaves the address"(start) {
    const { tab, page } = await start();
    await tab.visit(`/search/${encodeURIComponent(`${ID}hilde`)}`, "In the store");
    await tab.sees("Hilde Schetsmans");
    assert.match(page.url(), /#\/search$/);
  },

  async "a search that the service refuses shows why, and not an empty list"(start) {
    const { tab } = await start();
    await tab.visit("/merges", "Merges");
    await tab.search("00000000000");
    await tab.sees("key is empty or a placeholder");
    await tab.search("a ".repeat(20));
    await tab.heading("Search");
    await tab.sees("That cannot be searched for");
  },

  async "a searched number is masked also when it lacks a digit"(start) {
    const { tab, page } = await start();
    await tab.visit("/", "Overview");
    await tab.search("71.04.12-124.6");
    await tab.heading("One number");
    assert.doesNotMatch(await page.content(), /71\W?04\W?12/);
    await tab.visit("/merges", "Merges");
    await tab.search("64.09.03-201.4");
    await tab.sees("Merges of ••.••.••-•••.••");
  },

  async "a held number leads to its review, and a rejected one to its decision"(start) {
    const { service, tab } = await start();
    await tab.visit(`/jobs/${await service.runJob("/reconciliate?dry-run")}`, "Dry run");
    await tab.follow("Hilde");
    await tab.press("Decide it");
    await tab.sees("Review it");
    await tab.sees(/Hilde Schetsmans \(hilde\) and Piet Schetsmans \(piet\) differ in/);
    await tab.assertAccessible("held-lookup");
    await tab.press("Review it");
    await tab.press("Reject");
    await tab.confirm("Keep apart", "Mother and son");
    await tab.visit("/", "Overview");
    await tab.search("58113006242");
    await tab.press("See who decided");
    await tab.sees("Mother and son");
  },
};
