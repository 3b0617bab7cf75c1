import { fill, h } from "../lib/dom.js";
import { currentSearch } from "../lib/navigation.js";
import { button, field, form, submitButton } from "../parts/controls.js";
import { askList } from "../parts/job_actions.js";
import { heading } from "../parts/layout.js";
import { previewOf } from "../parts/named_merge.js";

/** @param {string} text */
const irisIn = (text) => text.split(/[\s<>]+/).filter(Boolean);

/** @type {View} */
export async function namedMergeView() {
  const typed = { required: true, spellcheck: "false", autocomplete: "off" };
  const master = h("input", { ...typed, type: "text", autofocus: true });
  const others = h("textarea", { ...typed, rows: 3 });
  const preview = h("div", "contents");
  const named = () => ({ master: irisIn(master.value).join(" "), members: irisIn(others.value) });

  async function show() {
    const asked = named();
    const content = await previewOf(asked);
    if (JSON.stringify(asked) === JSON.stringify(named())) fill(preview, content);
  }

  const [first, ...rest] = irisIn(currentSearch());
  [master.value, others.value] = [first ?? "", rest.join("\n")];
  if (first) await show();
  return [
    heading("Merge by IRI", {
      back: ["Merges", "#/merges"],
      about: "For any class, with or without a number. You see the plan first.",
      actions: button("Merge a list…", askList, { icon: "upload" }),
    }),
    form(
      // A plan must not outlive the IRIs that it is for.
      { class: "card padded stack", oninput: () => fill(preview) },
      show,
      field("Keep this IRI", master),
      field("Merge these into it, one on each line", others),
      h("div", "actions", submitButton("Show the plan", { kind: "primary" })),
    ),
    preview,
  ];
}
