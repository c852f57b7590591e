// Lists of matches and of faults.

import { button, counted, el, fill, link } from "../static/dom.js";
import {
  address,
  botLink,
  botNamed,
  contest,
  found,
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
import { stageName } from "./tables.js";

const AT_ONCE = 100;
const MOST_KINDS_OF_FAULT = 5;

const watch = ({ name, no_replay }) =>
  no_replay ? el("small.dim", null, "No replay") : link("Replay", address("replay", name));

/** In a match of two, a fault is the reason itself. */
export const remarks = ({ bots, reason, faults = {} }) => [
  reason,
  ...Object.entries(faults)
    .map(([seat, fault]) => `${nameOf(bots[seat])} ${fault}`)
    .filter((fault) => !reason.includes(fault)),
];

function matchLine(match) {
  const seat = (bot, at) =>
    el(
      match.winners.includes(at) ? "span.through" : "span",
      null,
      nameTag(bot),
      at in match.points && el("b", null, rounded(match.points[at])),
    );
  const words = el("small.dim", null, remarks(match).filter(Boolean).join("; "));
  const seats = el("div.met", null, match.bots.map(seat));
  return el("li", null, el("div.grow", null, seats, words), watch(match));
}

function matchList(listed) {
  const [list, more] = [el("ul.rows"), button("Show more", add)];
  function add() {
    const from = list.childElementCount;
    list.append(...listed.slice(from, from + AT_ONCE).map(matchLine));
    more.hidden = list.childElementCount === listed.length;
  }
  add();
  return el("section.card.stack", null, el("h2", null, `Matches: ${listed.length}`), list, more);
}

const matchesOf = (...all) => matches.filter(({ bots }) => all.every((one) => bots.includes(one)));

function faultCard(bot, heading) {
  const kinds = new Map();
  for (const match of matchesOf(bot)) {
    const fault = match.faults?.[match.bots.indexOf(bot)];
    const { first = match, count = 0 } = kinds.get(fault) ?? {};
    if (fault) kinds.set(fault, { first, count: count + 1 });
  }
  const line = ([fault, { first, count }]) =>
    el("li", null, el("span.tag", null, `${count}×`), el("span.grow", null, fault), watch(first));
  const [log, unlisted] = [contest.logs[bot], kinds.size - MOST_KINDS_OF_FAULT];
  return el(
    "section.card.stack",
    null,
    el("h2", null, heading),
    el("ul.rows", null, [...kinds].slice(0, MOST_KINDS_OF_FAULT).map(line)),
    unlisted > 0 && el("small.dim", null, `And ${counted(unlisted, "other kind")}`),
    log &&
      el(
        "details",
        null,
        el("summary", null, "Its log at the first fault"),
        el("pre", null, log.text),
        link("The whole log", `logs/${encodeURIComponent(log.file)}`),
      ),
  );
}

export function faultsScreen({ root }) {
  const cards = standings.flatMap((row, bot) => (row.faults ? faultCard(bot, botLink(bot)) : []));
  const notes = contest.left_out.map((note) => el("li", null, note));
  const leftOut = el("section.card", null, el("h2", null, "Left out"), el("ul.rows", null, notes));
  const none = el("p.empty", null, "No bot made a fault.");
  fill(root, screen("Faults", notes.length > 0 && leftOut, cards.length ? cards : none));
}

export function botScreen({ root }, name) {
  const bot = botNamed(name);
  const row = standings[bot];
  const words =
    `Score ${percent(row.score)}%, with a 95% interval of ${interval(row)}. ` +
    `Won ${row.won}, drawn ${row.drawn}, lost ${row.lost}.`;
  fill(
    root,
    screen(
      nameTag(bot),
      el("p.row.standing", null, rankTag(row.rank), words),
      row.faults > 0 && faultCard(bot, "Faults"),
      matchList(matchesOf(bot)),
    ),
  );
}

export function pairScreen({ root }, one, other) {
  const bots = [one, other].map(botNamed);
  fill(root, screen([botLink(bots[0]), " and ", botLink(bots[1])], matchList(matchesOf(...bots))));
}

export function tieScreen({ root }, stage, table) {
  const tie = found(contest.stages[stage - 1]?.ties[table - 1]);
  fill(root, screen(stageName(stage - 1), matchList(tie.matches.map((at) => matches[at]))));
}
