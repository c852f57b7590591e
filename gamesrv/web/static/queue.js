// The screen on which a player waits for a quick match.

import { gameNamed } from "./api.js";
import { stopwatch } from "./clock.js";
import { button, el, fill, link, update } from "./dom.js";
import { playAlone } from "./game_card.js";
import { addressOfPlace, leaveFor, mayLeave, move } from "./moving.js";
import { client, whenOnline } from "./player.js";
import { go } from "./router.js";
import { markSeen } from "./whereabouts.js";
import { explain } from "./words.js";

let searchBegan = performance.now();
client.subscribe(({ queue }, before) => {
  if (queue !== before?.queue) searchBegan = performance.now();
});

function aboutRating(game, me) {
  const people = game.seats.find((count) => count > 1);
  if (game.drop_in || people < game.fill_with_bots) return "This game is never rated.";
  return me?.guest ? "Log in to play for a rating." : "Against an account, it is rated.";
}

function searching(game, me) {
  const sought = game.drop_in ? "a place in" : "a rival at";
  return [
    el("div.dots", null, el("i"), el("i"), el("i")),
    el("h1", null, `Finding ${sought} ${game.title}`),
    el("p.dim", { role: "status" }, `You are in the queue. ${aboutRating(game, me)}`),
    el("p.dim", null, "You have waited ", stopwatch(searchBegan), "."),
    el(
      "div.row",
      null,
      button("Cancel", () => leaveFor("#/")),
      game.bot && button("Play a bot instead", () => playAlone(game, { isWanted: true })),
    ),
  ];
}

function stopped(ended, search) {
  return [
    el("h1", null, "You are not in the queue"),
    ended?.reason === "search_ended" && el("p.dim", null, explain(ended).text),
    el("div.row", null, button("Search again", search, "primary"), link("Lobby", "#/")),
  ];
}

export async function queueScreen({ root, signal, isRevisit }, name) {
  const game = await gameNamed(name);
  await whenOnline(signal);

  async function search() {
    if (await mayLeave()) await move(() => client.queue(name));
    else if (!signal.aborted) go(addressOfPlace(client.state), { replace: true });
  }

  if (!isRevisit && client.state.queue !== name) await search();
  const card = el("section.card.notice");
  fill(root, card);
  client.subscribe(
    ({ queue, me, ended }) => {
      if (ended?.reason === "search_ended") markSeen(ended);
      update(card, [queue, me, ended], () =>
        queue === name ? searching(game, me) : stopped(ended, search),
      );
    },
    { signal },
  );
}
