import { svg } from "../lib/dom.js";

const PATHS = {
  overview: "M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z",
  review: "M4 13l3-8h10l3 8v6H4zM4 13h5l1 2.5h4l1-2.5h5",
  merge: "M3 6h2c6 0 4 6 10 6M3 18h2c6 0 4-6 10-6h6M18 9l3 3-3 3",
  jobs: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2",
  history: "M8 6h12M8 12h12M8 18h12M4 6v.1M4 12v.1M4 18v.1",
  person: "M12 4a4 4 0 100 8 4 4 0 000-8zM4 20c1-6 15-6 16 0",
  file: "M6 3h8l5 5v13H6zM14 3v5h5M9 13h7M9 17h7",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9a3 3 0 100 6 3 3 0 000-6z",
  link: "M10 14l4-4M11 7l1-1a4 4 0 016 6l-1 1M13 17l-1 1a4 4 0 01-6-6l1-1",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 018 0v3",
  check: "M5 12.5l4.5 4.5L19 7.5",
  cross: "M6 6l12 12M18 6L6 18",
  play: "M8 5l11 7-11 7z",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 010 10h-4",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l5 5",
  plus: "M12 5v14M5 12h14",
  upload: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
  download: "M12 4v12M7 11l5 5 5-5M4 17v3h16v-3",
  alert: "M12 4l9 16H3zM12 10v4M12 17v.1",
  info: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 11v5M12 8v.1",
  left: "M14 6l-6 6 6 6",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}
