// Named people: their roles, their history, and two of them at once.

import assert from "node:assert/strict";

import { many, numberOf, person, strangers } from "../people.js";

async function twoClerks(start, inStack) {
  const started = await start({ trig: many(4, strangers), token: "open-sesame", inStack });
  const { service, openTab } = started;
  await service.runJob("/reconciliate");
  const ada = await openTab(service.addToken("ada", "clerk"));
  const tom = await openTab(service.addToken("tom", "clerk"));
  for (const clerk of [ada, tom]) await clerk.visit("/reviews", "An Aerts 0 · Wout Zegers");
  return { ...started, ada, tom };
}

export default {
  async "the second clerk is told who came first, and gets the next review"(start) {
    const { service, ada, tom } = await twoClerks(start, true);
    await ada.press("Accept");
    await ada.confirm("Merge", "Checked at the counter");
    await tom.press("Reject");
    await tom.confirm("Keep apart");
    await tom.heading("An Aerts 1 · Wout Zegers");
    assert.match(
      (await tom.texts(".notice"))[0],
      /accepted already.*by ada.*Checked at the counter/s,
    );
    await tom.assertAccessible("second-clerk");

    await tom.press("Reject");
    await tom.confirm("Keep apart");
    await tom.press("Reject");
    await tom.confirm("Keep apart");
    // Her list is out of date, and leads to one that he has decided.
    await ada.follow("An Aerts 2");
    await ada.heading("An Aerts 3 · Wout Zegers");
    await ada.sees("has been rejected already");
    await ada.assertCounts();
    assert.equal((await service.get("/merges")).merges.length, 1);
  },

  async "a review that has changed is shown anew, and is not decided"(start) {
    const { service, ada, tom } = await twoClerks(start, false);
    await service.addData(person("new", { number: numberOf(0), given: "Eva", family: "Nieuw" }));
    for (const clerk of [ada, tom]) {
      await clerk.press("Accept");
      await clerk.confirm("Merge");
      await clerk.sees("These records have changed");
      await clerk.sees("3 records");
    }
    assert.deepEqual((await service.get("/merges")).merges, []);
  },

  async "the history says who did what and why, and is filtered and exported"(start) {
    const { ada, tom } = await twoClerks(start, false);
    await ada.press("Reject");
    await ada.confirm("Keep apart", "Twins, says the <b>town hall</b>");
    await tom.follow("An Aerts 1");
    await tom.heading("An Aerts 1 · Wout Zegers");
    await tom.press("Accept");
    await tom.confirm("Merge", "Changed names");
    await tom.visit("/merges", "Merges");
    await tom.page.locator(".row-link").click();
    await tom.sees("by tom · Changed names");

    await tom.visit("/history", "History");
    assert.equal((await tom.texts("tbody tr")).length, 3);
    await tom.assertAccessible("history");
    await tom.page.getByLabel("Who").fill("ada");
    await tom.press("Filter");
    await tom.page.getByText("Changed names").first().waitFor({ state: "detached" });
    await tom.heading("History");
    assert.match(
      String(await tom.texts("tbody tr")),
      /^Rejected a review.*ada.*<b>town hall<\/b>/s,
    );
    assert.doesNotMatch(tom.page.url() + (await tom.page.content()), new RegExp(numberOf(0)));
    const { text } = await tom.download("Export as CSV");
    assert.deepEqual(text.match(/,(ada|tom),/g), [",ada,"]);
  },

  async "each role is offered only what it may do"(start) {
    const { service, openTab } = await start({ token: "open-sesame" });
    await service.runJob("/reconciliate");
    await service.addCustomers();
    const offers = async (tab, path, title) => {
      await tab.visit(path, title);
      return (await tab.texts("main button:enabled")).map((text) => text.split("\n")[0]);
    };
    const viewer = await openTab(service.addToken("mia", "viewer"));
    assert.deepEqual(await offers(viewer, "/reviews", "Records"), []);
    assert.deepEqual(await viewer.texts(".user"), ["mia\nViewer"]);
    await viewer.sees("A clerk decides this");
    assert.deepEqual(await offers(viewer, "/masters/1", "Values"), []);
    await viewer.visit("/files", "Not allowed");

    const clerk = await openTab(service.addToken("ada", "clerk"));
    assert.deepEqual(await offers(clerk, "/jobs/1", "Sweep"), []);
    const onMaster = await offers(clerk, "/masters/1", "Values");
    assert(onMaster.includes("Edit") && !onMaster.includes("Delete"));
  },

  async "a revoked token leads to the sign-in, not to a wrong answer or a nameless merge"(start) {
    const { service, openTab } = await start({ token: "open-sesame" });
    const token = service.addToken("ada", "clerk");
    const [looking, merging] = [await openTab(token), await openTab(token)];
    for (const tab of [looking, merging]) await tab.visit("/lookup", "One number");
    await merging.search("71041212465");
    await merging.press("Merge now");
    service.command("token", "remove", "ada");

    await looking.search("71041212465");
    await looking.heading("Sign in");
    await merging.confirm("Merge");
    await merging.heading("Sign in");
    assert.deepEqual((await service.get("/merges")).merges, []);
  },
};
