// What surrounds every view: the navigation and the switches.

import { get, hasToken, setToken } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { reveal } from "../lib/mask.js";
import { icon } from "./icons.js";
import { toasts } from "./toast.js";

/** @type {[string, string, import("./icons.js").IconName][]} */
const SECTIONS = [
  ["Overview", "#/", "overview"],
  ["Review", "#/reviews", "review"],
  ["Merges", "#/merges", "merge"],
  ["Jobs", "#/jobs", "jobs"],
  ["Single view", "#/masters", "person"],
  ["Files", "#/files", "file"],
];

/**
 * @param {string} text
 * @param {import("./icons.js").IconName} picture
 * @param {(on: boolean) => void} change
 */
function toggle(text, picture, change) {
  const flip = () => {
    const on = element.ariaChecked !== "true";
    element.ariaChecked = String(on);
    change(on);
  };
  const element = h(
    "button",
    { role: "switch", "aria-checked": "false", title: text, onclick: flip },
    icon(picture),
    h("span", "switch-text", text),
    h("span", "switch"),
  );
  return element;
}

const waiting = h("span", "count");
const links = SECTIONS.map(([name, href, picture]) =>
  h("a", { href }, icon(picture), h("span", "", name), name === "Review" && waiting),
);
const signOut = h(
  "button",
  { title: "Forget the token", onclick: () => setToken(null) },
  icon("lock"),
  h("span", "switch-text", "Forget the token"),
);

export const main = h("main");

export function mountShell() {
  fill(
    document.body,
    h(
      "header",
      "sidebar",
      h("a", { class: "brand", href: "#/" }, h("img", { src: "icon.svg", alt: "" }), "Reconciler"),
      h("nav", { class: "sections", "aria-label": "Sections" }, links),
      h(
        "div",
        "switches",
        toggle("Show numbers", "eye", reveal),
        toggle("Show IRIs", "link", (on) => document.body.classList.toggle("with-iris", on)),
        signOut,
      ),
    ),
    main,
    toasts,
  );
}

export async function countWaiting() {
  const total = await get("reviews?limit=1").then(
    (page) => page.total,
    () => 0,
  );
  fill(waiting, total > 0 && number(total));
}

/** @param {string} section The title names no person, since browsers keep it in their history. */
export function enterSection(section) {
  document.title = `${section} · Reconciler`;
  SECTIONS.forEach(([name], i) => (links[i].ariaCurrent = name === section ? "page" : null));
  signOut.hidden = !hasToken();
  countWaiting();
}
