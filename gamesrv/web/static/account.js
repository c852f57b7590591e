// The dialog for registering, logging in and out, changing a password and renaming a guest.

import { button, dialog, el, form, labelled, toast } from "./dom.js";
import { leave, mayLeave } from "./moving.js";
import { notify } from "./notices.js";
import { client } from "./player.js";
import { lasting } from "./saved.js";

const passwordField = (autocomplete) =>
  el("input", { type: "password", required: true, autocomplete });
const nameField = (properties) => el("input", { required: true, maxLength: 32, ...properties });

export function offerAccount(toggle) {
  let box = null;
  const close = () => box?.close();
  toggle.onclick = () => {
    const { me } = client.state;
    box =
      me && !me.guest
        ? dialog(me.name, logOutPart(), passwordPart(close))
        : dialog("Who are you?", accountForm(close), guestForm(close));
  };
  client.subscribe(({ me }, before) => {
    if (me === before?.me) return;
    toggle.textContent = me?.name ?? "Log in";
    toggle.setAttribute("aria-label", me ? `Account: ${me.name}` : "Log in");
    // What it offers was for someone else, perhaps because of another tab.
    if (before?.me) close();
  });
}

function logOutPart() {
  async function logOut() {
    if (client.state.place !== "playing" || (await mayLeave())) client.logOut();
  }
  const warning = "This logs out every tab, and gives up any match in them.";
  return el("div.stack", null, el("p.dim", null, warning), button("Log out", logOut));
}

function passwordPart(close) {
  const [present, fresh] = [passwordField("current-password"), passwordField("new-password")];
  async function submit() {
    await client.changePassword(present.value, fresh.value).catch((error) => {
      throw error.code === "bad_login" ? new Error("That is not your present password") : error;
    });
    close();
    toast("Your password is changed");
  }
  const fields = [labelled("Present password", present), labelled("New password", fresh)];
  return el(
    "details",
    null,
    el("summary", null, "Change your password"),
    form("stack", submit, fields, el("button", null, "Change password")),
  );
}

function accountForm(close) {
  const name = nameField({ autocomplete: "username" });
  const password = passwordField("current-password");
  async function submit({ submitter }) {
    const login = [name.value.trim(), password.value];
    await (submitter.value === "register" ? client.register(...login) : client.logIn(...login));
    close();
    if (client.state.me?.guest) {
      notify(`You keep this seat as a guest, and will be ${login[0]} once you leave it.`);
    }
  }
  return form(
    "stack",
    submit,
    el("p.dim", null, "With an account, your quick matches are rated."),
    labelled("Name", name),
    labelled("Password", password),
    el(
      "div.row",
      null,
      el("button.primary", null, "Log in"),
      el("button", { value: "register" }, "Register"),
    ),
  );
}

function guestForm(close) {
  const present = client.state.me?.name.replace(" (guest)", "") ?? "";
  const name = nameField({ value: present });
  async function submit() {
    const wanted = name.value.trim();
    if (wanted === present) return close();
    if (client.state.place === "playing") {
      if (!(await mayLeave())) return;
      await leave();
    }
    await client.rename(wanted);
    lasting.set("name", wanted);
    close();
  }
  return form(
    "inline",
    submit,
    labelled("Or play as a guest called", name),
    el("button", null, "Rename"),
    el("small.dim", null, "A new name makes you a new guest, without your history."),
  );
}
