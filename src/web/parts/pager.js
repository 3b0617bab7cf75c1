import { h } from "../lib/dom.js";
import { linkButton } from "./controls.js";

export const PAGE_SIZE = 50;

/**
 * The API pages only forwards, so this remembers the page that led to each.
 * @type {Map<string, string>}
 */
const pageBefore = new Map();

/**
 * @param {(cursor?: string) => string} addressOf
 * @param {string | null} cursor Of this page; none on the first.
 * @param {string | null | undefined | false} next The cursor of the next page, if there is one.
 */
export function pager(addressOf, cursor, next) {
  if (!cursor && !next) return null;
  const here = addressOf(cursor ?? undefined);
  if (next) pageBefore.set(addressOf(next), here);
  const before = pageBefore.get(here);
  return h(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    cursor && linkButton("First", addressOf(), { kind: "quiet" }),
    linkButton("Previous", before, { key: "K" }),
    linkButton("Next", next && addressOf(next), { key: "J" }),
  );
}
