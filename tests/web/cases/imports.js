import assert from "node:assert/strict";

import { many } from "../people.js";
import { twoSheets } from "../workbook.js";

const PEOPLE = [
  ["Marieke", "Vandenberghe", "marieke@example.org", "Liège"],
  ["Osman", "Yilmaz", "osman@example.net", "Namur"],
  ["Ingrid", "Solberg", "ingrid@example.com", "Gent"],
];
const exportOf = (header, people) =>
  [header, ...people.map((row, i) => [i + 1, ...row].join(","))].join("\n");
const CRM = exportOf("id,first_name,last_name,email,City", PEOPLE);
const SHOP = exportOf("id,first_name,last_name,email,Town", PEOPLE.toReversed());

async function choose(tab, text) {
  await tab.visit("/imports/new", "Import sources");
  await tab.upload("export.csv", text);
}

export default {
  async "a second export is previewed, mapped, imported and taken back"(start) {
    const { service, tab, page } = await start({ trig: "" });
    await service.text("POST", "/sources?system=crm", CRM);
    const before = await service.text("GET", "/export/masters");
    await choose(tab, SHOP);
    await tab.press("Preview");
    await tab.sees("looks like someone else");

    await page.getByLabel("System it comes from").fill("shop");
    await tab.press("Preview");
    const town = page.getByLabel("Field for Town");
    assert.equal(await town.inputValue(), "City");
    assert.deepEqual(
      [await tab.figure("New sources"), await tab.figure("Masters joined")],
      ["3", "3"],
    );
    await tab.assertAccessible("import-preview");
    await town.selectOption("Town");
    await tab.sees("Chosen");
    assert.equal(await service.text("GET", "/export/masters"), before);

    await tab.press("Import");
    await tab.sees("3 masters from 6 sources");
    assert((await service.get("/single-view")).fields.includes("Town"));
    await tab.visit("/imports", "Imports");
    await tab.assertAccessible("imports");
    await town.selectOption("City");
    await tab.confirm("Change");
    assert(!(await service.get("/single-view")).fields.includes("Town"));
    await tab.press("Take back 2");
    await tab.confirm("Take back");
    await tab.sees("Done");
    await tab.follow("See the imports");
    await tab.sees("Taken back");
    assert.equal(await service.text("GET", "/export/masters"), before);
  },

  async "a cancelled import stores nothing"(start) {
    const { service, tab } = await start({ trig: "" });
    await choose(tab, `id,name\n${many(200_000, (i) => `${i},Name ${i}\n`)}`);
    const release = await tab.holdBack(/\/sources\?/);
    await tab.press("Import");
    await tab.press("Cancel");
    await tab.sees("Cancelling…");
    release();
    await tab.sees("Nothing has changed.");
    assert.equal((await service.get("/single-view")).sources, 0);
  },

  async "an import that could no longer be cancelled says so"(start) {
    const { service, tab } = await start({ trig: "" });
    await choose(tab, CRM);
    const releaseCancel = await tab.holdBack(/running-imports/);
    const release = await tab.holdBack(/\/sources\?/);
    await tab.press("Import");
    await tab.press("Cancel");
    release();
    await tab.sees("It was too late to cancel");
    releaseCancel();
    await tab.sees("Take back");
    assert.equal((await service.get("/single-view")).sources, 3);
  },

  async "a sheet of a workbook is imported, and exported as a workbook"(start) {
    const { tab, page } = await start({ trig: "" });
    await tab.visit("/masters", "Single view");
    await tab.follow(/^Import$/);
    await page.getByLabel("File", { exact: true }).setInputFiles(twoSheets());
    await page.getByLabel("Sheet").selectOption("Members");
    await tab.press("Import");
    await tab.sees("2 sources added, 0 replaced, from the sheet 'Members'");
    await tab.assertCounts();
    assert.match((await tab.download("Export for Excel")).text, /^PK/);
  },

  async "the matcher's report leads to its weakest master"(start) {
    const { service, tab, page } = await start({ trig: "" });
    await service.addCustomers();
    const { weakest } = (await service.get("/single-view")).model.report;
    await tab.visit("/matching", "What each agreement weighs");
    assert.match(await page.getByRole("row", { name: "first_name" }).innerText(), /Given name/);
    await tab.assertAccessible("matching");
    await page.locator(".row-link").first().click();
    await tab.sees(`Master ${weakest[0].master} · ${weakest[0].size} sources`);
  },
};
