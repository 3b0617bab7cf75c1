// OpenRefine's page calls the reconciliation service from its own origin.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";

import { example, launchChromium } from "./harness.js";
import { Service } from "./service.js";

test("another origin reads the manifest and frames a preview, and nothing else", async (context) => {
  const token = "a-token-for-this-test";
  const service = await Service.start({ token, trig: readFileSync(example("registry.trig")) });
  context.after(() => service.stop());
  const site = createServer((_, response) => response.end("<!doctype html><iframe></iframe>"));
  await once(site.listen(0, "127.0.0.1"), "listening");
  context.after(() => site.close());
  const browser = await launchChromium();
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  const read = (path, headers = {}) =>
    page.evaluate(
      ([url, options]) =>
        fetch(url, options).then(
          (response) => (response.ok ? response.json() : response.status),
          () => "blocked",
        ),
      [service.url + path, { headers }],
    );

  const bearer = { Authorization: `Bearer ${token}` };
  assert.deepEqual((await read("/reconcile/masters", bearer)).versions, ["0.2"]);
  assert.equal(await read("/reconcile/persons"), 401);
  assert.equal(await read("/search?q=Lies", bearer), "blocked");

  const manifest = await read(`/reconcile/persons?token=${token}`);
  const id = encodeURIComponent("http://data.example.org/id/anna");
  const preview = manifest.preview.url.replace("{{id}}", id);
  await page.locator("iframe").evaluate((frame, url) => (frame.src = url), preview);
  assert.equal(await page.frameLocator("iframe").locator("h1").innerText(), "Anna Sjabloon");
});
