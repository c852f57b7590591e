// Downloading or deleting what the server holds of one's account.

import { button, el, form, labelled, toast } from "./dom.js";
import { client } from "./player.js";

async function download(name) {
  const whole = (await client.request("export")).export;
  while (whole.next) {
    const { records, next } = (await client.request("export", whole.next)).export;
    whole.records.push(...records);
    whole.next = next;
  }
  delete whole.next;
  const file = new Blob([JSON.stringify(whole, null, 2)], { type: "application/json" });
  const link = el("a", { href: URL.createObjectURL(file), download: `${name}.json` });
  link.click();
  URL.revokeObjectURL(link.href);
}

export function dataPart({ name }) {
  const typed = el("input", { required: true, autocomplete: "off" });
  const password = el("input", { type: "password", autocomplete: "current-password" });
  async function erase() {
    if (typed.value.trim().toLowerCase() !== name.toLowerCase()) {
      throw new Error(`To delete your account, enter ${name}`);
    }
    await client.deleteAccount(password.value).catch((error) => {
      const isWrong = ["bad_login", "missing_argument"].includes(error.code);
      throw isWrong ? new Error("That is not your password.") : error;
    });
    toast("Your account is deleted");
  }
  const warning = "Deleting takes your ratings, scores and profiles, and cannot be undone.";
  return el(
    "details",
    null,
    el("summary", null, "Your data"),
    form(
      "stack",
      erase,
      button("Download it", () => download(name)),
      el("p.dim", null, warning),
      labelled("Your account's name", typed),
      labelled("Its password, if it has one", password),
      el("button", null, "Delete my account"),
    ),
  );
}
