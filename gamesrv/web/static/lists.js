// Rankings and history.

import { PAGE_SIZE, catalog, get, titleOf } from "./api.js";
import { counted, el, fill, link, titled } from "./dom.js";
import { client } from "./player.js";
import { address } from "./router.js";
import { verdict } from "./verdict.js";

const EVERYONE = "*";
const MINE = "-";
const NO_MORE = "The list ends before this page.";

function tabs(screen, choices, chosen) {
  const tab = ([key, label]) =>
    el("a", { href: address(screen, key), "aria-current": key === chosen }, label);
  return el("nav.tabs", { "aria-label": titled(screen) }, choices.map(tab));
}

function pagedCard(rows, empty, page, ...path) {
  return el(
    "section.card",
    null,
    el("ul.rows", null, rows.length ? rows : el("li.empty", null, page > 1 ? NO_MORE : empty)),
    el(
      "div.pager",
      null,
      page > 1 && link("Previous", address(...path, page - 1)),
      rows.length === PAGE_SIZE && link("Next", address(...path, page + 1)),
    ),
  );
}

function whyUnranked({ title, drop_in, seats }) {
  return drop_in || seats.at(-1) < 2
    ? `${title} has no ranking, because its matches are never rated.`
    : `Nobody is ranked in ${title} yet. Quick matches between accounts count.`;
}

export async function rankingsScreen({ root }, chosen, page = "1") {
  const { games } = await catalog();
  const game = chosen?.toLowerCase() || games[0].name;
  const { ranking } = await get(`rankings/${encodeURIComponent(game)}`, { page });
  const rows = ranking.map(({ rank, name, rating, matches }) =>
    el(
      name === client.state.me?.name ? "li.mine" : "li",
      null,
      el("span.rank", { "data-rank": rank }, rank),
      el("a.grow", { href: address("history", name) }, name),
      el("span.dim", null, `${matches} played`),
      el("b", null, rating),
    ),
  );
  const empty = whyUnranked(games.find(({ name }) => name === game));
  fill(
    root,
    el("h1", null, "Rankings"),
    tabs(
      "rankings",
      games.map(({ name, title }) => [name, title]),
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
        el("b", null, titleOf(game)),
        " ",
        who,
        " ",
        rated && el("span.tag", null, "rated"),
      ),
      el("small.dim", null, `${verdict(seated, result)} · ${when}`),
    ),
    link("Replay", address("replay", id)),
  );
}

export async function historyScreen({ root }, player = EVERYONE, page = "1") {
  const { records } = await get("records", { player: player === EVERYONE ? "" : player, page });
  await catalog();
  const empty =
    player === EVERYONE
      ? "No public match has been finished yet."
      : `${player === MINE ? "You have" : `${player} has`} no finished match to show.`;
  const choices = [[EVERYONE, "Everyone"]];
  if (client.state.me) choices.push([MINE, "Mine"]);
  if (player !== EVERYONE && player !== MINE) choices.push([player, player]);
  fill(
    root,
    el("h1", null, "History"),
    tabs("history", choices, player),
    pagedCard(records.map(recordRow), empty, Number(page), "history", player),
  );
}
