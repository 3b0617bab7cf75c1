// The figure "Duplicates now". Counting reads every key in the store, which may be slow or away.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { number, words } from "../lib/format.js";
import { inProfile } from "../lib/session.js";
import { keyNoun } from "../lib/vocabulary.js";
import { messageOf, notice, stat } from "./layout.js";
import { poll } from "./poll.js";

const PAUSE = 3000;
/** After a count, the store is left in peace for this many times as long as it took. */
const REST = 5;

/**
 * Follows the store until the view is left: through an outage, and after each `outdate`.
 * @param {AbortSignal} signal
 */
export function duplicateCount(signal) {
  const figure = h("span", { "aria-busy": "true" }, h("span", "spinner"));
  const note = h("span");
  const trouble = h("div", "contents");
  let isOutdated = true;
  let restsUntil = 0;

  async function recount() {
    const start = performance.now();
    if (!isOutdated || start < restsUntil) return;
    [isOutdated, restsUntil] = [false, Infinity];
    try {
      const { duplicates, rejected, warning } = await get(inProfile("report"));
      const shared = `${words(keyNoun())}s that are shared`;
      fill(figure, number(duplicates - rejected));
      fill(note, rejected ? `Not counting ${number(rejected)} decided to be different` : shared);
      fill(trouble, warning && notice("warn", "Nothing was found to compare", warning));
      restsUntil = performance.now() + REST * (performance.now() - start);
    } catch (error) {
      const cause = [messageOf(error), h("br"), "This page keeps trying."];
      fill(figure, "Unknown");
      fill(note);
      if (!trouble.querySelector(".bad"))
        fill(trouble, notice("bad", "The store cannot be read", cause));
      [isOutdated, restsUntil] = [true, 0];
    }
    figure.ariaBusy = null;
  }

  function outdate() {
    isOutdated = true;
    return recount();
  }

  recount();
  poll(signal, PAUSE, async () => {
    await (isOutdated ? recount() : get("ready").catch(outdate));
    return PAUSE;
  });
  return { stat: stat("Duplicates now", figure, note), trouble, outdate };
}
