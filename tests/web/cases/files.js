import assert from "node:assert/strict";

import { example } from "../harness.js";
import { HTML_NAME, many } from "../people.js";
import { twoSheets } from "../workbook.js";

const HEADER = "id,first_name,last_name,birth_date,email,rrn\n";
const ROWS = [
  "1,Marieke,Vandenberghe,1971-04-12,marieke@example.org,71041212465\n",
  "2,Marieke,Vandenberge,1971-04-12,marieke@example.org,71.04.12-124.65\n",
  "3,Osman,Yilmaz,1988-10-03,osman@example.net,\n",
];

export default {
  async "a table is uploaded, matched and downloaded without its duplicates"(start) {
    const { tab, page } = await start();
    await tab.visit("/files", "Files");
    await tab.upload("people.csv", HEADER + ROWS.join(""));
    await tab.heading("people.csv");
    assert.deepEqual((await tab.texts(".list .badge")).slice(0, 5), [
      "ID",
      "Given name",
      "Family name",
      "Birth date",
      "Email",
    ]);
    await page.getByRole("radio", { name: "Remove" }).check();
    await tab.press("Find duplicates");
    await tab.heading("Groups");
    assert((await tab.texts("mark")).includes("Vandenberge"));
    assert.doesNotMatch(await page.content(), /124\W?65/);
    await tab.assertAccessible("files-result");
    assert.equal((await tab.download("Download the table")).text, HEADER + ROWS[0] + ROWS[2]);
  },

  async "every group can be paged to, a row kept, and the work outlasts leaving"(start) {
    const { tab, page } = await start();
    await tab.visit("/files", "Files");
    await tab.upload("Leden één.csv", `name\n${many(502, (i) => `Name ${i}\nName ${i}\n`)}`);
    await page.getByRole("radio", { name: "Identical rows" }).check();
    await page.getByRole("radio", { name: "Remove" }).check();
    await tab.press("Find duplicates");
    await page.getByLabel("Keep row 2", { exact: true }).check();
    for (let from = 1; from < 501; from += 25) {
      await tab.sees(`${from} to ${from + 24} of 502`);
      await page.getByRole("button", { name: "Next groups" }).dispatchEvent("click");
    }
    await page.getByLabel("Keep row 1004").check();
    await tab.visit("/jobs", "Jobs");
    await tab.visit("/files", "Files");
    assert.equal(await tab.figure("Duplicates"), "500");
    const { name, text } = await tab.download("Download the table");
    assert.equal(name, "Leden één-deduplicated.csv");
    const copies = (i) => (i === 0 || i === 501 ? 2 : 1);
    assert.equal(text, `name\n${many(502, (i) => `Name ${i}\n`.repeat(copies(i)))}`);
  },

  async "fuzzy groups come least sure first, and a kept row is in the download"(start) {
    const { tab, page } = await start();
    await tab.visit("/files", "Files");
    await page.locator("input[type=file]").setInputFiles(example("customers.csv"));
    await page.getByRole("radio", { name: "Remove" }).check();
    await page.getByRole("radio", { name: "Likelier than not" }).check();
    await tab.press("Find duplicates");
    const groups = page.getByRole("group", { name: "Groups of duplicates" });
    const row = groups.locator("tr:has([type=checkbox])").first();
    const [id, likely] = await Promise.all([2, 1].map((i) => row.locator("td").nth(i).innerText()));
    const all = (await groups.getByText("likely").allInnerTexts()).map((it) => it.match(/\d+/)[0]);
    assert.equal(likely, `${Math.min(...all)}% likely`);
    assert(!(await tab.download("Download the table")).text.includes(`${id},`));
    await row.getByRole("checkbox").check();
    const { text } = await tab.download("Download the table");
    assert(text.includes(`${id},`));
    assert.equal(String(text.trim().split("\n").length - 1), await tab.figure("Rows without them"));
    await page.getByText("Matcher's report").click();
    await tab.heading("The weakest groups");
  },

  async "only the groups are extracted, and a doubtful pair is shown and left apart"(start) {
    const { tab, page } = await start();
    await tab.visit("/files", "Files");
    const namesakes = "4,Jan,Peeters,,,\n5,Jan,Peeters,1950-01-09,jp@example.org,\n";
    await tab.upload("people.csv", HEADER + ROWS.join("") + namesakes);
    await page.getByRole("radio", { name: "Extract" }).check();
    await page.getByRole("radio", { name: "Very sure" }).check();
    await tab.press("Find duplicates");
    await tab.heading("Doubtful pairs");
    const doubtful = page.getByRole("group", { name: "Doubtful pairs" });
    assert.deepEqual(await doubtful.getByRole("rowheader").allInnerTexts(), ["4", "5"]);
    await tab.assertAccessible("files-doubts");
    const lines = (await tab.download("Download the table")).text.trim().split("\n");
    assert.deepEqual(
      lines.slice(1).map((line) => line[0] + line.at(-1)),
      ["11", "21"],
    );
  },

  async "a dropped table is reported on by its key, and a bad one named"(start) {
    const { tab, page } = await start();
    await tab.visit("/files", "Files");
    await tab.upload("people.csv", 'a,b\n1,"never closed\n');
    await tab.sees("line 2");

    const name = `"${HTML_NAME.replaceAll('"', '""')}"`;
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "dropped.csv"));
      return transfer;
    }, `"name, full",town\n${name},Gent\nBo,Gent\n${name},Genk\n`);
    await page.dispatchEvent(".drop", "drop", { dataTransfer });
    await page.getByRole("radio", { name: "Same key" }).check();
    await page.getByRole("radio", { name: "Report" }).check();
    await tab.press("Find duplicates");
    await tab.sees("Tick at least one column");
    await page.getByRole("checkbox", { name: "name, full" }).check();
    await tab.press("Find duplicates");
    const report = JSON.parse((await tab.download("Download the report")).text);
    assert.deepEqual(report.partial_duplicates.index_pairs, [[1, 3]]);
    assert.equal(report.groups, undefined);
    assert.equal(await page.getByRole("cell", { name: HTML_NAME, exact: true }).count(), 2);
  },

  async "a workbook's sheet and a text's encoding can be chosen"(start) {
    const { tab, page } = await start();
    await tab.visit("/files", "Files");
    await page.locator("input[type=file]").setInputFiles(twoSheets());
    await tab.sees("read as the sheet 'Notes'");
    await page.getByLabel("Sheet").selectOption("Members");
    await tab.sees("read as the sheet 'Members'");
    await tab.press("Find duplicates");
    await tab.heading("Groups");
    assert.match((await tab.download("Download the table")).text, /^PK/);

    await tab.upload("people.csv", Buffer.from("name,town\nAn,\xA3\xF3d\x9F\n", "latin1"));
    await tab.sees("read as windows-1252");
    await page.getByText("How to read it").click();
    await page.getByLabel("Encoding").selectOption("windows-1250");
    await tab.sees("Łódź");
    await tab.assertAccessible("files-reading");
  },

  async "a report too long to keep in the tab is downloaded whole"(start) {
    const { tab, page } = await start();
    await tab.visit("/files", "Files");
    await tab.upload("people.csv", "name,town\n" + "Bo,Gent\n".repeat(200_002));
    await page.getByRole("radio", { name: "Identical rows" }).check();
    await page.getByRole("radio", { name: "Report" }).check();
    await tab.press("Find duplicates");
    const report = JSON.parse((await tab.download("Download the report")).text);
    assert.equal(report.strict_duplicates.index_pairs.length, 200_001);
  },
};
