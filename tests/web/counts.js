// Holds every count on the page against the API.

import assert from "node:assert/strict";

import { eventually } from "./harness.js";

const digits = (text) => Number(text.replace(/\D/g, ""));

/** Runs in the page. */
function readPage() {
  const text = (selector, within = document) => within.querySelector(selector)?.textContent ?? "";
  const figures = [...document.querySelectorAll(".stat")].map((stat) => [
    text("dt", stat),
    text(".figure", stat),
  ]);
  return {
    isSettled: Boolean(document.querySelector("main:not([inert]) h1")),
    isSignedIn: Boolean(text(".user")),
    address: location.hash,
    profile: document.querySelector("#profile")?.value ?? "default",
    badge: text(".sections .count"),
    about: text(".heading p"),
    legend: text(".card:has(.chart) .legend"),
    figures: Object.fromEntries(figures),
  };
}

async function overviewFigures(get, { legend, figures }) {
  const { days } = await get("/activity?days=30");
  const sums = ["merged", "undone", "held"].map((kind) => days.reduce((n, it) => n + it[kind], 0));
  assert.deepEqual(legend.match(/[\d,]+/g)?.map(digits) ?? [0, 0, 0], sums);
  const expected = { "Waiting for review": (await get("/reviews?limit=1")).total };
  if (figures["Duplicates now"] === "Unknown") return expected;
  const { duplicates, rejected } = await get("/report?");
  return { ...expected, "Duplicates now": duplicates - rejected };
}

/** A job's figures that are 0 are left out, unless they are about merges that were undone. */
function jobFigures(job) {
  const { groups, merged, held, failed, undone, dry_run: isDry } = job;
  if (!["sweep", "named", "undo"].includes(job.kind)) return {};
  const counts = isDry
    ? { "To merge": merged, "To hold": held }
    : {
        [undone ? "Still merged" : "Merged"]: job.in_effect,
        Undone: undone,
        Held: held,
        Failed: failed,
      };
  return { Groups: groups, ...counts, ...(undone && { Merged: 0 }) };
}

export const assertCounts = (page, service) =>
  eventually(async () => {
    const shown = await page.evaluate(readPage);
    assert(shown.isSettled);
    if (!shown.isSignedIn) return;
    const get = (path) => service.get(`${path}&profile=${shown.profile}`.replace("?&", "?"));
    const [path, query] = shown.address.slice(1).split("?");
    assert.equal(digits(shown.badge), (await get("/reviews?limit=1")).total, "the badge");

    let figures = {};
    if (path === "/") figures = await overviewFigures(get, shown);
    if (/^\/jobs\/\d+$/.test(path) && shown.about) figures = jobFigures(await service.get(path));
    for (const [label, count] of Object.entries(figures))
      assert.equal(shown.figures[label] ?? "0", (count ?? 0).toLocaleString("en"), label);

    if (path.startsWith("/reviews")) {
      const filter = new URLSearchParams(query);
      filter.delete("after");
      assert.equal(digits(shown.about), (await get(`/reviews?${filter}`)).total, shown.about);
    }
    if (path === "/masters") {
      const { masters, sources } = await service.get("/single-view");
      assert.deepEqual(shown.about.match(/[\d,]+/g).map(digits), [masters, sources]);
    }
  });
