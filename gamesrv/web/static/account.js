// The dialog for registering, logging in and out, changing a password and renaming a guest.

import { catalog } from "./api.js";
import { button, dialog, el, form, labelled, toast } from "./dom.js";
import { leave, mayLeave } from "./moving.js";
import { notify } from "./notices.js";
import { dataPart } from "./own_data.js";
import { client } from "./player.js";
import { go } from "./router.js";
import { lasting } from "./saved.js";
import { showSite } from "./site.js";
import { markSeen } from "./whereabouts.js";
import { explain } from "./words.js";

const passwordField = (autocomplete) =>
  el("input", { type: "password", required: true, autocomplete });
const nameField = (properties) => el("input", { required: true, maxLength: 32, ...properties });

export function offerAccount(toggle) {
  let box = null;
  const close = () => box?.close();
  toggle.onclick = async () => {
    // Logging out must work while the server is down.
    const { site } = await catalog().catch(() => ({ site: {} }));
    const { me } = client.state;
    const hasPasswords = site.passwords !== "off";
    const wayIn = () => (hasPasswords ? accountForm(close, site) : sitePart());
    close();
    if (me && !me.guest) {
      box = dialog(me.name, logOutPart(), hasPasswords && passwordPart(close), dataPart(me));
    } else {
      box = dialog("Who are you?", wayIn(), site.guests !== "off" && guestForm(close));
    }
  };
  takeSiteLogin();
  addEventListener("hashchange", takeSiteLogin);
  client.subscribe(({ me, link }, before) => {
    // Where guests are off, a visitor does not get online.
    if (link === "closed" && !me) showSite().catch(() => {});
    if (me === before?.me) return;
    toggle.textContent = me?.name ?? "Log in";
    toggle.setAttribute("aria-label", me ? `Account: ${me.name}` : "Log in");
    // An open dialog was for the previous person. Another tab may have logged in or out.
    if (before?.me) close();
  });
}

/** Logs in by a site's link, #login=JWT or #login=JWT/play/7. This must run ahead of the router. */
async function takeSiteLogin() {
  const [, jwt, rest] = /^#login=([^/]*)\/?(.*)/.exec(location.hash) ?? [];
  if (jwt === undefined) return;
  // The rest of the address waits for the login, or the present visitor would take the seat.
  history.replaceState(null, "", "#/");
  try {
    await client.logInWithJwt(jwt);
  } catch (error) {
    return notify(explain(error).text);
  }
  if (client.state.ended) markSeen(client.state.ended);
  // The lobby stays in the history, so that Back does not leave the site.
  if (rest) go(`#/${rest}`);
}

const sitePart = () =>
  el("p.dim", null, "To log in, come here from the site that runs this server.");

function logOutPart() {
  async function logOut() {
    if (client.state.place !== "playing" || (await mayLeave())) client.logOut();
  }
  const warning = "This logs out every tab, and gives up any live match in them.";
  return el("div.stack", null, el("p.dim", null, warning), button("Log out", logOut));
}

function passwordPart(close) {
  const present = passwordField("current-password");
  const fresh = passwordField("new-password");
  async function submit() {
    await client.changePassword(present.value, fresh.value).catch((error) => {
      throw error.code === "bad_login" ? new Error("That is not your present password.") : error;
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

/** The present guest's name, if they have seats by correspondence. */
async function guestWithMatches() {
  const { me } = client.state;
  const answer = me?.guest && (await client.request("seats").catch(() => null));
  return answer?.seats?.length ? me.name : null;
}

function accountForm(close, { registration }) {
  const name = nameField({ autocomplete: "username" });
  const password = passwordField("current-password");
  async function submit({ submitter }) {
    const login = [name.value.trim(), password.value];
    const isNew = submitter.value === "register";
    const leftBehind = !isNew && (await guestWithMatches());
    await (isNew ? client.register(...login) : client.logIn(...login));
    close();
    // The whereabouts bar would say that the seat is gone, but the guest still has it.
    if (leftBehind && client.state.ended) markSeen(client.state.ended);
    if (leftBehind) notify(`Matches of ${leftBehind} stay with that guest. Log out to play them.`);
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
      registration !== "closed" && el("button", { value: "register" }, "Register"),
    ),
  );
}

function guestForm(close) {
  const present = client.state.me?.name.replace(" (guest)", "") ?? "";
  const name = nameField({ value: present });
  async function submit() {
    const wanted = name.value.trim();
    if (wanted === present) return close();
    try {
      await client.rename(wanted);
    } catch (error) {
      // By now, only a seat in a live match stands in the way.
      if (error.code !== "seated" || client.state.world?.lasting) throw error;
      if (!(await mayLeave())) return;
      await leave();
      await client.rename(wanted);
    }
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
