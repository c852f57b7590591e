// The chat box of a world or of the lobby. A box speaks only to its own room.
//
// A game may limit who hears a player. A "circle" is the server's name for one such set of hearers.
// A line is sent with the circle for which it was begun, so that the server can refuse a private
// line whose hearers have changed.

import { el, form } from "./dom.js";
import { client } from "./player.js";
import { hearersWords } from "./words.js";

export const LOBBY = 0;
const MOST_LINES = 200;
const MARKS = { team: " (team)", some: " (private)", watchers: " (watchers)" };
const EVERYONE = { to: "everyone", circle: "everyone", seats: [] };
const WATCHERS = { to: "watchers", circle: "watchers", seats: [] };

export const markOf = (to) => MARKS[to] ?? "";

/** Each room's log. Logs outlast a screen, so nothing is missed while another is shown. */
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

client.listen((event) => {
  if (event.event === "said") add(logOf(event.world), spoken(event.from, event.text, event.to));
});

function hearersIn(room) {
  const { world, worldId, place, hearers } = client.state;
  if (room !== worldId) return EVERYONE;
  if (hearers && hearers.to !== "everyone") return hearers;
  const isApart =
    place === "watching" && world?.rated && !["waiting", "over"].includes(world.phase);
  return isApart ? WATCHERS : (hearers ?? EVERYONE);
}

function describe(hearers) {
  // Where neither the game nor a rating limits the chat, it goes without saying who hears.
  if (hearers === EVERYONE) return "";
  const seats = client.state.world?.seats.filter(({ seat }) => hearers.seats.includes(seat)) ?? [];
  const names = seats.map(({ name }) => name);
  return hearersWords(hearers.to, names);
}

export function chat(title, room, signal) {
  const log = logOf(room);
  log.setAttribute("aria-label", title);
  const scrollToEnd = () => (log.scrollTop = log.scrollHeight);
  requestAnimationFrame(scrollToEnd);
  const input = el("input", { maxLength: 240, dir: "auto", "aria-label": "Message" });
  const send = el("button", null, "Send");
  input.addEventListener("keydown", ({ key }) => key === "Escape" && input.blur());

  const hearers = el("small.hearers", { id: `hearers-${room}`, role: "status" });
  input.setAttribute("aria-describedby", hearers.id);

  /** The circle for which the line in the box was begun. */
  let begunFor = EVERYONE.circle;
  const anyway = el("button", { type: "button", onclick: sendAnyway });
  const warning = el(
    "p.outdated",
    null,
    el("small", null, "You began this line in private."),
    anyway,
  );

  function showHearers() {
    const present = hearersIn(room);
    const { to, circle } = present;
    const text = describe(present);
    if (hearers.textContent !== text) {
      hearers.textContent = text;
      hearers.dataset.to = to;
    }
    const isOutdated = Boolean(input.value) && ![EVERYONE.circle, circle].includes(begunFor);
    warning.hidden = !isOutdated || to === "nobody" || input.disabled;
    const label = to === "everyone" ? "Send to everyone" : "Send it anyway";
    if (anyway.textContent !== label) anyway.textContent = label;
  }

  // Words that are added to an open line during a private talk make it private too.
  input.addEventListener("beforeinput", () => {
    if (!input.value || begunFor === EVERYONE.circle) begunFor = hearersIn(room).circle;
  });
  input.addEventListener("input", showHearers);

  // Only the button does this. Enter may be pressed before the player notices the new hearers.
  function sendAnyway() {
    begunFor = hearersIn(room).circle;
    talk.requestSubmit();
  }

  async function say(text) {
    const { to } = hearersIn(room);
    const circle = begunFor;
    showHearers();
    try {
      await client.say(text, room, circle);
    } catch (error) {
      // The refused line goes back into the box, and stays private if it was.
      if (!input.value || circle !== EVERYONE.circle) begunFor = circle;
      input.value = `${text} ${input.value}`.trim();
      showHearers();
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
  client.subscribe(showHearers, { signal });
  const talk = form("inline", submit, input, send);
  return {
    element: el("section.card.chat", null, el("h2", null, title), log, hearers, talk, warning),
    input,
    scrollToEnd,
    isInView: () => log.offsetParent !== null && log.getBoundingClientRect().top < innerHeight,
    note: (text) => add(log, el("p.dim", null, text)),
  };
}
