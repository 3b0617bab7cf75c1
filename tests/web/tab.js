import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import axe from "axe-core";

import { assertCounts } from "./counts.js";
import { PATIENCE, ROOT } from "./harness.js";

/** What the service says to those who call its API, and the page must not. */
const API_TERMS = /\bquads?\b|skip-conflicts|\?id=|key_check|with force|\?confirm/i;
const { PAGE_FROM_SOURCE, PAGE_PICTURES } = process.env;

/** Spares a build after each change to the page. */
function serveSource(route) {
  const file = route
    .request()
    .url()
    .match(/(\/(lib|parts|styles|views))?\/\w+\.(js|css)$/)[0];
  return route.fulfill({ path: join(ROOT, "src/web", file) });
}

/** A tab on the page, with the steps that most tests take. */
export class Tab {
  /** Closing it fails if a script threw, broke the security policy or called another address. */
  static async open(browser, service, token) {
    const tab = new Tab();
    const context = await browser.newContext();
    context.setDefaultTimeout(PATIENCE);
    if (PAGE_FROM_SOURCE) await context.route(/\.(js|css)$/, serveSource);
    if (token) await context.addInitScript(`sessionStorage["reconciler-token"] = "${token}"`);
    const page = await context.newPage();
    const url = service.publicUrl ?? service.url;
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content.Security/.test(line.text()) && faults.push(line.text()));
    page.on("request", (request) => request.url().includes(url) || faults.push(request.url()));
    return Object.assign(tab, { page, service, url, faults });
  }

  async close() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }

  async visit(path, heading) {
    await this.page.goto(`${this.url}/#${path}`);
    await this.heading(heading);
    await this.assertCounts();
  }

  assertCounts() {
    return assertCounts(this.page, this.service);
  }

  heading(name) {
    return this.page
      .locator("main:not([inert])")
      .getByRole("heading", { name, exact: true })
      .waitFor();
  }

  sees(text) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  follow(name) {
    return this.page.getByRole("link", { name }).first().click();
  }

  /** Confirms the dialog. Afterwards, the page's counts must be the API's. */
  async confirm(name, why) {
    const dialog = this.page.getByRole("dialog");
    if (why) await dialog.getByLabel("Why?").fill(why);
    await dialog.getByRole("button", { name, exact: true }).click();
    await dialog.waitFor({ state: "detached" });
    await this.assertCounts();
  }

  /** Keeps such requests waiting, until the function that it gives is called. */
  async holdBack(url) {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await this.page.route(url, (route) => released.then(() => route.continue()));
    return release;
  }

  upload(name, text) {
    const file = { name, mimeType: "text/csv", buffer: Buffer.from(text) };
    return this.page.locator("input[type=file]").setInputFiles(file);
  }

  figure(label) {
    return this.page.locator(`.stat:has(dt:text-is("${label}")) .figure`).innerText();
  }

  async search(text) {
    await this.page.locator("main:not([inert])").getByRole("searchbox").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async texts(selector) {
    await this.page.locator("main:not([inert]) h1").waitFor();
    return this.page.locator(selector).allInnerTexts();
  }

  async download(button) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
  }

  async #resize(width, colorScheme) {
    await this.page.setViewportSize({ width, height: 800 });
    await this.page.emulateMedia({ colorScheme });
  }

  async #takePictures(name) {
    for (const width of [360, 1280]) {
      for (const scheme of ["light", "dark"]) {
        await this.#resize(width, scheme);
        const path = join(PAGE_PICTURES, `${name}-${width}-${scheme}.png`);
        await this.page.screenshot({ path, fullPage: true });
      }
    }
  }

  /**
   * Runs axe-core on a dark phone and a light desktop, where nothing may stick out sideways or
   * speak of the API.
   */
  async assertAccessible(name) {
    await this.page.locator("main:not([inert]) h1").waitFor();
    if (PAGE_PICTURES) await this.#takePictures(name);
    assert.doesNotMatch(await this.page.locator("body").innerText(), API_TERMS);
    if (!(await this.page.evaluate("'axe' in window"))) await this.page.evaluate(axe.source);
    for (const [width, colorScheme] of [
      [360, "dark"],
      [1280, "light"],
    ]) {
      await this.#resize(width, colorScheme);
      const found = await this.page.evaluate(async () => {
        const { violations } = await window.axe.run({
          resultTypes: ["violations"],
          preload: false,
        });
        const overflow = document.documentElement.scrollWidth - innerWidth;
        const problems = violations.flatMap(({ id, nodes }) =>
          nodes.map(({ html }) => `${id}: ${html}`),
        );
        return overflow > 0 ? [...problems, `${overflow}px too wide`] : problems;
      });
      assert.deepEqual(found, [], `${this.page.url()} at ${width}px`);
    }
  }
}
