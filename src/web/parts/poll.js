import { messageOf } from "./layout.js";
import { toast } from "./toast.js";

const PAUSE_AFTER_FAILURE = 3000;

/**
 * Calls `step` until the view is left or `step` returns no pause. While it fails, a toast says
 * that the view is out of date.
 * @param {AbortSignal} signal
 * @param {number | undefined} pause In milliseconds, before the first call.
 * @param {() => Promise<number | undefined>} step
 */
export async function poll(signal, pause, step) {
  /** @type {(() => void) | undefined} */
  let dismiss;
  signal.addEventListener("abort", () => dismiss?.());
  while (pause) {
    await new Promise((wake) => setTimeout(wake, pause));
    if (signal.aborted) break;
    if (document.hidden) continue;
    try {
      pause = await step();
      dismiss?.();
      dismiss = undefined;
    } catch (error) {
      if (signal.aborted) break;
      dismiss ??= toast(`This view is out of date. ${messageOf(error)}`, "bad");
      pause = PAUSE_AFTER_FAILURE;
    }
  }
}

/**
 * Draws only what differs from last time, so that a control is not replaced under the pointer.
 * @template T
 * @param {(data: T) => void} draw
 */
export function whenChanged(draw) {
  let drawn = "";
  return (/** @type {T} */ data) => {
    const text = JSON.stringify(data);
    if (text !== drawn) draw(data);
    drawn = text;
  };
}
