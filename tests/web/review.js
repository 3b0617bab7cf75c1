import assert from "node:assert/strict";

const ID = "http://data.example.org/id/";

async function standing(service) {
  const { duplicates, held, rejected } = await service.get("/report");
  return [duplicates, held, rejected];
}

export const reviewTests = {
  async "groups are decided from the keyboard, and a decision withdrawn"(start) {
    const { service, tab, page } = await start();
    await service.runJob("/reconciliate");
    await tab.visit("/reviews", "Hilde Schetsmans · Piet Schetsmans");
    await tab.sees("differ in: given name, birth date, gender");
    await tab.assertAccessible();
    await page.keyboard.press("r");
    await page.keyboard.press("Enter");
    await tab.heading("Jan Denkbeeld");
    await page.keyboard.press("a");
    await page.keyboard.press("Enter");
    await tab.sees("Nothing is waiting");
    assert.deepEqual(await standing(service), [1, 0, 1]);

    await tab.follow("Accepted");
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
    await tab.assertAccessible();
    await tab.press("Accept");
    await tab.confirm("Merge");
    const [{ members }] = (await service.get("/merges")).merges;
    assert.deepEqual(members.toSorted(), [`${ID}dirk-1`, `${ID}dirk-2`]);
  },

  async "a doubtful pair of sources is merged"(start) {
    const { service, tab } = await start({ quads: "" });
    await service.addCustomers();
    await service.runJob("/sweep");
    const { id, members } = (await service.get("/reviews")).reviews.find(
      ({ together }) => !together,
    );
    await tab.visit(`/reviews/${id}`, "Evidence");
    await tab.assertAccessible();
    await tab.press("Accept");
    await tab.confirm("Merge");
    const [first, second] = await Promise.all(
      members.map((member) => service.get(`/sources/${member}`)),
    );
    assert.equal(first.master, second.master);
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
