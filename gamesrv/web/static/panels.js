// The panels that cover the board while the player waits, gets ready or is outside the world.

import { button, counted, el, form, labelled, link } from "./dom.js";
import { botLevel } from "./game_card.js";
import { keyName } from "./keys.js";
import { client } from "./player.js";
import { address } from "./router.js";
import { seatPicker, teamsButton } from "./teams.js";
import { verdict } from "./verdict.js";
import { inWords } from "./waits.js";
import { explain } from "./words.js";

export const panel = (kind, title, ...children) =>
  el(
    `section.panel.${kind}`,
    { "aria-label": title, tabIndex: -1 },
    el("h2", null, title),
    children,
  );
export const row = (...children) => el("div.row", null, children);
export const addBot = () => button("Add a bot", () => client.request("bot", botLevel()));

export function waitingPanel(state, game, invitation, sit) {
  const { world, place, me } = state;
  const sides = world.teams && seatPicker(state);
  if (!world.open) return panel("wait", "Waiting for the others to arrive");
  const title = `Waiting for ${counted(Math.max(1, world.wanted - world.players), "more player")}`;
  if (place !== "playing")
    return panel("wait", title, sides, button("Take a seat", sit, "primary"));
  const hasEnough = world.players >= game.seats[0] || game.fill_with_bots > 0;
  const mayStart = hasEnough && world.players > 1 && world.creator === me.name;
  return panel(
    "wait",
    title,
    sides,
    el("p", null, "Send this link to a friend."),
    invitation,
    row(game.bot && addBot(), mayStart && button("Start now", () => client.request("start"))),
  );
}

/** Shows pairs of what to press and what that does. */
export const legendOf = (pairs) =>
  pairs.length > 0 &&
  el(
    "span.legend",
    null,
    pairs.map(([keys, label]) => el("span", null, el("kbd", null, keys), label)),
  );

export function readyPanel(state, { game, legend }, wait) {
  const { world } = state;
  const keys = game.controls.map(({ key, label }) =>
    el("li", null, el("kbd", null, keyName(key)), label),
  );
  return panel(
    "ready",
    world.phase === "paused" ? "Carry on?" : "Ready?",
    el("p", null, game.summary),
    legendOf(legend),
    keys.length > 0 && el("ul.keys", null, keys),
    button("Start", () => client.request("ready"), "primary"),
    teamsButton(state),
    el("small.dim", null, wait.due === null ? "Nothing moves until you do." : inWords(wait)),
  );
}

export const othersPanel = (wait) => panel("wait", "Get set…", el("p.dim", null, inWords(wait)));

function passwordPanel(problem, submit) {
  const password = el("input", { type: "password", required: true, autocomplete: "off" });
  const fields = [labelled("Password", password), el("button.primary", null, "Enter")];
  return panel(
    "wait",
    "This world is private",
    el("p.problem", null, problem),
    form("stack", () => submit(password.value), fields),
  );
}

/** Says why the player is not in the world, and offers the next step. */
export function outsidePanel(entrance, game) {
  const { code, why } = entrance.obstacle;
  const cause = why && explain(why).text;
  if (["password_needed", "wrong_password"].includes(code)) {
    const problem = code === "wrong_password" && cause;
    return passwordPanel(problem, (password) => entrance.enter(undefined, password));
  }
  const enter = (label) => button(label, () => entrance.enter(), "primary");
  const search = link("Find another rival", address("queue", game.name), "primary");
  const [title, text, next] = {
    closed: ["This world has closed", cause],
    unknown_world: ["This world has closed"],
    called_off: ["The match is called off", cause, search],
    moved: ["You are playing elsewhere", cause, enter("Play here instead")],
    gone: ["Your seat is gone", cause, enter("Join again")],
    left: ["You are not in this world", "", enter("Enter")],
  }[code] ?? ["You are not in this world", cause, enter("Try again")];
  const lobby = link("Lobby", "#/", next ? "plain" : "primary");
  const { result } = client.state;
  const outcome =
    code === "closed" && result && el("p", null, `${verdict(result.players, result)}.`);
  return panel("wait", title, outcome, el("p.dim", null, text), row(next, lobby));
}
