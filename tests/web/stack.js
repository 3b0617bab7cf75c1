// Virtuoso behind the stand-in proxy, and nginx in front: see tests/tools/page_stack.py.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { PYTHON, ROOT } from "./harness.js";

export class Stack {
  #process = spawn(PYTHON, ["-m", "tests.tools.page_stack"], {
    cwd: ROOT,
    stdio: ["pipe", "pipe", "inherit"],
  });
  #ended = once(this.#process, "exit");
  #answers = createInterface({ input: this.#process.stdout })[Symbol.asyncIterator]();

  async do(...call) {
    this.#process.stdin.write(`${JSON.stringify(call)}\n`);
    const { value, done } = await this.#answers.next();
    assert(!done, "The stack has ended");
    return JSON.parse(value);
  }

  async stop() {
    this.#process.stdin.end();
    await this.#ended;
  }
}
