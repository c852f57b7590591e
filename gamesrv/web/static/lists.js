// Rankings and history.

import { PAGE_SIZE, catalog, get } from "./api.js";
import { counted, el, fill, link, titled } from "./dom.js";
import { address } from "./router.js";
import { me } from "./session.js";
import { verdict } from "./verdict.js";

const EVERYONE = "*";
const MINE = "-";

function tabs(screen, choices, chosen) {
  const tab = ([key, label]) =>
    el("a", { href: address(screen, key), "aria-current": key === chosen }, label);
  return el("nav.tabs", { "aria-label": titled(screen) }, choices.map(tab));
}

function pagedCard(rows, empty, page, ...path) {
  return el(
    "section.card",
    null,
    el("ul.rows", null, rows.length ? rows : el("li.empty", null, empty)),
    el(
      "div.pager",
      null,
      page > 1 && link("Previous", address(...path, page - 1)),
      rows.length === PAGE_SIZE && link("Next", address(...path, page + 1)),
    ),
  );
}

export async function rankingsScreen({ root }, chosen, page = "1") {
  const names = (await catalog()).games.map(({ name }) => name);
  const game = chosen || names[0];
  const { ranking } = await get(`rankings/${encodeURIComponent(game)}`, { page });
  const rows = ranking.map(({ rank, name, rating, matches }) =>
    el(
      name === me?.name ? "li.mine" : "li",
      null,
      el("span.rank", { "data-rank": rank }, rank),
      el("a.grow", { href: address("history", name) }, name),
      el("span.dim", null, `${matches} played`),
      el("b", null, rating),
    ),
  );
  const empty = "Nobody is ranked yet. Quick matches between accounts count.";
  fill(
    root,
    el("h1", null, "Rankings"),
    tabs(
      "rankings",
      names.map((name) => [name, titled(name)]),
      game,
    ),
    pagedCard(rows, empty, Number(page), "rankings", game),
  );
}

function recordRow({ id, game, date, names, result, rated }) {
  const when = new Date(date).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const seated = names.slice(0, result.places.length);
  const who =
    names.length > Math.min(2, seated.length)
      ? `${counted(names.length, "player")}: ${names.join(", ")}`
      : names.join(" v ");
  return el(
    "li",
    null,
    el(
      "div.grow",
      null,
      el(
        "p",
        null,
        el("b", null, titled(game)),
        " ",
        who,
        " ",
        rated && el("span.tag", null, "rated"),
      ),
      el("small.dim", null, `${verdict(seated, result.winners)} · ${when}`),
    ),
    link("Replay", address("replay", id)),
  );
}

export async function historyScreen({ root }, player = EVERYONE, page = "1") {
  const { records } = await get("records", { player: player === EVERYONE ? "" : player, page });
  const choices = [[EVERYONE, "Everyone"]];
  if (me) choices.push([MINE, "Mine"]);
  if (player !== EVERYONE && player !== MINE) choices.push([player, player]);
  fill(
    root,
    el("h1", null, "History"),
    tabs("history", choices, player),
    pagedCard(
      records.map(recordRow),
      "No match has been finished yet.",
      Number(page),
      "history",
      player,
    ),
  );
}
