// Waiting for a quick match.

import { gameNamed } from "./api.js";
import { button, el, fill, link, titled } from "./dom.js";
import { playAlone } from "./game_card.js";
import { address, go } from "./router.js";
import { listen, me, request, send, whenOnline } from "./session.js";

export async function queueScreen({ root, signal }, name) {
  const game = await gameNamed(name);
  if (signal.aborted) return;
  const status = el("p.dim", { role: "status" }, "Joining the queue…");

  async function enter() {
    try {
      await request("match", name);
      const rating = me.guest ? "Log in to play for a rating." : "Against an account, it is rated.";
      status.textContent = `You are in the queue. ${rating}`;
    } catch (error) {
      status.textContent = error.message;
    }
  }

  function hear({ event, world }) {
    if (event === "matched") go(address("play", world), { replace: true });
  }

  listen("event", hear, signal);
  whenOnline(enter, signal);
  signal.addEventListener("abort", () => send("unmatch"));
  fill(
    root,
    el(
      "section.card.notice",
      null,
      el("div.dots", null, el("i"), el("i"), el("i")),
      el("h1", null, `Finding a rival at ${titled(name)}`),
      status,
      el(
        "div.row",
        null,
        link("Cancel", "#/"),
        game.bot && button("Play a bot instead", () => playAlone(game)),
      ),
    ),
  );
}
