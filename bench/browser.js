// Takes steps in Chromium for bench/browser.py: a JSON line in for each, and a JSON line out.

import { createInterface } from "node:readline";

import { launchChromium } from "../tests/web/harness.js";

/** Runs in the page. Times are taken there, since Playwright looks for a result only now and then. */
function installClock() {
  const since1970 = (time) => performance.timeOrigin + time;
  window.lastInput = since1970(0);
  for (const type of ["click", "keydown", "change"]) {
    addEventListener(type, (event) => (window.lastInput = since1970(event.timeStamp)), true);
  }
  window.watchFor = (pattern) => {
    const front = () => document.querySelector("dialog[open]") ?? document.querySelector("main");
    const isShown = () =>
      !document.querySelector("main[inert], [aria-busy]") &&
      new RegExp(pattern).test(front()?.textContent);
    if (isShown()) throw new Error(`The page shows /${pattern}/ already`);
    window.shown = new Promise((resolve, reject) => {
      const observer = new MutationObserver(() => {
        const alert = document.querySelector("[role=alert]");
        if (alert) return reject(new Error(alert.textContent));
        if (!isShown()) return;
        observer.disconnect();
        // A task that a frame's callback queues runs once that frame has been painted.
        requestAnimationFrame(() => setTimeout(() => resolve(since1970(performance.now()))));
      });
      observer.observe(document, { subtree: true, childList: true, attributes: true });
    });
  };
}

const browser = await launchChromium();
const page = await browser.newPage();
await page.addInitScript(installClock);

/** An open dialog covers all else. */
const front = () => page.locator("dialog, body:not(:has(dialog)) main");

const STEPS = {
  async open(url) {
    await page.goto("about:blank");
    await page.goto(url, { waitUntil: "commit" });
  },
  press(name) {
    const roles = ["button", "link"].map((role) => front().getByRole(role, { name, exact: true }));
    return roles[0].or(roles[1]).first().click();
  },
  follow: (address) => page.locator(`a[href^="#${address}"]`).first().click(),
  tick: (name) => front().getByLabel(name).first().check(),
  fill: (label, text) => front().getByLabel(label, { exact: true }).fill(text),
  choose: (path) => front().locator("input[type=file]").setInputFiles(path),
  async search(text) {
    await page.getByRole("searchbox").fill(text);
    await page.keyboard.press("Enter");
  },
};

/** Returns when the page showed `until`, or when the download that goes to `saves` was whole. */
async function take({ step, words, until, saves }) {
  const watch = () => until && page.evaluate((pattern) => window.watchFor(pattern), until);
  const download = saves && page.waitForEvent("download", { timeout: 0 });
  if (step !== "open") await watch();
  await STEPS[step](...words);
  if (step === "open") await watch();
  if (!saves) return page.evaluate(() => window.shown);
  await (await download).path();
  const end = Date.now();
  await (await download).saveAs(saves);
  return end;
}

try {
  for await (const line of createInterface({ input: process.stdin })) {
    const end = await take(JSON.parse(line));
    console.log(JSON.stringify((end - (await page.evaluate(() => window.lastInput))) / 1000));
  }
} finally {
  await browser.close();
}
