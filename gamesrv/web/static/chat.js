// Talk in a world or in the lobby.

import { el, form } from "./dom.js";
import { listen, me, request } from "./session.js";

const MOST_LINES = 200;

export function chat(title, signal) {
  const log = el("div.log", { role: "log", "aria-label": title, tabIndex: 0 });
  const input = el("input", {
    maxLength: 240,
    placeholder: "Say something",
    "aria-label": "Message",
  });

  function add(line) {
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    log.append(line);
    if (log.childElementCount > MOST_LINES) log.firstChild.remove();
    if (isAtEnd) log.scrollTop = log.scrollHeight;
  }

  const said = (name, text) =>
    add(el("p", null, el("bdi", null, name), " ", el("span", null, text)));

  async function submit() {
    const text = input.value.trim();
    input.value = "";
    // The keys go back to the game.
    if (!text || document.querySelector(".table[data-phase=playing]")) input.blur();
    if (!text) return;
    await request("say", text);
    said(me.name, text);
  }

  listen("event", (event) => event.event === "said" && said(event.from, event.text), signal);
  const talk = form("inline", submit, input, el("button", null, "Send"));
  return {
    element: el("section.card.chat", null, el("h2", null, title), log, talk),
    isInView: () => log.getBoundingClientRect().top < innerHeight,
    note: (text) => add(el("p.dim", null, text)),
  };
}
