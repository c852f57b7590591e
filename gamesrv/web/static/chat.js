// Talk in a world or in the lobby. A box speaks only to its own room.

import { el, form } from "./dom.js";
import { client } from "./player.js";

export const LOBBY = 0;
const MOST_LINES = 200;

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
const spoken = (name, text) =>
  el("p", { dir: "auto" }, el("bdi", null, name), " ", el("span", null, text));

client.listen(({ event, world, from, text }) => {
  if (event === "said") add(logOf(world), spoken(from, text));
});

export function chat(title, room, signal) {
  const log = logOf(room);
  log.setAttribute("aria-label", title);
  requestAnimationFrame(() => (log.scrollTop = log.scrollHeight));
  const input = el("input", { maxLength: 240, dir: "auto", "aria-label": "Message" });
  const send = el("button", null, "Send");
  input.addEventListener("keydown", ({ key }) => key === "Escape" && input.blur());

  async function say(text) {
    try {
      await client.say(text, room);
    } catch (error) {
      input.value = `${text} ${input.value}`.trim();
      throw error;
    }
    add(log, spoken(client.state.me.name, text));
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
    element: el("section.card.chat", null, el("h2", null, title), log, talk),
    input,
    isInView: () => log.getBoundingClientRect().top < innerHeight,
    note: (text) => add(log, el("p.dim", null, text)),
  };
}
