import { h, withShare } from "../lib/dom.js";
import { percent, words } from "../lib/format.js";
import { keyLabel } from "../lib/vocabulary.js";
import { badge } from "./layout.js";

/** Bars share a scale of at least this many bits, so weak evidence never fills one. */
const SHORTEST_SCALE = 10;
const BITS = new Intl.NumberFormat("en", {
  signDisplay: "exceptZero",
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
});

/** @param {number} probability */
export function likelihood(probability) {
  return badge(`${words(percent(probability))} likely`, probability >= 0.9 ? "good" : "warn");
}

/**
 * A bar for each field: to the right it speaks for a match, to the left against.
 * @param {Evidence[]} evidence
 */
export function evidenceBars(evidence) {
  const scale = Math.max(SHORTEST_SCALE, ...evidence.map(({ weight }) => Math.abs(weight)));
  return h(
    "ul",
    "evidence",
    evidence
      .toSorted((a, b) => b.weight - a.weight)
      .map(({ field, agreement, weight }) =>
        h(
          "li",
          "",
          h("span", "", field === "key" ? keyLabel() : words(field)),
          h("span", "muted", words(agreement)),
          h(
            "span",
            "balance",
            withShare(h("i", weight < 0 ? "against" : "for"), Math.abs(weight) / scale),
          ),
          h("span", { class: "weight", title: "Bits of evidence" }, BITS.format(weight)),
        ),
      ),
  );
}

export function evidenceLegend() {
  return h(
    "div",
    "legend",
    h("span", "", h("i", "swatch against"), "Against"),
    h("span", "", h("i", "swatch for"), "For a match"),
  );
}
