// The first page: the games, the live worlds and the lobby's chat.

import { freshCatalog } from "./api.js";
import { chat } from "./chat.js";
import { el, fill } from "./dom.js";
import { gameCard } from "./game_card.js";
import { connect } from "./session.js";
import { keepFresh, worldList } from "./world_list.js";

export async function lobbyScreen({ root, signal }) {
  connect();
  const { games } = await freshCatalog();
  if (signal.aborted) return;
  const shelf = el("div.games");
  let [cards, counts, shown] = [[], {}, ""];

  function showCounts(latest) {
    counts = latest;
    cards.forEach((card) => card.showCounts(counts));
  }

  function showGames(latest) {
    if (signal.aborted || shown === (shown = JSON.stringify(latest))) return;
    cards = latest.map((game) => gameCard(game, signal));
    shelf.replaceChildren(...cards.map((card) => card.element));
    showCounts(counts);
  }

  async function refresh() {
    const answer = await freshCatalog().catch(() => null);
    if (answer) showGames(answer.games);
  }

  showGames(games);
  keepFresh(refresh, signal);
  fill(
    root,
    el("h1", null, "Pick a game"),
    el(
      "p.lead.dim",
      null,
      "No account needed. Take on a bot, meet a stranger or send a friend a link.",
    ),
    shelf,
    el("div.split", null, worldList(games, showCounts, signal), chat("Lobby chat", signal).element),
  );
}
