// Whether a group can be read: its labels, its width and its size.

import assert from "node:assert/strict";

import { EX, many, numberOf, person } from "../people.js";

const NAMES = ["Annelies", "Bartholomeus", "Christiane", "Dominique"];

export default {
  async "four records fit a small laptop, with their dates whole"(start) {
    const trig = many(4, (i) =>
      person(`8f14e45f-ceea-467f-a8d5-6f1c9d3b7a2${i}`, {
        number: numberOf(0),
        given: NAMES[i],
        family: "Van den Broeck-Verhaeghe",
        born: `197${i}-01-01`,
      }),
    );
    const { service, tab, page } = await start({ trig });
    await service.runJob("/reconciliate");
    await page.setViewportSize({ width: 1280, height: 800 });
    await tab.visit("/reviews", "Records");
    await page.locator("th.result").waitFor();
    assert.equal(await page.locator(".comparison thead th").count(), 6);
    const overflow = await page
      .locator(".scroller")
      .evaluate((it) => it.scrollWidth - it.clientWidth);
    assert.equal(overflow, 0);
    const dates = page.getByText(/^197\d-01-01$/);
    const lines = await dates.evaluateAll((all) => all.map((it) => it.getClientRects().length));
    assert.deepEqual(lines, [1, 1, 1, 1, 1]);
    await tab.assertAccessible("four-records");
  },

  async "every member of a crowd is shown, and none is ticked unasked"(start) {
    const trig = many(103, (i) => person(`p${i}`, { number: numberOf(0), given: `Name ${i}` }));
    const { service, tab, page } = await start({ trig });
    await service.runJob("/reconciliate");
    await tab.visit("/reviews", "Records");
    assert.equal(new Set(await tab.texts(".comparison td")).size, 103 + 1);
    assert.equal(await page.locator(".members [type=checkbox]:checked").count(), 0);
    await tab.press("Accept");
    await tab.sees("Tick at least two records");
  },

  async "a staff number is no national number, and values that carry over are shown"(start) {
    const staff = `<http://www.w3.org/ns/adms#identifier> <${EX}staff> .
      <${EX}staff> <http://www.w3.org/2004/02/skos/core#notation> "P-20417"`;
    const phone = '<http://xmlns.com/foaf/0.1/phone> "0470123456"';
    const trig =
      person("a", { number: numberOf(0), given: "Lies", more: staff }) +
      person("b", { number: numberOf(0), given: "Lies", more: phone });
    const { tab, page } = await start({ trig });
    await tab.visit("/", "Overview");
    await tab.search(numberOf(0));
    await tab.heading("Values that carry over");
    assert.match(
      await page.getByRole("row", { name: "P-20417" }).first().innerText(),
      /^Identifier/,
    );
    assert.match(await page.getByRole("row", { name: "Phone" }).innerText(), /0470123456/);
    await tab.assertAccessible("carried");
  },
};
