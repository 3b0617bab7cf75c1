// Starts the built program and Chromium, and gives each test a service and a tab of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = resolve(ROOT, process.env.RECONCILER_BINARY ?? "build/reconciler");

export const example = (name) => join(ROOT, "examples", name);

export function launchChromium() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  assert(executablePath, "chromium is not on PATH");
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
  ];
  return chromium.launch({ executablePath, args });
}

export class Service {
  /** Without `endpoint`, the store starts with `quads`, or else with the example registry. */
  static async start({ quads, token, endpoint, terminal } = {}) {
    const service = new Service();
    service.token = token;
    service.terminal = terminal;
    service.data = mkdtempSync(join(tmpdir(), "reconciler-page-"));
    const load = quads === undefined ? example("registry.trig") : join(service.data, "given.nq");
    if (quads !== undefined) writeFileSync(load, quads);
    service.store = endpoint ? ["--endpoint", endpoint] : [];
    await service.#launch("0", endpoint ? service.store : ["--load", load]);
    return service;
  }

  async #launch(port, options) {
    const serve = [
      BINARY,
      "serve",
      "--trust-local",
      "--port",
      port,
      "--data",
      this.data,
      ...options,
    ];
    const quoted = serve.map((word) => `'${word}'`).join(" ");
    const [program, ...words] = this.terminal
      ? ["script", "-qfc", `exec ${quoted}`, "/dev/null"]
      : serve;
    this.process = spawn(program, words, { env: { RECONCILER_TOKEN: this.token } });
    this.ended = once(this.process, "exit");
    this.log = "";
    this.output = this.terminal ? this.process.stdout : this.process.stderr;
    this.output.on("data", (text) => (this.log += text));
    this.url = await this.printed(/Listening on (\S+)\s/);
  }

  /** Waits for the program to print `pattern`, and gives its first group. */
  async printed(pattern) {
    while (!pattern.test(this.log)) {
      const hasEnded = await Promise.race([
        once(this.output, "data").then(() => false),
        this.ended,
      ]);
      assert(!hasEnded, this.log);
    }
    return this.log.match(pattern)[1];
  }

  /** At the same address and on the same data, with these settings. */
  async restart(settings) {
    this.process.kill();
    await this.ended;
    const config = join(this.data, "given.toml");
    writeFileSync(config, settings);
    await this.#launch(new URL(this.url).port, [...this.store, "--config", config]);
  }

  async stop() {
    this.process.kill();
    await this.ended;
    rmSync(this.data, { recursive: true, force: true });
    assert.doesNotMatch(this.log, /Sanitizer|runtime error/);
  }

  async text(method, path, body, type = "text/plain") {
    const headers = { "Content-Type": type };
    if (this.token) headers.Authorization = `Bearer ${this.token}`;
    const response = await fetch(this.url + path, { method, body, headers });
    const text = await response.text();
    assert(response.ok, text);
    return text;
  }

  async get(path) {
    return JSON.parse(await this.text("GET", path));
  }

  async quads() {
    return (await this.text("GET", "/data")).split("\n").sort();
  }

  async runJob(path) {
    const { id } = JSON.parse(await this.text("POST", path));
    while (!(await this.get(`/jobs/${id}`)).finished) await sleep(10);
    return id;
  }

  addCustomers() {
    return this.text("POST", "/sources", readFileSync(example("customers.csv")));
  }
}

/** A tab on the page, with the steps that most tests take. */
export class Tab {
  /** The test fails if a script throws, breaks the security policy or calls another host. */
  static async open(test, browser, service) {
    const tab = new Tab();
    const context = await browser.newContext({ baseURL: service.url });
    context.setDefaultTimeout(20_000);
    tab.page = await context.newPage();
    const faults = [];
    tab.page.on("pageerror", (error) => faults.push(error.message));
    tab.page.on(
      "console",
      (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()),
    );
    tab.page.on(
      "request",
      (request) => request.url().includes(service.url) || faults.push(request.url()),
    );
    test.after(async () => {
      await context.close();
      await service.stop();
      assert.deepEqual(faults, []);
    });
    return tab;
  }

  async visit(path, heading) {
    await this.page.goto(`/#${path}`);
    await this.heading(heading);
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

  async confirm(name) {
    await this.page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
    await this.page.getByRole("dialog").waitFor({ state: "detached" });
  }

  async search(text) {
    await this.page.getByRole("searchbox").fill(text);
    await this.page.keyboard.press("Enter");
  }

  texts(selector) {
    return this.page.locator(selector).allInnerTexts();
  }

  async download(click) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), click()]);
    return readFileSync(await file.path(), "utf8");
  }

  /** Runs axe-core on a light desktop and a dark phone, where nothing may stick out sideways. */
  async assertAccessible() {
    if (!(await this.page.evaluate("'axe' in window"))) await this.page.evaluate(axe.source);
    for (const [width, colorScheme] of [
      [360, "dark"],
      [1280, "light"],
    ]) {
      await this.page.setViewportSize({ width, height: 800 });
      await this.page.emulateMedia({ colorScheme });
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

/** Two persons who share a valid number, as N-Quads. */
export function duplicatePersons(serial, firstName, otherName = firstName) {
  const stem = 700101001 + serial;
  const rrn = `${stem}${String(97 - (stem % 97)).padStart(2, "0")}`;
  return [firstName, otherName]
    .flatMap((name, copy) => {
      const person = `http://example.org/${serial}-${copy}`;
      return [
        `<${person}> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://www.w3.org/ns/person#Person>`,
        `<${person}> <http://xmlns.com/foaf/0.1/givenName> ${JSON.stringify(name)}`,
        `<${person}> <http://www.w3.org/ns/adms#identifier> <${person}-id>`,
        `<${person}-id> <http://www.w3.org/2004/02/skos/core#notation> "${rrn}"`,
      ].map((triple) => `${triple} <http://example.org/graph> .\n`);
    })
    .join("");
}

export const HTML_NAME = '<img src=x onerror="document.title=1"><b>Bold</b>';
