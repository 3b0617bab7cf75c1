import { hasStatus } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { refresh } from "../lib/navigation.js";
import { button, field, form, submitButton } from "./controls.js";
import { notice } from "./layout.js";
import { toast } from "./toast.js";
import { failureInWords } from "./wording.js";

/** @param {HTMLDialogElement} dialog */
function dismiss(dialog) {
  dialog.close();
  dialog.remove();
}

/**
 * Asks before `run`. Enter confirms and Escape cancels; a failure is shown in the dialog.
 * While `run` is under way, it cannot be cancelled: the service would go on regardless.
 * @param {object} question
 * @param {string} question.title
 * @param {string} question.text
 * @param {Child} [question.fields]
 * @param {string} question.confirm
 * @param {boolean} [question.danger]
 * @param {boolean} [question.noted] Also asks why, for the history.
 * @param {boolean} [question.unforeseen] An Enter that was meant for another question cancels it.
 * @param {(why: {note?: string}) => Promise<unknown>} question.run
 */
export function ask({ title, text, fields, confirm, danger, noted, unforeseen, run }) {
  let isOutdated = false;
  const failure = h("div", "contents");
  const note = h("input", { autocomplete: "off", maxlength: 1000 });
  const yes = submitButton(confirm, { kind: danger ? "danger" : "primary" });
  const no = button("Cancel", cancel);
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    {
      "aria-labelledby": "dialog-title",
      oncancel: (/** @type {Event} */ event) => event.preventDefault(),
      // A browser closes it at the second Escape, whatever `cancel` says.
      onclose: () => dialog.isConnected && dialog.showModal(),
    },
    form(
      "stack",
      submit,
      h("h2", { id: "dialog-title" }, title),
      h("p", "muted", text),
      fields,
      noted && field("Why? (optional, kept in the history)", note),
      failure,
      h("div", "actions", no, yes),
    ),
  );
  dialog.addEventListener("cancel", cancel);
  dialog.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.repeat) event.preventDefault();
  });

  function cancel() {
    if (dialog.ariaBusy) return;
    dismiss(dialog);
    if (isOutdated) refresh();
  }

  /** @param {boolean} isBusy */
  function setBusy(isBusy) {
    dialog.ariaBusy = yes.ariaDisabled = isBusy ? "true" : null;
    no.toggleAttribute("disabled", isBusy);
  }

  async function submit() {
    if (dialog.ariaBusy) return;
    setBusy(true);
    fill(failure);
    try {
      await run(note.value.trim() ? { note: note.value.trim() } : {});
      dismiss(dialog);
    } catch (error) {
      isOutdated = hasStatus(error, 404, 409);
      if (!dialog.isConnected) toast(failureInWords(error), "bad");
      fill(failure, notice("bad", "That did not work", failureInWords(error)));
      setBusy(false);
    }
  }

  document.body.append(dialog);
  dialog.showModal();
  if (unforeseen) no.focus();
  else if (!fields && !noted) yes.focus();
}

/** A question is about the view that asked it. */
export function closeDialogs() {
  document.querySelectorAll("dialog").forEach(dismiss);
}
