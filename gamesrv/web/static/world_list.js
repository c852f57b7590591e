// The live worlds, a page at a time, kept fresh while the lobby is in view.

import { PAGE_SIZE, get } from "./api.js";
import { button, el, fill, labelled, link, select, titled } from "./dom.js";
import { address } from "./router.js";

const REFRESH_MS = 4000;
const EVERY_GAME = "all games";

export function keepFresh(refresh, signal) {
  const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

function row(world) {
  const watchers = world.watchers ? `, ${world.watchers} watching` : "";
  return el(
    "li",
    { "aria-label": `World ${world.id}` },
    el(
      "b",
      null,
      titled(world.game),
      el("small.dim", null, ` #${world.id}`, world.private && ", private"),
    ),
    el(`span.tag.${world.phase}`, null, world.phase),
    el(
      "span.dim.grow",
      null,
      `${world.players}/${Math.max(world.players, world.wanted)}${watchers}`,
    ),
    world.open && link("Join", address("play", world.id), "primary"),
    link("Watch", address("watch", world.id)),
  );
}

export function worldList(games, showCounts, signal) {
  const [title, list, pager] = [el("h2.grow", null, "Live worlds"), el("ul.rows"), el("div.pager")];
  const game = select([EVERY_GAME, ...games.map(({ name }) => name)], EVERY_GAME, () => turnTo(1));
  game.setAttribute("aria-label", "Game");
  const open = el("input", { type: "checkbox", onchange: () => turnTo(1) });
  let [page, shown, asked] = [1, "", 0];

  function turnTo(wanted) {
    page = wanted;
    return refresh();
  }

  async function refresh() {
    const query = {
      page,
      game: game.value === EVERY_GAME ? "" : game.value,
      open: open.checked || "",
    };
    const serial = ++asked;
    // The next refresh tries again, and the header tells of a lost connection.
    const answer = await get("worlds", query, null).catch(() => null);
    if (!answer || serial !== asked || shown === (shown = JSON.stringify(answer))) return;
    if (page > 1 && !answer.worlds.length) return turnTo(1);
    showCounts(answer.counts);
    fill(title, "Live worlds ", el("span.tag", null, answer.total));
    fill(
      list,
      answer.total
        ? answer.worlds.map(row)
        : el("li.empty", null, "All quiet. Start a game above."),
    );
    fill(
      pager,
      page > 1 && button("Newer", () => turnTo(page - 1)),
      page * PAGE_SIZE < answer.total && button("Older", () => turnTo(page + 1)),
    );
  }

  keepFresh(refresh, signal);
  refresh();
  const heading = el("div.heading", null, title, labelled("Free seats", open), game);
  return el("section.card", null, heading, list, pager);
}
