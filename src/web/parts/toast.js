import { fill, h } from "../lib/dom.js";
import { icon } from "./icons.js";

export const toasts = h("div", { class: "toasts", role: "status" });

/**
 * Tells what an action did. A failure stays until it is dismissed.
 * @param {Child} message
 * @param {"good" | "bad"} tone
 * @returns A function that dismisses it.
 */
export function toast(message, tone = "good") {
  /** @type {() => void} */
  const dismiss = () => element.remove();
  const element = h(
    "div",
    `toast ${tone}`,
    icon(tone === "good" ? "check" : "alert"),
    h("span", "", message),
    h("button", { type: "button", "aria-label": "Dismiss", onclick: dismiss }, icon("cross")),
  );
  fill(toasts, element);
  if (tone === "good") setTimeout(dismiss, 8000);
  return dismiss;
}
