// The dialog for registering, logging in and out, and picking a guest's name.

import { button, dialog, el, form, labelled } from "./dom.js";
import { screenName } from "./router.js";
import { lasting } from "./saved.js";
import { guestName, logIn, logOut, me } from "./session.js";

export function openAccount() {
  const close = () => box.close();
  const warning = screenName() === "play" && el("p.problem", null, "A change gives up your seat.");
  const box =
    me && !me.guest
      ? dialog(
          me.name,
          warning,
          button("Log out", () => logOut().then(close)),
        )
      : dialog("Who are you?", warning, accountForm(close), guestForm(close));
}

function accountForm(close) {
  const name = el("input", { required: true, maxLength: 32, autocomplete: "username" });
  const password = el("input", {
    type: "password",
    required: true,
    autocomplete: "current-password",
  });
  return form(
    "stack",
    (event) => logIn(event.submitter.value, name.value.trim(), password.value).then(close),
    el("p.dim", null, "With an account, your quick matches are rated."),
    labelled("Name", name),
    labelled("Password", password),
    el(
      "div.row",
      null,
      el("button.primary", { value: "auth" }, "Log in"),
      el("button", { value: "register" }, "Register"),
    ),
  );
}

function guestForm(close) {
  const value = me?.name.replace(" (guest)", "") ?? guestName();
  const name = el("input", { required: true, maxLength: 32, value });
  async function submit() {
    await logIn("guest", name.value.trim());
    lasting.set("name", name.value.trim());
    close();
  }
  return form(
    "inline",
    submit,
    labelled("Or play as a guest called", name),
    el("button", null, "Rename"),
  );
}
