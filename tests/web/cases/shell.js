import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** A store that answers a query with the status that `statusFor` gives it. */
async function faultyStore(statusFor) {
  const store = createServer(async (request, answer) => {
    const status = await statusFor(await text(request));
    answer.writeHead(status, { "Content-Type": "application/sparql-results+json" });
    answer.end(JSON.stringify({ head: { vars: [] }, results: { bindings: [] } }));
  })
    .listen(0, "127.0.0.1")
    .unref();
  await once(store, "listening");
  return `http://127.0.0.1:${store.address().port}/sparql`;
}

export default {
  async "the token is asked for, and never put in the address"(start) {
    const { tab, page } = await start({ token: "open-sesame" });
    const enter = async (token) => {
      await page.getByLabel("Token", { exact: true }).fill(token);
      await page.keyboard.press("Enter");
    };
    await tab.visit("/merges", "Sign in");
    await enter("wrong");
    await tab.sees("did not accept that token");
    await tab.assertAccessible("sign-in");
    await enter("open-sesame");
    await tab.heading("Merges");
    await page.reload();
    await tab.heading("Merges");
    assert.doesNotMatch(page.url(), /sesame/);
    await tab.press("Sign out");
    await tab.heading("Sign in");
  },

  async "the link on the terminal signs in, and leaves the address"(start) {
    const { service, tab, page } = await start({ token: "open-sesame", terminal: true });
    const link = await service.printed(/(http\S+sign-in\S+)\s/);
    await page.goto(link);
    await tab.heading("Overview");
    assert.equal(page.url(), `${service.url}/#/`);
    await tab.press("Sign out");
    await tab.heading("Sign in");
    await page.goto(link);
    await tab.heading("Sign in");
  },

  async "the page works under a path prefix"(start) {
    const { service, tab, page } = await start();
    await service.restart(`[server]\npublic_url = "${service.url}/register"`);
    await service.runJob("/reconciliate");
    const paths = [];
    page.on("request", (request) => paths.push(new URL(request.url()).pathname));
    await page.goto(`${service.url}/register#/reviews`);
    await tab.follow("Merges");
    await tab.heading("Merges");
    assert.deepEqual(
      paths.filter((path) => !path.startsWith("/register/")),
      ["/register"],
    );
  },

  async "a store that refuses is named, and the rest of the overview still works"(start) {
    const endpoint = await faultyStore(() => 403);
    const { tab } = await start({ endpoint });
    await tab.visit("/", "Overview");
    await tab.sees("The store cannot be read");
    await tab.sees(endpoint);
    await tab.press("Start a dry run");
    await tab.confirm("Start");
    await tab.sees("The job failed");
  },

  async "a change that was set aside is tried again"(start) {
    const endpoint = await faultyStore((query) => (query.includes("someone") ? 400 : 200));
    const { service, tab } = await start({ endpoint, settings: "[journal]\nqueue_attempts = 1" });
    const uri = (value) => ({ type: "uri", value });
    const insert = {
      subject: uri("http://example.org/someone"),
      predicate: uri("http://www.w3.org/ns/adms#identifier"),
      object: uri("http://example.org/number"),
    };
    const delta = JSON.stringify([{ inserts: [insert], deletes: [] }]);
    await service.text("POST", "/delta", delta, "application/json");
    await tab.visit("/", "Changes set aside");
    await tab.press("Retry all");
    await tab.sees(/[1-9] changes? went back into the queue/);
  },

  async "empty, missing and failed views say what to do next"(start) {
    const { service, tab } = await start({ trig: "" });
    await tab.visit("/jobs", "Jobs");
    await tab.sees("Start a dry run to see");
    await tab.visit("/merges/7", "Not found");
    await tab.follow("Go to the overview");
    await tab.sees("No merges or holds yet");
    await tab.sees("Nothing was found to compare");
    await service.stop();
    await tab.sees("This view is out of date");
    await tab.follow("Review");
    await tab.sees("Check that it is running");
    await tab.assertAccessible("service-down");
  },
};
