// The standings, the cross table and the bracket.

import { counted, el, fill } from "../static/dom.js";
import {
  address,
  botLink,
  contest,
  interval,
  matches,
  nameOf,
  nameTag,
  percent,
  rankTag,
  rounded,
  screen,
  standings,
} from "./contest.js";

const COUNTS = ["points", "won", "drawn", "lost"];

function summary() {
  const { stages, players, rounds, options, allowance, seed } = contest;
  return [
    stages.length ? "Knockout" : "Round robin",
    counted(standings.length, "bot"),
    players > 2 && `tables of ${players}`,
    counted(rounds, "round"),
    `${matches.length} ${matches.length === 1 ? "match" : "matches"}`,
    `${allowance.seconds} s a move`,
    `${allowance.megabytes} MB`,
    ...Object.entries(options).map((pair) => pair.join("=")),
    seed !== null && `seed ${seed}`,
  ];
}

function bar({ score, low, high }) {
  const element = el("div.interval");
  for (const [name, share] of Object.entries({ score, low, high })) {
    element.style.setProperty(`--${name}`, `${100 * share}%`);
  }
  return element;
}

export function standingsScreen({ root }) {
  const heading = el(
    "tr",
    null,
    el("th", null, el("span.unseen", null, "rank")),
    el("th.name", null, "bot"),
    el("th", null, "score"),
    el("th", null, "95%"),
    el("td.wide"),
    COUNTS.map((name) => el("th.wide", null, name)),
    el("th", null, "faults"),
  );
  const line = (row, bot) =>
    el(
      "tr",
      null,
      el("td", null, rankTag(row.rank)),
      el("th.name", { scope: "row" }, botLink(bot)),
      el("td", null, el("b", null, `${percent(row.score)}%`)),
      el("td.dim", null, interval(row)),
      el("td.wide", null, bar(row)),
      COUNTS.map((name) => el("td.wide", null, rounded(row[name]))),
      el(row.faults ? "td.problem" : "td.dim", null, row.faults),
    );
  const table = el(
    "table.standings",
    null,
    el("thead", null, heading),
    el("tbody", null, standings.map(line)),
  );
  const uncounted = matches.filter(({ points }) => !points.length).length;
  const leftOut = contest.left_out.length;
  const note =
    "A score is the share of the points that a bot could have won. With other deals, its " +
    "long-run score is likely to lie in the 95% interval. More rounds narrow it.";
  fill(
    root,
    screen(
      `${contest.game.title} standings`,
      el("p.dim", null, summary().filter(Boolean).join(" · ")),
      !contest.is_finished && el("p.problem", null, "This contest is not finished."),
      uncounted > 0 && el("p.problem", null, `The game failed in ${uncounted} of the matches.`),
      leftOut > 0 && el("a.problem", { href: address("faults") }, `Entries left out: ${leftOut}`),
      el("section.card", null, table),
      el("small.dim", null, note),
    ),
  );
}

/** For each two bots, how often the first came ahead of the second, with ties as halves. */
function meetings() {
  const cells = standings.map(() => standings.map(() => ({ ahead: 0, met: 0 })));
  for (const { bots, points, faults = {} } of matches) {
    points.forEach((own, seat) =>
      points.forEach((theirs, other) => {
        if (seat === other) return;
        const cell = cells[bots[seat]][bots[other]];
        cell.met += 1;
        cell.ahead += seat in faults ? 0 : (1 + Math.sign(own - theirs)) / 2;
      }),
    );
  }
  return cells;
}

export function crossTableScreen({ root }) {
  function cell(bot, rival, { ahead, met }) {
    if (!met) return el("td");
    const title = `${nameOf(bot)} against ${nameOf(rival)}: ${ahead} of ${met}`;
    const href = address("pair", nameOf(bot), nameOf(rival));
    const element = el("a", { href, title, "aria-label": title }, percent(ahead / met));
    const [colour, lead] = [ahead > met / 2 ? "mint" : "rose", Math.abs(ahead / met - 0.5)];
    element.style.background = `color-mix(in srgb, var(--${colour}) ${80 * lead}%, transparent)`;
    return el("td", null, element);
  }
  const line = (cells, bot) =>
    el(
      "tr",
      null,
      el("th.name", { scope: "row" }, el("span.dim", null, bot + 1), botLink(bot)),
      cells.map((one, rival) => cell(bot, rival, one)),
    );
  const numbers = standings.map(({ bot }, at) => el("th.dim", { title: bot }, at + 1));
  const table = el(
    "table.cross",
    null,
    el("thead", null, el("tr", null, el("td.name"), numbers)),
    el("tbody", null, meetings().map(line)),
  );
  const note = "How often, in percent, a row's bot beat a column's. Choose a cell for its matches.";
  fill(root, screen("Cross table", el("p.dim", null, note), el("div.card.scrolls", null, table)));
}

export function stageName(number) {
  const { ties, byes } = contest.stages[number];
  return ties.length === 1 && !byes.length ? "Final" : `Stage ${number + 1}`;
}

export function bracketScreen({ root }) {
  function card({ points, through, is_by_lot }, ...place) {
    const line = ([bot, own]) =>
      el(through.includes(bot) ? "p.through" : "p.dim", null, nameTag(bot), rounded(own));
    const href = address("tie", ...place.map((number) => number + 1));
    const lot = is_by_lot && el("small.dim", null, "Decided by lot");
    return el("a.card.tie", { href }, points.map(line), lot);
  }
  const column = ({ ties, byes }, number) =>
    el(
      "section",
      null,
      el("h2", null, stageName(number)),
      ties.map((tie, at) => card(tie, number, at)),
      byes.length > 0 && el("div.tie", null, el("h3.dim", null, "Byes"), byes.map(botLink)),
    );
  fill(root, screen("Bracket", el("div.bracket", null, contest.stages.map(column))));
}
