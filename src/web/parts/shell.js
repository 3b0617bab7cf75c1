// What surrounds every view: the navigation and the switches.

import { get, hasToken, signOut } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { number, words } from "../lib/format.js";
import { reveal } from "../lib/mask.js";
import { go } from "../lib/navigation.js";
import { chooseProfile, currentProfile, inProfile, may, session } from "../lib/session.js";
import { field, select } from "./controls.js";
import { icon } from "./icons.js";
import { toasts } from "./toast.js";

/** @type {[string, string, import("./icons.js").IconName][]} */
const SECTIONS = [
  ["Overview", "#/", "overview"],
  ["Review", "#/reviews", "review"],
  ["Merges", "#/merges", "merge"],
  ["Jobs", "#/jobs", "jobs"],
  ["History", "#/history", "history"],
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
const account = h("div", "contents");
const profiles = h("div", "profiles");

export const main = h("main");

export function mountShell() {
  fill(
    document.body,
    h(
      "header",
      "sidebar",
      h("a", { class: "brand", href: "#/" }, h("img", { src: "icon.svg", alt: "" }), "Reconciler"),
      profiles,
      h("nav", { class: "sections", "aria-label": "Sections" }, links),
      h(
        "div",
        "switches",
        toggle("Show numbers", "eye", reveal),
        toggle("Show IRIs", "link", (on) => document.body.classList.toggle("with-iris", on)),
        account,
      ),
    ),
    main,
    toasts,
  );
}

/** @param {number} total */
export const showWaiting = (total) => fill(waiting, total > 0 && number(total));

function profileChoice() {
  const choice = select(session.profiles.map(({ name }) => [name, words(name)]));
  choice.id = "profile";
  choice.value = currentProfile().name;
  choice.onchange = () => {
    chooseProfile(choice.value);
    go(links.find((link) => link.ariaCurrent)?.hash ?? "#/");
  };
  return field("Profile", choice);
}

/** @param {User} user */
function accountOf({ name, role }) {
  const who = [
    h(
      "span",
      "",
      name.replace(/^\((.*)\)$/, (_, own) => words(own)),
    ),
    h("small", "", words(role)),
  ];
  return [
    h("div", "user", icon("person"), h("div", "", who)),
    hasToken() &&
      h(
        "button",
        { title: "Sign out", onclick: signOut },
        icon("lock"),
        h("span", "switch-text", "Sign out"),
      ),
  ];
}

/**
 * Brings all that surrounds the view up to date.
 * @param {AbortSignal} signal
 */
export async function showSession(signal) {
  const { user } = session;
  fill(account, user && accountOf(user));
  fill(profiles, user && session.profiles.length > 1 && profileChoice());
  for (const link of links) link.hidden = link.hash === "#/files" && Boolean(user) && !may("clerk");
  const page = user && (await get(inProfile("reviews", { limit: 1 })).catch(() => null));
  if (!signal.aborted) showWaiting(page?.total ?? 0);
}

/** @param {string} section The title names no person, since browsers keep it in their history. */
export function enterSection(section) {
  document.title = `${section} · Reconciler`;
  SECTIONS.forEach(([name], i) => (links[i].ariaCurrent = name === section ? "page" : null));
}
