// What is laid over the board when there is something to decide.

import { get } from "./api.js";
import { keyName } from "./keys.js";
import { button, counted, el, form, labelled, link, titled } from "./dom.js";
import { botLevel } from "./game_card.js";
import { address } from "./router.js";
import { me, request } from "./session.js";
import { verdict } from "./verdict.js";

const panel = (kind, title, ...children) =>
  el(`section.panel.${kind}`, { "aria-label": title }, el("h2", null, title), children);
const row = (...children) => el("div.row", null, children);
const addBot = () => button("Add a bot", () => request("bot", botLevel()));

export function waitingPanel({ game, world, isSeated, invitation, sit }) {
  const title = `Waiting for ${counted(Math.max(1, world.wanted - world.players), "more player")}`;
  if (!isSeated) return panel("wait", title, button("Take a seat", sit, "primary"));
  const mayStart = world.players >= game.seats[0] && world.players > 1 && world.creator === me.name;
  return panel(
    "wait",
    title,
    el("p", null, "Send this link to a friend."),
    invitation,
    el(
      "small.dim",
      null,
      `By telnet, they type: join ${world.id}${world.private ? " <password>" : ""}`,
    ),
    row(game.bot && addBot(), mayStart && button("Start now", () => request("start"))),
  );
}

export function readyPanel({ game, world }) {
  const keys = game.controls.map(({ key, label }) =>
    el("li", null, el("kbd", null, keyName(key)), label),
  );
  return panel(
    "ready",
    world.phase === "paused" ? "Carry on?" : "Ready?",
    el("p", null, game.summary),
    el("ul.keys", null, keys),
    button("Start", () => request("ready"), "primary"),
    el("small.dim", null, "Nothing moves until you do."),
  );
}

export const othersPanel = (names) =>
  panel("wait", `Waiting for ${names}`, el("p.dim", null, "Get set…"));

export function outcomeFor(result, seat) {
  if (seat === null || (result.players.length === 1 && !result.winners.length)) return "over";
  if (!result.winners.length) return "draw";
  return result.winners.includes(seat) ? "win" : "lose";
}

function standings({ players, places, ratings }, seat) {
  const order = players.map((_, index) => index).sort((a, b) => places[a] - places[b]);
  const line = (index) =>
    el(
      index === seat ? "li.mine" : "li",
      null,
      el("span.rank", { "data-rank": places[index] }, places[index]),
      el("span.grow", null, players[index]),
      ratings[index] && el("b", null, ratings[index].join(" → ")),
    );
  return el("ol.rows", null, order.map(line));
}

function nextStep({ game, world, result, isSeated, mySeat, sit }) {
  if (!isSeated) return world.open && button("Take a seat", sit, "primary");
  if (world.seats.length < result.players.length) {
    const another = link("Find a rival", address("queue", game.name), "primary");
    return [
      el("p.dim", null, "A player has left."),
      row(another, game.bot && world.open && addBot()),
    ];
  }
  if (mySeat?.rematch) return el("p", { role: "status" }, "Waiting for the others to agree…");
  const keen = world.seats.filter((seat) => seat.rematch && !seat.bot).map((seat) => seat.name);
  return [
    keen.length > 0 && el("p", { role: "status" }, `${keen.join(" and ")} would like a rematch!`),
    button("Play again", () => request("rematch"), "primary"),
  ];
}

function replayLink(record, seat) {
  const replay = link("Replay", address("replay", record));
  // Only players ask, since a crowd of watchers would all fetch the journal at once.
  if (seat !== null) {
    get(`records/${record}`).then(
      ({ replayable }) => replayable || replay.remove(),
      () => {},
    );
  }
  return replay;
}

export function resultPanel(table) {
  const { result, seat } = table;
  const outcome = outcomeFor(result, seat);
  const title =
    { win: "You win!", lose: "You lose" }[outcome] ?? verdict(result.players, result.winners);
  // Names keep their case.
  const isName = result.players.some((name) => result.reason.startsWith(name));
  return panel(
    outcome,
    title,
    result.reason && el("p.dim", null, isName ? result.reason : titled(result.reason)),
    standings(result, seat),
    nextStep(table),
    row(replayLink(result.record, seat), link("Lobby", "#/")),
  );
}

export function passwordPanel(message, submit) {
  const password = el("input", { type: "password", required: true, autocomplete: "off" });
  const fields = [labelled("Password", password), el("button.primary", null, "Enter")];
  return panel(
    "wait",
    "This world is private",
    el("p.dim", null, message),
    form("stack", () => submit(password.value), fields),
  );
}

export function endPanel({ code, message }, enter) {
  const [title, retry] = {
    unknown_world: ["This world has closed"],
    moved: ["You are playing elsewhere", "Play here instead"],
  }[code] ?? ["You are not in this world", "Try again"];
  return panel(
    "wait",
    title,
    el("p.dim", null, message),
    row(retry && button(retry, enter, "primary"), link("Lobby", "#/", retry ? "plain" : "primary")),
  );
}
