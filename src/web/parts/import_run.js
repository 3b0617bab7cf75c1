// Posts sources, shows how far that is, and cancels it on request.

import { get, hasStatus, post, remove, withQuery } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button } from "./controls.js";
import { importProgress } from "./imports.js";
import { poll } from "./poll.js";

const PAUSE = 150;

/**
 * @param {File} file
 * @param {Parameters<typeof withQuery>[1]} query
 * @param {HTMLElement} place Shows the progress.
 * @returns {Promise<{receipt?: Receipt, isUnwanted: boolean}>} No receipt if it was cancelled;
 *   with one it has gone through, also if it is unwanted.
 */
export async function runImport(file, query, place) {
  const ticket = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const ended = new AbortController();
  const progress = h("div", "contents", importProgress());
  let isUnwanted = false;
  let isCancelled = Promise.resolve(false);

  /** The service knows the ticket only while it works on the file, so this may need repeating. */
  function tryToCancel() {
    isUnwanted = true;
    fill(control, h("span", { role: "status" }, "Cancelling…"));
    const send = () => remove(`running-imports/${ticket}`).then(() => true);
    isCancelled = isCancelled.then((isDone) => isDone || send().catch(() => false));
    return isCancelled;
  }

  const control = h("div", "actions", button("Cancel", tryToCancel));
  fill(place, h("div", { class: "card padded stack", "aria-busy": "true" }, progress, control));
  poll(ended.signal, PAUSE, async () => {
    if (isUnwanted) await tryToCancel();
    /** @type {ImportPage} */
    const { running } = await get("imports?limit=1");
    fill(progress, importProgress(running.find((it) => it.ticket === ticket)));
    return PAUSE;
  });
  try {
    const receipt = await post(withQuery("sources", { ...query, ticket }), file);
    return { receipt, isUnwanted };
  } catch (error) {
    if (hasStatus(error, 409) && (await isCancelled)) return { isUnwanted };
    throw error;
  } finally {
    ended.abort();
    fill(place);
  }
}
