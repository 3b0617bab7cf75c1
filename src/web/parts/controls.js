// Buttons, fields and their keys.

import { h } from "../lib/dom.js";
import { isRevealed, masked } from "../lib/mask.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";
import { failureInWords } from "./wording.js";

/**
 * @typedef {object} Look
 * @property {"primary" | "danger" | "quiet"} [kind]
 * @property {import("./icons.js").IconName} [icon]
 * @property {string} [key] Presses the control from anywhere in the view.
 * @property {string} [label] For a control whose text does not say enough by itself.
 */

export const keyHint = (/** @type {string} */ key) => h("kbd", { "aria-hidden": "true" }, key);

/**
 * @param {"a" | "button"} tag
 * @param {string} text
 * @param {Look} look
 * @param {Record<string, unknown>} attributes
 */
function control(tag, text, look, attributes) {
  const common = { "aria-keyshortcuts": look.key, "aria-label": look.label };
  return h(
    tag,
    { class: `button ${look.kind ?? ""}`, ...common, ...attributes },
    look.icon && icon(look.icon),
    text,
    look.key && keyHint(look.key),
  );
}

/**
 * It takes no second press while its action runs, and tells of a failure.
 * @param {string} text
 * @param {() => unknown} action
 * @param {Look} look
 */
export function button(text, action, look = {}) {
  const element = control("button", text, look, { type: "button", onclick: press });
  async function press() {
    if (element.ariaDisabled) return;
    element.ariaDisabled = "true";
    try {
      await action();
    } catch (error) {
      toast(failureInWords(error), "bad");
    }
    element.ariaDisabled = null;
  }
  return element;
}

/**
 * @param {string} text
 * @param {string | false | null | undefined} href Without one, the button is disabled.
 * @param {Look} look
 */
export function linkButton(text, href, look = {}) {
  return href
    ? control("a", text, look, { href })
    : control("button", text, look, { disabled: true });
}

/**
 * @param {string} text
 * @param {Look} look
 */
export const submitButton = (text, look = {}) => control("button", text, look, { type: "submit" });

/**
 * @param {string | Record<string, unknown>} attributes
 * @param {() => unknown} submit
 * @param {Child[]} content
 */
export function form(attributes, submit, ...content) {
  const element = h("form", attributes, content);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/**
 * @param {string} label
 * @param {HTMLElement} input
 */
export const field = (label, input) => h("label", "field", h("span", "", label), input);

/**
 * @param {HTMLInputElement} input A checkbox or radio button.
 * @param {string} label
 * @param {string} [hint]
 */
export function option(input, label, hint) {
  return h("label", "option", input, h("span", "", label, hint && h("small", "", hint)));
}

/**
 * An input that holds this text, and hides it as the mask would.
 * @param {string} text
 */
export function valueInput(text) {
  const isHidden = masked(text) !== text && !isRevealed();
  const tag = text.includes("\n") && !isHidden ? "textarea" : "input";
  const input = h(tag, {
    type: tag === "input" && (isHidden ? "password" : "text"),
    autocomplete: "off",
  });
  input.value = text;
  return input;
}

/** @param {string[][]} options Each a value and its text. */
export function select(options) {
  return h(
    "select",
    "",
    options.map(([value, text]) => h("option", { value }, text)),
  );
}

/**
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => void} search
 */
export function searchBox(label, value, search) {
  const input = h("input", {
    type: "search",
    id: "search",
    autocomplete: "off",
    spellcheck: "false",
    placeholder: label,
    "aria-label": label,
    "aria-keyshortcuts": "/",
  });
  input.value = value;
  return form(
    { class: "search", role: "search" },
    () => search(input.value.trim()),
    icon("search"),
    input,
    submitButton("Search"),
  );
}

/**
 * Saves an answer that a plain link could not ask for, since it needs the token.
 * @param {Response} response
 * @param {string} name
 */
export async function saveAs(response, name) {
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * Presses the control that names this key in `aria-keyshortcuts`.
 * @param {KeyboardEvent} event
 */
export function pressShortcut(event) {
  const TYPING = "input:not([type=checkbox], [type=radio]), select, textarea";
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (document.querySelector("dialog[open], main[inert]")) return;
  if (document.activeElement?.matches(TYPING)) return;
  const target = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}" i]`);
  if (!(target instanceof HTMLElement)) return;
  event.preventDefault();
  target.focus();
  target.click();
}
