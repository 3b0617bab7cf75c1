// The blocks that views are made of.

import { fill, h } from "../lib/dom.js";
import { icon } from "./icons.js";

/** @typedef {"good" | "warn" | "bad" | "accent" | "plain"} Tone */

/**
 * @param {Child} title
 * @param {{back?: [string, string], badge?: Child, about?: Child, actions?: Child}} parts
 *   `back` is a label and an address.
 */
export function heading(title, { back, badge, about, actions } = {}) {
  return h(
    "header",
    "heading",
    h(
      "div",
      "heading-text",
      back && h("a", { class: "back", href: back[1] }, icon("left"), back[0]),
      h("div", "title", h("h1", { tabindex: -1 }, title), badge),
      about && h("p", "muted", about),
    ),
    actions && h("div", "actions", actions),
  );
}

/**
 * @param {string} title
 * @param {Child} aside Shown opposite the title.
 * @param {Child[]} content
 */
export function card(title, aside, ...content) {
  return h("section", "card", h("div", "card-head", h("h2", "", title), aside), content);
}

/**
 * @param {string} text
 * @param {Tone} tone
 */
export const badge = (text, tone = "plain") => h("span", `badge ${tone}`, text);

/** @param {Child[]} parts Those that exist, with dots between. */
export function dotted(...parts) {
  return parts
    .filter((part) => (Array.isArray(part) ? part.length : part))
    .map((part, index) => [index > 0 && " · ", part]);
}

/**
 * @param {string} label
 * @param {Child} value
 * @param {Child} [note]
 */
export function stat(label, value, note) {
  return h(
    "div",
    "stat",
    h("dt", "", label),
    h("dd", "figure", value),
    note && h("dd", "note", note),
  );
}

/** @param {Child[]} figures */
export const stats = (...figures) => h("dl", "stats", figures);

/**
 * @param {Tone} tone
 * @param {Child} title
 * @param {Child} [text]
 * @param {Child} [action]
 */
export function notice(tone, title, text, action) {
  return h(
    "div",
    { class: `notice ${tone}`, role: tone === "bad" && "alert" },
    icon(tone === "bad" || tone === "warn" ? "alert" : "info"),
    h("div", "", h("strong", "", title), text && h("p", "", text)),
    action,
  );
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {import("./icons.js").IconName} picture
 * @param {string} title
 * @param {Child} advice
 * @param {Child} [action]
 */
export function empty(picture, title, advice, action) {
  return h("div", "empty", icon(picture), h("strong", "", title), h("p", "muted", advice), action);
}

export function loading(label = "Loading…") {
  return h("div", { class: "loading", role: "status" }, h("span", "spinner"), label);
}

/**
 * A part that may be slow, and that may fail without taking its view along.
 * @param {Promise<Child>} content
 * @param {Child} meanwhile
 * @param {(message: string) => Child} failed
 */
export function later(content, meanwhile, failed) {
  const place = h("div", { class: "contents", "aria-busy": "true" }, meanwhile);
  content
    .catch((error) => failed(messageOf(error)))
    .then((shown) => {
      fill(place, shown);
      place.removeAttribute("aria-busy");
    });
  return place;
}

/**
 * @param {string} label
 * @param {Child} [content] Wider than the screen, perhaps.
 */
export function scroller(label, content) {
  return h("div", { class: "scroller", role: "group", "aria-label": label, tabindex: 0 }, content);
}

/**
 * A table whose rows become blocks on a phone.
 * @param {string[]} columns
 * @param {Child[][]} rows
 */
export function table(columns, rows) {
  return h(
    "table",
    "list",
    h(
      "thead",
      "",
      h(
        "tr",
        "",
        columns.map((column) => h("th", { scope: "col" }, column)),
      ),
    ),
    h(
      "tbody",
      "",
      rows.map((cells) =>
        h(
          "tr",
          "",
          cells.map((cell) => h("td", "", cell)),
        ),
      ),
    ),
  );
}

/**
 * The link that the whole row follows.
 * @param {Child} text
 * @param {string} href
 */
export const rowLink = (text, href) => h("a", { class: "row-link", href }, text);

/**
 * @param {string} label
 * @param {{text: string, href: string, current: boolean}[]} links
 */
export function tabs(label, links) {
  return h(
    "nav",
    { class: "tabs", "aria-label": label },
    links.map(({ text, href, current }) =>
      h("a", { href, "aria-current": current && "true" }, text),
    ),
  );
}
