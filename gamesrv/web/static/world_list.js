// The live worlds, a page at a time, as the server tells of them.

import { PAGE_SIZE, get, knownGame, titleOf } from "./api.js";
import { button, el, fill, labelled, link, update } from "./dom.js";
import { address } from "./router.js";

/** How many players a world is for. An arena that has begun takes as many as its game allows. */
function sizeOf(world) {
  const game = knownGame(world.game);
  const isOpenArena = game?.drop_in && world.phase !== "waiting";
  return Math.max(world.players, isOpenArena ? game.seats.at(-1) : world.wanted);
}

function row(world) {
  const watchers = world.watchers ? `, ${world.watchers} watching` : "";
  return el(
    "li",
    { "aria-label": `World ${world.id}` },
    el(
      "b",
      null,
      titleOf(world.game),
      el("small.dim", null, ` #${world.id}`, world.private && ", private"),
    ),
    el(`span.tag.${world.phase}`, null, world.phase),
    el("span.dim.grow", null, `${world.players}/${sizeOf(world)}${watchers}`),
    world.open && link("Join", address("play", world.id), "primary"),
    link("Watch", address("watch", world.id)),
  );
}

export function worldList() {
  const title = el("h2.grow", null, "Live worlds");
  const list = el("ul.rows");
  const pager = el("div.pager");
  const game = el("select", { "aria-label": "Game", onchange: () => turnTo(1) });
  const open = el("input", { type: "checkbox", onchange: () => turnTo(1) });
  let page = 1;
  let asked = 0;
  let newest = null;

  function turnTo(wanted) {
    page = wanted;
    return refresh();
  }

  async function refresh() {
    const isFiltered = Boolean(game.value || open.checked);
    const query = { page, game: game.value, open: open.checked || "" };
    // Requests are numbered, so that a slow answer cannot replace a later one.
    asked += 1;
    const serial = asked;
    // A failure is ignored: the next lobby_changed tries again, and the header shows a lost link.
    const answer =
      isFiltered || page > 1 ? await get("worlds", query, null).catch(() => null) : newest;
    if (!answer || serial !== asked) return;
    const { worlds, total } = answer;
    if (page > 1 && !worlds.length) return turnTo(1);
    const empty = isFiltered ? "No world fits this filter." : "All quiet. Start a game above.";
    fill(title, "Live worlds ", el("span.tag", null, total));
    update(list, [worlds, empty], () => (total ? worlds.map(row) : el("li.empty", null, empty)));
    const hasOlder = page * PAGE_SIZE < total;
    update(pager, [page > 1, hasOlder], () => [
      page > 1 && button("Newer", () => turnTo(page - 1)),
      hasOlder && button("Older", () => turnTo(page + 1)),
    ]);
  }

  const heading = el("div.heading", null, title, labelled("Free seats", open), game);
  return {
    element: el("section.card", null, heading, list, pager),
    /** Sets the games to filter by. */
    offer(games) {
      const chosen = game.value;
      const option = (value, label) => el("option", { value, selected: value === chosen }, label);
      fill(
        game,
        option("", "all games"),
        games.map(({ name, title }) => option(name, title)),
      );
      game.hidden = games.length < 2;
    },
    /** Takes a `lobby_changed` event, which carries the first page of worlds. */
    show(news) {
      newest = news;
      refresh();
    },
  };
}
