// The first page: the games, the live worlds and the lobby's chat.

import { catalog } from "./api.js";
import { chat } from "./chat.js";
import { el, fill } from "./dom.js";
import { gameCard } from "./game_card.js";
import { connect } from "./session.js";
import { worldList } from "./world_list.js";

export async function lobbyScreen({ root, signal }) {
  connect();
  const { games } = await catalog();
  if (signal.aborted) return;
  const cards = games.map((game) => gameCard(game, signal));
  const showCounts = (counts) => cards.forEach((card) => card.showCounts(counts));
  fill(
    root,
    el("h1", null, "Pick a game"),
    el(
      "p.lead.dim",
      null,
      "No account needed. Take on a bot, meet a stranger or send a friend a link.",
    ),
    el(
      "div.games",
      null,
      cards.map((card) => card.element),
    ),
    el("div.split", null, worldList(games, showCounts, signal), chat("Lobby chat", signal).element),
  );
}
