import assert from "node:assert/strict";

import { EX, ID, many, numberOf, person, strangers } from "../people.js";

async function standing(service) {
  const { duplicates, held, rejected } = await service.get("/report");
  return [duplicates, held, rejected];
}

export default {
  async "groups are decided from the keyboard, and a decision withdrawn"(start) {
    const { service, tab, page } = await start();
    await service.runJob("/reconciliate");
    await tab.visit("/reviews", "Hilde Schetsmans · Piet Schetsmans");
    await tab.sees("Hilde Schetsmans (hilde) and Piet Schetsmans (piet) differ in: given name");
    await tab.assertAccessible("review");
    await page.keyboard.press("r");
    await page.keyboard.press("Enter");
    await tab.heading("Jan Denkbeeld");
    await tab.assertAccessible("invalid-number");
    await page.keyboard.press("a");
    await page.keyboard.press("Enter");
    await tab.sees("Nothing is waiting");
    assert.deepEqual(await standing(service), [1, 0, 1]);

    await tab.follow("Accepted");
    await tab.sees("See the merge");
    await tab.assertAccessible("accepted");
    await tab.press("Withdraw");
    await tab.confirm("Withdraw");
    await tab.sees("1 group waiting");
    assert.deepEqual(await standing(service), [2, 1, 1]);
  },

  async "a look-alike shows its evidence and hides its mistyped number"(start) {
    const { service, tab, page } = await start();
    await tab.visit("/reviews", "Review");
    await tab.press("Find look-alikes");
    await tab.follow("Review the pairs");
    await tab.follow("Dirk");
    await page.locator(".subheading", { hasText: "Dirk" }).waitFor();
    assert(
      (await tab.texts(".evidence li")).some((text) => /^Birth date\s+Same\s+\+\d/.test(text)),
    );
    assert.doesNotMatch(await page.content(), /691224/);
    // The mistyped record's graph lacks the key, so its spelling of the name cannot win.
    assert.equal(await page.locator(".pick").count(), 0);
    await tab.assertAccessible("look-alike");
    await tab.press("Accept");
    await tab.confirm("Merge");
    const [{ members }] = (await service.get("/merges")).merges;
    assert.deepEqual(members.toSorted(), [`${ID}dirk-1`, `${ID}dirk-2`]);
  },

  async "a doubtful pair shows every source that it would join"(start) {
    const { service, tab } = await start({ trig: "" });
    await service.addCustomers();
    const doubts = async () => (await service.get("/reviews")).reviews;
    const [{ source }] = (await doubts())[0].pair;
    await service.text("POST", "/sources", JSON.stringify({ ...source, id: "copy" }));
    const { id, members } = (await doubts()).find(({ sides }) =>
      sides.some(({ sources }) => sources.length > 1),
    );
    await tab.visit(`/reviews/${id}`, "Evidence");
    await tab.assertAccessible("doubtful-pair");
    const shown = await tab.texts(".comparison thead .title");
    await tab.press("Accept");
    await tab.confirm("Merge");
    const [first, second] = await Promise.all(
      members.map((member) => service.get(`/sources/${member}`)),
    );
    assert.equal(first.master, second.master);
    const { reasons } = await service.get(`/masters/${first.master}`);
    assert(shown.length > 2);
    assert.deepEqual(shown.sort(), reasons.map(({ source }) => source).sort());
  },

  async "rejecting with one unticked splits the group, and the decision is named later"(start) {
    const number = numberOf(0);
    const trig =
      ["mia-1", "mia-2"]
        .map((id) => person(id, { number, given: "Mia", family: "Maes" }))
        .join("") + person("tom", { number, given: "Tom", family: "Tack" });
    const { service, tab, page } = await start({ trig });
    await service.runJob("/reconciliate");
    await tab.visit("/reviews", "Records");
    await page.getByRole("checkbox", { name: "Tom Tack" }).uncheck();
    await tab.press("Reject");
    await tab.sees("2 parts, with 1 merge");
    await tab.assertAccessible("split");
    await tab.confirm("Split", "Tom is her neighbour");
    const [{ members }] = (await service.get("/merges")).merges;
    assert.deepEqual(members, [`${EX}mia-1`, `${EX}mia-2`]);

    await service.addData(person("mia-3", { number, given: "Mia", family: "Maes" }));
    await service.runJob("/reconciliate");
    await tab.visit("/reviews", "Records");
    await tab.sees("Kept apart before: Mia Maes (mia-1) and Tom Tack (tom)");
    await tab.sees("Tom is her neighbour");
    assert.deepEqual(await tab.texts("th.left-out small"), ["tom"]);
    await tab.assertAccessible("decided-before");
  },

  async "reviews are filtered by kind, and decisions come latest first with their dates"(start) {
    const { service, tab, page } = await start();
    for (const job of ["/reconciliate", "/look-alikes"]) await service.runJob(job);
    const { reviews, kinds } = await service.get("/reviews");
    await tab.visit("/reviews", "Review");
    await page.getByLabel("Kind").selectOption("merge");
    await tab.sees(`${kinds.merge} groups waiting`);
    assert(kinds.merge < reviews.length);
    assert.equal(await page.locator(".queue a").count(), kinds.merge);

    for (const { id } of reviews.slice(0, 2)) await service.text("POST", `/reviews/${id}/reject`);
    await tab.visit("/reviews?state=rejected", "Jan Denkbeeld");
    assert.match((await tab.texts(".queue a")).join("|"), /^Jan.*\d\d:\d\d\|Hilde.*\d\d:\d\d$/s);
  },

  async "the list scrolls to the review that is open"(start) {
    const { service, tab, page } = await start({ trig: many(40, strangers) });
    await service.runJob("/reconciliate");
    await tab.visit("/reviews/30", "Records");
    await page.waitForFunction(() => {
      const [list, item] = [".queue", ".queue [aria-current]"].map((it) =>
        document.querySelector(it).getBoundingClientRect(),
      );
      return item.top >= list.top && item.bottom <= Math.min(list.bottom, innerHeight);
    });
  },

  async "the chosen members, master and value are the ones merged"(start) {
    const { service, tab, page } = await start();
    await service.runJob(`/jobs/${await service.runJob("/reconciliate")}/undo`);
    await tab.visit("/reviews", "Review");
    await tab.follow("Lies Proefman");
    await page.getByRole("radio", { name: "Proefmans from Genk" }).waitFor();
    await page.keyboard.press("2");
    await page.locator("th.left-out", { hasText: "lies-2" }).waitFor();
    await page.getByRole("radio", { name: "Master: L. Proefmans" }).check();
    await page.locator("th.result", { hasText: "lies-3" }).waitFor();
    await page.getByRole("radio", { name: "Lies from Gent" }).check();
    await page.locator("td.result", { hasText: /^Lies$/ }).waitFor();
    await tab.press("Accept");
    await tab.sees("1 record will stay apart");
    await tab.confirm("Merge");

    const [merge] = (await service.get("/merges?limit=1")).merges;
    assert.deepEqual([merge.master, merge.retired], [`${ID}lies-3`, [`${ID}lies-1`]]);
    const firstName = merge.fields.find(({ field }) => field.endsWith("gebruikteVoornaam"));
    assert.deepEqual(
      firstName.chosen.map(({ value }) => value),
      ["Lies"],
    );
  },
};
