// The built program, serving a data folder of its own.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { eventually, example, ROOT } from "./harness.js";

const BINARY = resolve(ROOT, process.env.RECONCILER_BINARY ?? "build/reconciler");

export class Service {
  /** Without `endpoint`, the embedded store starts with `trig`. */
  static async start({ trig, token, endpoint, terminal, settings = "" }) {
    const service = new Service();
    service.token = token;
    service.terminal = terminal;
    service.data = mkdtempSync(join(tmpdir(), "reconciler-page-"));
    service.store = endpoint ? ["--endpoint", endpoint] : [];
    const load = endpoint ? [] : ["--load", service.#keep("given.trig", trig)];
    await service.#launch("0", settings, load);
    return service;
  }

  #keep(name, text) {
    writeFileSync(join(this.data, name), text);
    return join(this.data, name);
  }

  async #launch(port, settings, load = []) {
    const options = [...this.store, ...load, "--config", this.#keep("given.toml", settings)];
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
    await this.#launch(new URL(this.url).port, settings);
  }

  command(...words) {
    return execFileSync(BINARY, [...words, "--data", this.data], { encoding: "utf8" }).trim();
  }

  addToken(name, role) {
    return this.command("token", "add", name, "--role", role);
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
    await eventually(async () => assert((await this.get(`/jobs/${id}`)).finished));
    return id;
  }

  addData(trig) {
    return this.text("POST", "/data", trig, "application/trig");
  }

  addCustomers() {
    return this.text("POST", "/sources", readFileSync(example("customers.csv")));
  }
}
