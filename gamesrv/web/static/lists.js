// The screens of rankings, high scores and match history. An account's history is its player page.

import { removeScore, resetScores } from "./admin_actions.js";
import { catalog, get, titleOf } from "./api.js";
import { button, counted, dateAndTime, el, fill, link } from "./dom.js";
import { pagedCard, tabs } from "./paging.js";
import { client } from "./player.js";
import { address } from "./router.js";
import { teamScores, verdict } from "./verdict.js";

const EVERYONE = "*";
const MINE = "-";
const PERIODS = [
  ["all", "High scores"],
  ["week", "This week"],
];

const isRatable = ({ drop_in, seats }) => !drop_in && seats.at(-1) >= 2;

const whyUnranked = (game) =>
  isRatable(game)
    ? `Nobody is ranked in ${game.title} yet. Quick matches between accounts count.`
    : `${game.title} has no ranking, because its matches are never rated.`;

const PROVISIONAL =
  "A rating with ? is provisional: it rests on fewer than 10 matches. " +
  "It starts low and rises as it grows more certain, so even a draw can raise it.";

const shownRating = ({ rating, provisional }) =>
  provisional
    ? el("b", { title: "Provisional rating" }, `${rating}?`)
    : el("b", { title: "Rating" }, rating);

const provisionalNote = (rows) =>
  rows.some((one) => one.provisional) && el("p.dim.footnote", null, PROVISIONAL);

function rankedRow(game, row) {
  const { rank, name, matches, score } = row;
  const isScore = score !== undefined;
  return el(
    name === client.state.me?.name ? "li.mine" : "li",
    null,
    el("span.rank", { "data-rank": rank }, rank),
    matches ? el("a.grow", { href: address("history", name) }, name) : el("span.grow", null, name),
    matches && el("span.dim", null, `${matches} played`),
    isScore ? el("b", null, score.toLocaleString()) : shownRating(row),
    isScore && client.state.admin && button("Remove", () => removeScore(game, name, score)),
  );
}

/** Shows #/rankings/GAME/PERIOD/PAGE. PERIOD is "all" or "week" for scores, and may be left out. */
export async function rankingsScreen({ root }, chosen, ...rest) {
  const { games } = await catalog();
  const name = chosen?.toLowerCase() || games[0].name;
  const ask = (list, query) => get(`${list}/${encodeURIComponent(name)}`, query);
  const hasScores = (await ask("scores")).scores.length > 0;
  const game = games.find((one) => one.name === name);
  const usual = hasScores && !isRatable(game) ? "all" : "";
  const namesPeriod = PERIODS.some(([key]) => key === rest[0]);
  // An empty period stands for the ratings.
  const [period, page = "1"] = namesPeriod ? rest : [usual, ...rest];
  const rows = period
    ? (await ask("scores", { period, page })).scores
    : (await ask("rankings", { page })).ranking;
  const lists = [...(isRatable(game) ? [["", "Ratings"]] : []), ...PERIODS];
  const empty = period ? "Nobody has scored yet." : whyUnranked(game);
  const titles = games.map(({ name, title }) => [name, title]);
  const path = ["rankings", name, ...(period ? [period] : [])];
  const items = rows.map((row) => rankedRow(game, row));
  const mayReset = Boolean(period) && hasScores && client.state.admin;
  fill(
    root,
    el("h1", null, "Rankings"),
    tabs("Rankings", titles, name, "rankings"),
    hasScores && tabs("Lists", lists, period, "rankings", name),
    pagedCard(items, empty, Number(page), ...path),
    provisionalNote(rows),
    mayReset &&
      el(
        "p.footnote",
        null,
        button("Reset these scores", () => resetScores(game)),
      ),
  );
}

function recordRow({ id, game, date, names, result, rated }) {
  const seated = names.slice(0, result.places.length);
  // Someone who came back to a drop-in match on another team has had two seats.
  const everyone = [...new Set(names)];
  const who =
    names.length > Math.min(2, seated.length)
      ? `${counted(everyone.length, "player")}: ${everyone.join(", ")}`
      : names.join(" v ");
  const facts = [verdict(seated, result), teamScores(result), dateAndTime(date)];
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
      el("small.dim", null, facts.filter(Boolean).join(" · ")),
    ),
    link("Replay", address("replay", id)),
  );
}

function careerRow(career) {
  const { game, rating, wins, losses, draws } = career;
  return el(
    "li",
    null,
    el("span.grow", null, titleOf(game)),
    el("span.dim", null, `${wins} won · ${losses} lost · ${draws} drawn`),
    rating !== null && shownRating(career),
  );
}

async function playerCard(player) {
  const { me } = client.state;
  if (player === EVERYONE || (player === MINE && me?.guest !== false)) return null;
  const { name, since, games } = await get(
    `players/${encodeURIComponent(player === MINE ? me.name : player)}`,
  );
  const date = new Date(since).toLocaleDateString([], { dateStyle: "medium" });
  return el(
    "section.card",
    { "aria-label": "Player" },
    el("div.heading", null, el("h2", null, name), el("small.dim", null, `Since ${date}`)),
    el("ul.rows", null, games.map(careerRow)),
    provisionalNote(games),
  );
}

export async function historyScreen({ root }, player = EVERYONE, page = "1") {
  const { records } = await get("records", { player: player === EVERYONE ? "" : player, page });
  await catalog();
  const card = await playerCard(player);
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
    tabs("History", choices, player, "history"),
    card,
    pagedCard(records.map(recordRow), empty, Number(page), "history", player),
  );
}
