// One file starts Chromium and the stack once for all the cases.

import { readdirSync, readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";

import { example, launchChromium } from "./harness.js";
import { Service } from "./service.js";
import { Stack } from "./stack.js";
import { Tab } from "./tab.js";

const CASES = new URL("cases/", import.meta.url);
const files = await Promise.all(readdirSync(CASES).map((name) => import(new URL(name, CASES))));

describe("the page", () => {
  let browser, stack;
  before(async () => (browser = await launchChromium()));
  after(() => Promise.all([browser.close(), stack?.stop()]));

  /** As in a real stack: with a token, under a path prefix, and on Virtuoso behind a proxy. */
  async function startInStack({ trig, settings = "" }) {
    stack ??= new Stack();
    const { endpoint, url } = await stack.do("reset", trig);
    settings += `\n[server]\npublic_url = "${url}"`;
    const service = await Service.start({ endpoint, settings, token: "open-sesame" });
    await stack.do("serve", service.url);
    return Object.assign(service, { publicUrl: url });
  }

  async function start(context, { inStack, ...options } = {}) {
    options.trig ??= readFileSync(example("registry.trig"), "utf8");
    const service = await (inStack ? startInStack(options) : Service.start(options));
    const tabs = [];
    context.after(() => Promise.all(tabs.map((tab) => tab.close())).finally(() => service.stop()));
    async function openTab(token) {
      tabs.push(await Tab.open(browser, service, token));
      return tabs.at(-1);
    }
    const tab = await openTab(inStack && service.token);
    return { service, tab, page: tab.page, openTab, stack };
  }

  for (const [name, run] of files.flatMap((file) => Object.entries(file.default)))
    test(name, (context) => run((options) => start(context, options)));
});
