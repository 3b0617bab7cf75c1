import assert from "node:assert/strict";

import { HTML_NAME } from "../people.js";

export default {
  async "a search with a typo finds a master, whose sources are taken out and merged"(start) {
    const { service, tab, page } = await start({ trig: "" });
    const masterOf = async (source) => (await service.get(`/sources/${source}`)).master;
    await service.addCustomers();
    await tab.visit("/masters", "Single view");
    await tab.search("okonyo");
    await page.getByRole("link", { name: "Marit" }).waitFor({ state: "detached" });
    await tab.heading("Single view");
    assert.deepEqual(await tab.texts(".row-link"), ["Robert Okonjo"]);
    assert.doesNotMatch(page.url(), /okonyo/);
    await tab.assertAccessible("masters");

    await tab.follow("Robert Okonjo");
    await page.getByText("Why it belongs").first().click();
    const firstNames = page.getByRole("row", { name: "First name" });
    assert.equal(await firstNames.locator(".kept").count(), 2);
    await tab.assertAccessible("master");
    await tab.press("Take out crm-2002");
    await tab.confirm("Take out");
    await tab.sees("kept apart from");
    assert.notEqual(await masterOf("crm-2002"), await masterOf("shop-102"));

    await tab.press("Merge with…");
    await page.getByLabel("Find a master").fill("penhallow");
    await page.getByRole("radio", { name: "Oscar" }).check();
    await tab.confirm("Merge");
    await tab.sees("By decision");
    assert.equal(await masterOf("shop-118"), await masterOf("shop-102"));
  },

  async "a regrouping shows what it would move, and then moves it"(start) {
    const { service, tab } = await start({ trig: "" });
    await service.addCustomers();
    await service.restart("[match.distance_fields]\nfirst_name = 1.0");
    const together = async () =>
      (await service.get("/sources/crm-2002")).master ===
      (await service.get("/sources/shop-102")).master;
    await tab.visit("/masters", "Single view");
    await tab.press("Regroup");
    await tab.confirm("Start");
    await tab.sees("Bob Okonjo");
    await tab.sees("Split off");
    await tab.assertAccessible("regrouping");
    assert(await together());
    await tab.press("Run for real");
    await tab.sees("Sources moved");
    assert(!(await together()));
  },

  async "an implausible grouping is warned of"(start) {
    const { service, tab } = await start({ quads: "" });
    const rows = Array.from({ length: 200 }, (_, id) => `${id},Test,User,test@shop.example\n`);
    await service.text("POST", "/sources", "id,first_name,last_name,email\n" + rows.join(""));
    await tab.visit("/masters", "Single view");
    await tab.sees("holds 200 of the 200 records");
    await tab.assertAccessible();
  },

  async "a decision is withdrawn, and a source deleted"(start) {
    const { service, tab, page } = await start({ trig: "" });
    await service.addCustomers();
    await service.text("POST", "/sources/crm-2002/take-out");
    const { master } = await service.get("/sources/shop-102");
    await tab.visit(`/masters/${master}`, "Robert Okonjo");
    await tab.press("Withdraw");
    await tab.confirm("Withdraw");
    await tab.press("Delete crm-2002");
    await tab.confirm("Delete");
    await page.getByRole("button", { name: "Edit crm-2002" }).waitFor({ state: "detached" });
    assert.equal((await service.get("/single-view")).sources, 39);
    assert.deepEqual((await service.get("/decisions")).decisions, []);
  },

  async "an edit changes only the value that was typed"(start) {
    const { service, tab, page } = await start({ trig: "" });
    const source = {
      _id: 7,
      name: { first: "An", last: "Peeters" },
      rrn: "71041212465",
      age: 55,
      tags: [],
    };
    const { sources } = JSON.parse(
      await service.text("POST", "/sources?system=crm", JSON.stringify(source)),
    );
    await tab.visit(`/masters/${sources[0].master}`, "An Peeters");
    await tab.press("Edit 7");
    assert.equal(await page.getByLabel("RRN").getAttribute("type"), "password");
    await page.getByLabel("Name first").fill(HTML_NAME);
    await tab.assertAccessible("edit-source");
    await tab.confirm("Save");
    await page.getByRole("cell", { name: HTML_NAME, exact: true }).waitFor();
    assert.doesNotMatch(await page.content(), /71041212465/);
    const stored = await service.get("/sources/7");
    assert.deepEqual(stored.source, { ...source, name: { first: HTML_NAME, last: "Peeters" } });
    assert.equal(stored.system, "crm");
  },

  async "a new source never replaces another, and a pinned value is exported"(start) {
    const { service, tab, page } = await start({ trig: "" });
    await service.addCustomers();
    await tab.visit("/masters", "Single view");
    await tab.press("Add a source");
    await page.getByLabel("ID", { exact: true }).fill("shop-101");
    await page.getByLabel("First name").fill("Wanda");
    await tab.press("Add");
    await tab.sees("There is a source shop-101 already");
    await page.getByLabel("ID", { exact: true }).fill("desk/1");
    await tab.confirm("Add");
    await tab.heading("Wanda");

    await tab.press("Pin a value");
    await page.getByRole("dialog").getByLabel("Value").fill("Wendy");
    await tab.confirm("Pin");
    await tab.heading("Wendy");
    await tab.follow("Single view");
    assert.match((await tab.download("Export as CSV")).text, /^\uFEFF_id.*Wendy/s);
  },

  async "an edit of a source that has changed meanwhile is refused"(start) {
    const { service, tab, page } = await start({ trig: "" });
    const put = (town) =>
      service.text("POST", "/sources", JSON.stringify({ id: 7, name: "An", town }));
    await put("Gent");
    await tab.visit("/masters/1", "An");
    await tab.press("Edit 7");
    await put("Genk");
    await page.getByLabel("Name").fill("Ann");
    await tab.press("Save");
    await tab.sees("Somebody has changed this source meanwhile");
    await tab.press("Cancel");
    await tab.sees("Genk");
    assert.equal((await service.get("/sources/7")).source.name, "An");
  },
};
