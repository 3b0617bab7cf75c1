import { fill, h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { button, linkButton } from "./controls.js";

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

/**
 * Pages through what has no address.
 * @param {string} things
 * @param {number} count
 * @param {number} size Of a page.
 * @param {(from: number, to: number) => Promise<Child>} page
 */
export async function pagedInPlace(things, count, size, page) {
  const place = h("div");
  /** @param {number} from */
  async function turnTo(from) {
    const to = Math.min(from + size, count);
    const turn = (/** @type {string} */ text, /** @type {number} */ start) => {
      const action = () => turnTo(start).then(() => place.scrollIntoView({ block: "nearest" }));
      return Object.assign(button(text, action, { label: `${text} ${things}` }), {
        id: `${text}-${things}`,
        disabled: start < 0 || start >= count,
      });
    };
    const where = h("span", "muted", `${number(from + 1)} to ${number(to)} of ${number(count)}`);
    fill(
      place,
      await page(from, to),
      count > size && h("div", "pager", where, turn("Previous", from - size), turn("Next", to)),
    );
  }
  await turnTo(0);
  return place;
}
