// One file starts Chromium once for all the views.

import { after, before, describe, test } from "node:test";

import { fileTests } from "./files.js";
import { launchChromium, Service, Tab } from "./harness.js";
import { namedTests } from "./named.js";
import { registryTests } from "./registry.js";
import { reviewTests } from "./review.js";
import { shellTests } from "./shell.js";
import { singleViewTests } from "./single_view.js";

describe("the page", () => {
  let browser;
  before(async () => (browser = await launchChromium()));
  after(() => browser.close());

  for (const tests of [
    registryTests,
    namedTests,
    reviewTests,
    singleViewTests,
    fileTests,
    shellTests,
  ]) {
    for (const [name, run] of Object.entries(tests)) {
      test(name, (context) =>
        run(async (options) => {
          const service = await Service.start(options);
          const tab = await Tab.open(context, browser, service);
          return { service, tab, page: tab.page };
        }),
      );
    }
  }
});
