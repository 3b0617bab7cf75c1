import assert from "node:assert/strict";

import { HTML_NAME } from "./harness.js";
import { twoSheets } from "./workbook.js";

const HEADER = "id,first_name,last_name,birth_date,email,rrn\n";
const ROWS = [
  "1,Marieke,Vandenberghe,1971-04-12,marieke@example.org,71041212465\n",
  "2,Marieke,Vandenberge,1971-04-12,marieke@example.org,71.04.12-124.65\n",
  "3,Osman,Yilmaz,1988-10-03,osman@example.net,\n",
];

function upload(page, text) {
  const file = { name: "people.csv", mimeType: "text/csv", buffer: Buffer.from(text) };
  return page.locator("input[type=file]").setInputFiles(file);
}

export const fileTests = {
  async "a table is uploaded, matched and downloaded without its duplicates"(start) {
    const { tab, page } = await start();
    await tab.visit("/files", "Files");
    await upload(page, HEADER + ROWS.join(""));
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
    await tab.assertAccessible();
    assert.equal(
      await tab.download(() => tab.follow("Download the table")),
      HEADER + ROWS[0] + ROWS[2],
    );
  },

  async "only the groups are extracted, and a doubtful pair is shown and left apart"(start) {
    const { tab, page } = await start();
    await tab.visit("/files", "Files");
    const namesakes = "4,Jan,Peeters,,,\n5,Jan,Peeters,1950-01-09,jp@example.org,\n";
    await upload(page, HEADER + ROWS.join("") + namesakes);
    await page.getByRole("radio", { name: "Extract" }).check();
    await page.getByRole("radio", { name: "Very sure" }).check();
    await tab.press("Find duplicates");
    await tab.heading("Doubtful pairs");
    const doubtful = page.getByRole("group", { name: "Doubtful pairs" });
    assert.deepEqual(await doubtful.getByRole("rowheader").allInnerTexts(), ["4", "5"]);
    await tab.assertAccessible();
    const lines = (await tab.download(() => tab.follow("Download the table"))).trim().split("\n");
    assert.deepEqual(
      lines.slice(1).map((line) => line[0] + line.at(-1)),
      ["11", "21"],
    );
  },

  async "a dropped table is reported on by its key, and a bad one named"(start) {
    const { tab, page } = await start();
    await tab.visit("/files", "Files");
    await upload(page, 'a,b\n1,"never closed\n');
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
    const report = JSON.parse(await tab.download(() => tab.press("Download the report")));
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
    assert.match(await tab.download(() => tab.follow("Download the table")), /^PK/);

    await upload(page, Buffer.from("name,town\nAn,\xA3\xF3d\x9F\n", "latin1"));
    await tab.sees("read as windows-1252");
    await page.getByText("How to read it").click();
    await page.getByLabel("Encoding").selectOption("windows-1250");
    await tab.sees("Łódź");
    await tab.assertAccessible();
  },

  async "a report too long to keep in the tab is downloaded whole"(start) {
    const { tab, page } = await start();
    await tab.visit("/files", "Files");
    await upload(page, "name,town\n" + "Bo,Gent\n".repeat(200_002));
    await page.getByRole("radio", { name: "Identical rows" }).check();
    await page.getByRole("radio", { name: "Report" }).check();
    await tab.press("Find duplicates");
    const report = JSON.parse(await tab.download(() => tab.press("Download the report")));
    assert.equal(report.strict_duplicates.index_pairs.length, 200_001);
  },
};
