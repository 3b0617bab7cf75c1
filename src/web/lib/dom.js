// Builds elements. A string is always text, never markup, and its national numbers are masked.

import { masked, textNode } from "./mask.js";

const READABLE_ATTRIBUTES = new Set(["title", "aria-label", "data-label"]);

/**
 * @param {Child} child
 * @returns {Node[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (typeof child === "string") return [textNode(child)];
  return child ? [child] : [];
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, unknown>} attributes A function listens, and `false` is left out.
 * @param {Child} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), /** @type {EventListener} */ (value));
    } else if (value !== false && value !== undefined) {
      const text = value === true ? "" : String(value);
      element.setAttribute(name, READABLE_ATTRIBUTES.has(name) ? masked(text) : text);
    }
  }
  for (const node of nodesOf(children)) element.append(node);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, unknown>} attributes A string is the class.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const all = typeof attributes === "string" ? { class: attributes || undefined } : attributes;
  return build(document.createElement(tag), all, children);
}

/**
 * @param {string} tag
 * @param {Record<string, unknown>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces the content. The focus moves to the new element with the same id or link.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const identity = (/** @type {Element} */ element) => element.id || element.getAttribute("href");
  const active = document.activeElement;
  const focused = active && parent.contains(active) && identity(active);
  parent.replaceChildren(...nodesOf(children));
  if (!focused) return;
  const twin = [...parent.querySelectorAll("[id], [href]")].find((e) => identity(e) === focused);
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
}

/**
 * Sets `--share`, by which the style sheets size a bar.
 * @param {HTMLElement} element
 * @param {number} share From 0 to 1.
 */
export function withShare(element, share) {
  element.style.setProperty("--share", String(share));
  return element;
}
