// The player's matches by correspondence, with those first in which they have a move.

import { titleOf } from "./api.js";
import { el, link, update } from "./dom.js";
import { client } from "./player.js";
import { address } from "./router.js";

function row({ world, game, yours, others }) {
  return el(
    "li",
    { "aria-label": `Your match ${world}` },
    el("b", null, titleOf(game), el("small.dim", null, ` #${world}`)),
    el("span.dim.grow", null, others.length ? `with ${others.join(", ")}` : ""),
    link(yours ? "Your move" : "Waiting", address("play", world), yours ? "primary" : "plain"),
  );
}

export function ownMatches(signal) {
  const list = el("ul.rows");
  const element = el("section.card", { hidden: true }, el("h2", null, "Your matches"), list);

  async function refresh() {
    // A failure is ignored: a new connection asks again, and the header shows a lost one.
    const answer = await client.request("seats").catch(() => null);
    if (!answer) return;
    const seats = answer.seats.toSorted((a, b) => b.yours - a.yours);
    element.hidden = !seats.length;
    update(list, seats, () => seats.map(row));
  }

  function follow(state, before) {
    // No notice comes about the world that the client is in, so its view and result are watched.
    const parts = ["link", "me", "worldId", ...(before?.world?.lasting ? ["view", "result"] : [])];
    if (state.link === "online" && parts.some((key) => state[key] !== before?.[key])) refresh();
  }

  client.subscribe(follow, { signal });
  client.listen(({ event }) => event === "notice" && refresh(), { signal });
  return element;
}
