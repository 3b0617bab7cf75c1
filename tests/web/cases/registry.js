import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { example } from "../harness.js";
import { duplicatePersons, HTML_NAME, many } from "../people.js";

export default {
  async "a dry run is read, run for real, and one merge undone"(start) {
    const { service, tab, page } = await start();
    const original = await service.quads();
    await tab.visit("/", "Overview");
    await tab.press("Start a dry run");
    await page.getByLabel("When records disagree").selectOption("selectMajority");
    await tab.assertAccessible("dry-run-dialog");
    await tab.confirm("Start");

    await tab.follow("Koen");
    await tab.sees("Links that move");
    assert.match((await tab.texts(".halves .card"))[1], /councillor.*koen-2/s);
    await page.keyboard.press("j");
    await tab.heading("Lies Proefmans");
    assert((await tab.texts(".comparison .kept")).some((text) => text.startsWith("Proefmans")));
    assert.deepEqual(new Set(await tab.texts(".comparison del")), new Set(["L."]));
    await tab.sees("Values that stay in some graph");
    await tab.assertAccessible("plan");
    assert.deepEqual(await service.quads(), original);

    await tab.follow("Job 1");
    await tab.press("Run for real");
    await tab.confirm("Merge");
    await tab.sees("Undo job");
    await tab.assertAccessible("sweep");
    assert.equal((await service.get("/report")).duplicates, 2);

    await tab.visit("/merges", "Merges");
    await tab.assertAccessible("merges");
    await tab.follow("Lies Proefmans");
    await tab.press("Undo");
    await tab.confirm("Undo the merge");
    await tab.sees("This merge was undone");
    await tab.assertAccessible("undone-merge");
    const aboutLies = (quads) => quads.filter((quad) => quad.includes("/lies-"));
    assert.deepEqual(aboutLies(await service.quads()), aboutLies(original));
  },

  async "a dry run names its graphs, and a plan the values that stay or are gathered"(start) {
    const read = (name) => readFileSync(example(`../tests/cases/${name}.trig`), "utf8");
    const more = "<urn:g> { :a :nick 'x' . :b :nick 'y' } <urn:g-tmp> { :b a person:Person }";
    const { service, tab, page } = await start({ trig: read("two-roles") + more });
    await service.runJob("/reconciliate?dry-run");
    await tab.visit("/jobs/1", "Dry run");
    await tab.sees("saw 2 persons and 1 key");
    await page.getByText("4 written to · 1 left out").click();
    await tab.sees("urn:g-tmp");
    await tab.assertAccessible("dry-run-graphs");

    await tab.follow("Lies Proefmans");
    await tab.sees("Values that stay in some graph");
    await tab.sees("Values that carry over");
    assert.deepEqual(await tab.texts(".comparison del"), []);
    assert.doesNotMatch((await tab.texts(".halves .card"))[0], /Proefman/);
    await tab.assertAccessible("plan-gathered");
  },

  async "national numbers stay masked, and out of the address, until asked for"(start) {
    const { tab, page } = await start();
    await tab.visit("/", "Overview");
    await tab.search("02.01.15-044.69");
    await tab.heading("Zoë Verzinsel");
    const anySpelling = /2\W?01\W?15\W?044\W?69/g;
    assert.doesNotMatch(await page.content(), anySpelling);

    await page.getByRole("switch", { name: "Show numbers" }).click();
    assert.deepEqual(
      new Set((await page.content()).match(anySpelling)),
      new Set(["2011504469", "2.01.15-044.69"]),
    );
    await page.getByRole("switch", { name: "Show numbers" }).click();
    await tab.press("Merge now");
    await tab.confirm("Merge");
    await tab.sees("Merges of");
    assert.doesNotMatch(page.url() + (await page.content()), anySpelling);
  },

  async "a name made of HTML is shown as text"(start) {
    const { service, tab, page } = await start({
      trig: duplicatePersons(0, HTML_NAME, "<i>x</i>"),
    });
    await tab.visit(`/jobs/${await service.runJob("/reconciliate")}`, "Sweep");
    await tab.follow(HTML_NAME);
    await tab.heading(HTML_NAME);
    assert.deepEqual(await tab.texts(".comparison del"), ["<i>x</i>"]);
    assert.equal(await page.locator("main :is(img, b, i)").count(), 0);
  },

  async "plans come a page at a time"(start) {
    const trig = many(120, (i) => duplicatePersons(i, `Person ${i}`));
    const { service, tab, page } = await start({ trig });
    await tab.visit(`/jobs/${await service.runJob("/reconciliate?dry-run")}`, "Dry run");
    const pages = [await tab.texts(".row-link")];
    for (const key of ["j", "j", "k"]) {
      await page.keyboard.press(key);
      await page
        .getByRole("link", { name: pages.at(-1)[0], exact: true })
        .waitFor({ state: "detached" });
      await tab.heading("Plans");
      pages.push(await tab.texts(".row-link"));
    }
    assert.deepEqual(
      pages.map((names) => names.length),
      [50, 50, 20, 50],
    );
    assert.equal(new Set(pages.flat()).size, 120);
    assert.deepEqual(pages[3], pages[1]);
  },
};
