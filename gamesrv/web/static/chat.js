// Talk in a world or in the lobby. A box speaks only to its own room.

import { el, form } from "./dom.js";
import { client } from "./player.js";

export const LOBBY = 0;
const MOST_LINES = 200;
const MARKS = { team: " (team)", some: " (private)", watchers: " (watchers)" };

export const markOf = (to) => MARKS[to] ?? "";

/** By room. They outlast a screen, so nothing is missed while the player reads another. */
const logs = new Map();

function logOf(room) {
  if (!logs.has(room)) {
    const kept = [LOBBY, client.state.worldId];
    for (const old of logs.keys()) if (!kept.includes(old)) logs.delete(old);
    logs.set(room, el("div.log", { role: "log", tabIndex: 0 }));
  }
  return logs.get(room);
}

function add(log, line) {
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  log.append(line);
  if (log.childElementCount > MOST_LINES) log.firstChild.remove();
  if (isAtEnd) log.scrollTop = log.scrollHeight;
}

// The line takes its direction from the words, since `dir` looks past a `bdi`.
const spoken = (name, text, to) =>
  el("p", { dir: "auto" }, el("bdi", null, name, markOf(to)), " ", el("span", null, text));

/** The server's last word on who hears the player. It may come before the box is made. */
let told = null;

client.listen((event) => {
  if (event.event === "said") add(logOf(event.world), spoken(event.from, event.text, event.to));
  if (event.event === "chat_hearers") told = event;
});

function hearersIn(room) {
  const { world, place } = client.state;
  if (told?.world === room && told.to !== "everyone") return told;
  const isApart =
    place === "watching" && world?.rated && !["waiting", "over"].includes(world.phase);
  if (isApart) return { to: "watchers", text: "Only watchers hear what you say" };
  return told?.world === room ? told : { to: "everyone", text: "" };
}

export function chat(title, room, signal) {
  const log = logOf(room);
  log.setAttribute("aria-label", title);
  requestAnimationFrame(() => (log.scrollTop = log.scrollHeight));
  const input = el("input", { maxLength: 240, dir: "auto", "aria-label": "Message" });
  const send = el("button", null, "Send");
  input.addEventListener("keydown", ({ key }) => key === "Escape" && input.blur());

  const hearers = el("small.hearers", { id: `hearers-${room}`, role: "status" });
  input.setAttribute("aria-describedby", hearers.id);

  function showHearers() {
    const { to, text } = hearersIn(room);
    if (hearers.textContent !== text) [hearers.textContent, hearers.dataset.to] = [text, to];
  }
  client.listen(({ event }) => event === "chat_hearers" && showHearers(), { signal });
  client.subscribe(showHearers, { signal });

  async function say(text) {
    const { to } = hearersIn(room);
    try {
      await client.say(text, room);
    } catch (error) {
      input.value = `${text} ${input.value}`.trim();
      throw error;
    }
    add(log, spoken(client.state.me.name, text, to));
  }

  function submit() {
    const text = input.value.trim();
    input.value = "";
    // An empty line gives the keys back to the game.
    if (!text) return input.blur();
    input.focus();
    return say(text);
  }

  client.subscribe(
    ({ worldId }, before) => {
      if (before && worldId === before.worldId) return;
      const isThere = (worldId ?? LOBBY) === room;
      const absence = room === LOBBY ? "Not while you are in a world" : "You are not in this world";
      input.disabled = send.disabled = !isThere;
      input.placeholder = isThere ? "Say something" : absence;
    },
    { signal },
  );
  const talk = form("inline", submit, input, send);
  return {
    element: el("section.card.chat", null, el("h2", null, title), log, hearers, talk),
    input,
    isInView: () => log.getBoundingClientRect().top < innerHeight,
    note: (text) => add(log, el("p.dim", null, text)),
  };
}
