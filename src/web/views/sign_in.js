import { hasToken, signIn } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field, form, submitButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { notice } from "../parts/layout.js";

/** Stands in for any view that the service refuses. */
export function signInView() {
  const token = h("input", {
    type: "password",
    required: true,
    autofocus: true,
    autocomplete: "current-password",
    pattern: String.raw`\s*[!-~]+\s*`,
    title: "A token is printable ASCII without spaces.",
  });
  return form(
    "card gate stack",
    () => signIn(token.value.trim()),
    icon("lock"),
    h("h1", "", "Sign in"),
    h(
      "p",
      "muted",
      "This page shows personal data. Ask the operator for a token of your own, or run ",
      h("code", "", "reconciler token"),
      " on the server. It is kept until you close this tab.",
    ),
    hasToken() && notice("bad", "The service did not accept that token"),
    field("Token", token),
    submitButton("Sign in", { kind: "primary" }),
  );
}
