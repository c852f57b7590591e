// The dialogs in which an admin acts on a person, an address, a world or a list of scores.

import { ask, dialog, el, form, labelled, select, toast } from "./dom.js";
import { client } from "./player.js";
import { refresh } from "./router.js";
import { explain, sanctionWords } from "./words.js";

const TERMS = ["10m", "1h", "1d", "7d", "4w", "forever"];

const isSure = (text) => ask("Are you sure?", text, "Go ahead", "Cancel");

async function impose(kind, subject, term, reason) {
  try {
    return await client.request(kind, subject, term, reason);
  } catch (error) {
    if (error.code !== "hits_many") throw error;
    if (!(await isSure(explain(error).text))) return null;
    return client.request(kind, subject, term, `anyway ${reason}`);
  }
}

async function sanction(kind, ...order) {
  const done = await impose(kind, ...order);
  if (!done) return null;
  const whom = done.by_address ? `${done.name} (${done.people} online)` : done.name;
  return `${whom} is ${sanctionWords(kind, done)}`;
}

/**
 * By the label of its button: a function of the subject, the term and the reason. Each gives what
 * to tell the admin, or null if they cancelled.
 */
const ACTIONS = {
  Mute: (...order) => sanction("mute", ...order),
  Ban: (...order) => sanction("ban", ...order),
  Kick: (name) => client.request("kick", name).then(() => `${name} is disconnected`),
  async "Void matches"(name) {
    const text = `${name} loses their scores, and all their matches become unrated. That cannot be undone.`;
    if (!(await isSure(text))) return null;
    return `Matches voided: ${(await client.request("void", name)).matches}`;
  },
};

/** Opens the dialog. The admin chooses among `subjects`, such as a name and a network. */
export function actionsFor(...subjects) {
  if (!subjects[0]) return toast("Give a name or an address first");
  const subject = select(subjects);
  const term = select(TERMS, "1h");
  const reason = el("input");
  async function submit({ submitter }) {
    const done = await ACTIONS[submitter.value](subject.value, term.value, reason.value);
    if (!done) return;
    box.close();
    toast(done);
    refresh();
  }
  const fits = (action) => action !== "Void matches" || !subjects[0].endsWith("(guest)");
  const buttons = Object.keys(ACTIONS)
    .filter(fits)
    .map((value) => el("button", { value }, value));
  const fields = [labelled("Whom", subject), labelled("For", term), labelled("Reason", reason)];
  const box = dialog(subjects[0], form("stack", submit, fields, el("div.inline", null, buttons)));
}

export async function closeWorld(world) {
  const text = `World ${world} will be gone, with any match in it.`;
  if (!(await isSure(text))) return;
  await client.request("kill", world);
  refresh();
}

export async function removeScore(game, name, score) {
  const text = `${name} leaves the high scores of ${game.title}. That cannot be undone.`;
  if (!(await isSure(text))) return;
  await client.request("unscore", game.name, name, score);
  refresh();
}

export async function resetScores(game) {
  const text = `Every score of ${game.title} goes, of all time and this week. That cannot be undone.`;
  if (!(await isSure(text))) return;
  await client.request("unscore", game.name, "*");
  refresh();
}
