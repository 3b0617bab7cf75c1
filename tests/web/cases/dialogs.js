import assert from "node:assert/strict";

import { many, strangers } from "../people.js";

async function reviewing(start) {
  const started = await start({ trig: many(3, strangers) });
  await started.service.runJob("/reconciliate");
  await started.tab.visit("/reviews", "An Aerts 0 · Wout Zegers");
  return started;
}

export default {
  async "a decision that is under way cannot seem to be cancelled"(start) {
    const { service, tab, page } = await reviewing(start);
    const release = await tab.holdBack(/accept$/);
    await tab.press("Accept");
    await page.keyboard.press("Enter");
    assert(await page.getByRole("button", { name: "Cancel" }).isDisabled());
    for (const key of ["Escape", "Escape", "Escape"]) await page.keyboard.press(key);
    await page.locator("dialog[open]").waitFor();
    release();
    await tab.heading("An Aerts 1 · Wout Zegers");

    await tab.press("Accept");
    await page.keyboard.press("Escape");
    await page.locator("dialog").waitFor({ state: "detached" });
    assert.equal((await service.get("/merges")).merges.length, 1);
  },

  async "a second Enter asks nothing about the review that has gone"(start) {
    const { service, tab, page } = await reviewing(start);
    const release = await tab.holdBack(/\/me$/);
    await page.keyboard.press("r");
    await page.keyboard.press("Enter");
    await tab.sees("Kept apart.");
    await page.keyboard.press("Enter");
    release();
    await tab.heading("An Aerts 1 · Wout Zegers");
    await page.keyboard.press("Enter");
    assert.equal(await page.locator("dialog").count(), 0);
    assert.equal((await service.get("/reviews")).total, 2);
  },

  async "a pin starts from the master's value, and empties a field only when asked"(start) {
    const { service, tab, page } = await start({ trig: "" });
    await service.addCustomers();
    const { master } = await service.get("/sources/shop-102");
    const values = async () => (await service.get(`/masters/${master}`)).master;
    await tab.visit(`/masters/${master}`, "Robert Okonjo");
    await tab.press("Pin a value");
    const value = page.getByRole("dialog").getByLabel("Value");
    assert.equal(await value.inputValue(), "Robert");
    await page.getByRole("combobox").selectOption("last_name");
    await tab.assertAccessible("pin");
    await tab.confirm("Pin", "As on his card");
    await tab.sees("As on his card");
    assert.equal((await values()).last_name, "Okonjo");

    await tab.press("Pin a value");
    await value.fill(" ");
    await tab.press("Pin");
    await tab.sees("Enter the value first");
    await page.getByLabel("Keep this field empty").check();
    await tab.confirm("Pin");
    assert(!(await values()).first_name);
  },
};
