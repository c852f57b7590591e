// The first page: the games, the live worlds and the lobby's chat.

import { catalog, freshCatalog } from "./api.js";
import { LOBBY, chat } from "./chat.js";
import { el, fill } from "./dom.js";
import { gameCard } from "./game_card.js";
import { ownMatches } from "./own_matches.js";
import { client, switchSetting } from "./player.js";
import { worldList } from "./world_list.js";

const versionsOf = (games) => Object.fromEntries(games.map(({ name, version }) => [name, version]));

function shelf(cards, site) {
  const lead = `${site.guests === "off" ? "" : "No account needed. "}Take on a bot, meet a stranger or send a friend a link.`;
  return [
    el("h1", null, site.title ?? "Pick a game"),
    el("p.lead.dim", null, lead),
    el(
      "div.games",
      null,
      cards.map((card) => card.element),
    ),
  ];
}

function frontPage(card, game, site) {
  const help = game.page_help.split("\n\n").map((text) => el("p.dim", null, text));
  return [
    el("h1", null, site.title ?? game.title),
    el(
      "div.front",
      null,
      card.element,
      el("section.card.stack", null, el("h2", null, "How to play"), help),
    ),
  ];
}

export async function lobbyScreen({ root, signal }) {
  let shown = await catalog();
  if (signal.aborted) return;
  const top = el("div.shelf");
  const worlds = worldList();
  let cards = [];
  let counts = {};
  let painting = null;

  function showGames() {
    const { games, site } = shown;
    painting?.abort();
    painting = new AbortController();
    cards = games.map((game) => gameCard(game, painting.signal));
    cards.forEach((card) => card.showCounts(counts));
    fill(
      top,
      games.some((game) => game.correspondence) && ownMatches(painting.signal),
      games.length === 1 ? frontPage(cards[0], games[0], site) : shelf(cards, site),
    );
    worlds.offer(games);
  }

  async function hear(news) {
    counts = news.counts;
    cards.forEach((card) => card.showCounts(counts));
    worlds.show(news);
    if (JSON.stringify(news.versions) === JSON.stringify(versionsOf(shown.games))) return;
    // A failure is ignored: the next lobby_changed tries again, and the header shows a lost link.
    shown = await freshCatalog().catch(() => shown);
    if (!signal.aborted) showGames();
  }

  showGames();
  fill(root, top, el("div.split", null, worlds.element, chat("Lobby chat", LOBBY, signal).element));
  client.listen((event) => event.event === "lobby_changed" && hear(event), { signal });
  // A watcher has nothing to lose, and would miss the lobby's chat.
  if (client.state.place === "watching") client.leave().catch(() => {});
  switchSetting("lobby", true);
  signal.addEventListener("abort", () => {
    painting.abort();
    switchSetting("lobby", false);
  });
}
