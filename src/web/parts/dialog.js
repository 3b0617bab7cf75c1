import { fill, h } from "../lib/dom.js";
import { button, form, submitButton } from "./controls.js";
import { messageOf, notice } from "./layout.js";

/**
 * Asks before `run`. Enter confirms and Escape cancels; a failure is shown in the dialog.
 * @param {object} question
 * @param {string} question.title
 * @param {string} question.text
 * @param {Child} [question.fields]
 * @param {string} question.confirm
 * @param {boolean} [question.danger]
 * @param {() => Promise<unknown>} question.run
 */
export function ask({ title, text, fields, confirm, danger, run }) {
  const failure = h("div", "contents");
  const yes = submitButton(confirm, { kind: danger ? "danger" : "primary" });
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": "dialog-title", onclose: () => dialog.remove() },
    form(
      "stack",
      submit,
      h("h2", { id: "dialog-title" }, title),
      h("p", "muted", text),
      fields,
      failure,
      h(
        "div",
        "actions",
        button("Cancel", () => dialog.close()),
        yes,
      ),
    ),
  );

  async function submit() {
    if (yes.ariaDisabled) return;
    yes.ariaDisabled = "true";
    try {
      await run();
      dialog.close();
    } catch (error) {
      fill(failure, notice("bad", "That did not work", messageOf(error)));
      yes.ariaDisabled = null;
    }
  }

  document.body.append(dialog);
  dialog.showModal();
  if (!fields) yes.focus();
}

/** A question is about the view that asked it. */
export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}
