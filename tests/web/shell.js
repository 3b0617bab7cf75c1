import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";

export const shellTests = {
  async "the token is asked for, and never put in the address"(start) {
    const { tab, page } = await start({ token: "open-sesame" });
    const enter = async (token) => {
      await page.getByLabel("Token", { exact: true }).fill(token);
      await page.keyboard.press("Enter");
    };
    await tab.visit("/merges", "Enter the token");
    await enter("wrong");
    await tab.sees("did not accept that token");
    await tab.assertAccessible();
    await enter("open-sesame");
    await tab.heading("Merges");
    await page.reload();
    await tab.heading("Merges");
    assert.doesNotMatch(page.url(), /sesame/);
    await tab.press("Forget the token");
    await tab.heading("Enter the token");
  },

  async "a store that refuses is named, and the rest of the overview still works"(start) {
    const store = createServer((_, answer) => answer.writeHead(403).end())
      .listen(0, "127.0.0.1")
      .unref();
    await once(store, "listening");
    const endpoint = `http://127.0.0.1:${store.address().port}/sparql`;
    const { tab } = await start({ endpoint });
    await tab.visit("/", "Overview");
    await tab.sees("The store cannot be read");
    await tab.sees(endpoint);
    await tab.press("Start a dry run");
    await tab.confirm("Start");
    await tab.sees("The job failed");
  },

  async "empty, missing and failed views say what to do next"(start) {
    const { service, tab } = await start({ quads: "" });
    await tab.visit("/jobs", "Jobs");
    await tab.sees("Start a dry run to see");
    await tab.visit("/merges/7", "Not found");
    await tab.follow("Go to the overview");
    await tab.sees("No merges or holds yet");
    await service.stop();
    await tab.sees("This view is out of date");
    await tab.follow("Review");
    await tab.sees("Check that it is running");
    await tab.assertAccessible();
  },
};
