// The panel that shows how a match ended, and what can follow it.

import { get } from "./api.js";
import { button, dismiss, el, link, titled } from "./dom.js";
import { leaveFor } from "./moving.js";
import { addBot, panel, row } from "./panels.js";
import { client, ownSeat } from "./player.js";
import { address } from "./router.js";
import { teamTag, teamsButton } from "./teams.js";
import { inFigures, verdict } from "./verdict.js";
import { reasonWords } from "./words.js";

/** The last roster before the result, which tells who stayed to the end. */
let lastInPlay = null;
client.subscribe(({ world, result }) => {
  if (!result && world?.phase !== "over") lastInPlay = world;
});

const ORDINALS = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinalRules = new Intl.PluralRules("en", { type: "ordinal" });

export function outcomeFor(result, seat) {
  if (seat === null || (result.players.length === 1 && !result.winners.length)) return "over";
  if (!result.winners.length) return "draw";
  return result.winners.includes(seat) ? "win" : "lose";
}

const hasStayedIn = (world, seat) =>
  lastInPlay?.id !== world || lastInPlay.seats.some((one) => one.seat === seat);

const rank = (place) => el("span.rank", { "data-rank": place }, place);
const points = (score) => Number.isFinite(score) && el("b", { title: "Score" }, inFigures(score));

/** A line for each team, with its score and the players who stayed or were rated. */
function teamStandings({ world, players, places, ratings, teams, team_scores: scores }, mine) {
  const sides = [...new Set(teams)].map((team) => {
    const seats = [...teams.keys()].filter((seat) => teams[seat] === team);
    return { team, seats, place: Math.min(...seats.map((seat) => places[seat])) };
  });
  sides.sort((a, b) => a.place - b.place);
  function member(seat) {
    const name = el("bdi", null, players[seat]);
    return ratings[seat] ? [name, ` (${ratings[seat].join(" → ")})`] : [name];
  }
  function line({ team, seats, place }) {
    const listed = seats.filter((seat) => hasStayedIn(world, seat) || ratings[seat]);
    const members = listed.flatMap((seat) => [", ", ...member(seat)]).slice(1);
    return el(
      seats.includes(mine) ? "li.side.mine" : "li.side",
      null,
      rank(place),
      el("div", null, teamTag(team, teams), el("p.dim", null, members)),
      points(scores[team]),
    );
  }
  return el("ol.rows", null, sides.map(line));
}

function standings({ world, players, places, winners, ratings, teams }, mine, scores, game) {
  const hasStayed = (seat) => hasStayedIn(world, seat);
  const entries = players.map((name, seat) => {
    // A player who left and did not win is listed behind those of the same place who stayed.
    const tied = places.filter((place, other) => place === places[seat] && hasStayed(other));
    const behind = hasStayed(seat) || winners.includes(seat) ? 0 : tied.length;
    // With teams, the result itself puts leavers last.
    if (teams) return { name, seat, place: places[seat], hasLeft: !hasStayed(seat) };
    return { name, seat, place: places[seat] + behind, hasLeft: behind > 0 };
  });
  const line = ({ name, seat, place, hasLeft }) =>
    el(
      seat === mine ? "li.mine" : "li",
      null,
      rank(place),
      el("span.grow", null, el("bdi", null, name), hasLeft && el("small.dim", null, " left")),
      teams && teamTag(teams[seat], teams),
      ratings[seat] && el("span.dim", null, ratings[seat].join(" → ")),
      points(scores?.[seat]),
    );
  const byScore = (a, b) => (scores?.[b.seat] ?? 0) - (scores?.[a.seat] ?? 0);
  entries.sort((a, b) => a.place - b.place || byScore(a, b));
  // So many pass through an arena that bots fill, and some come back to another seat.
  const isWorthListing = ({ name, seat }) => {
    if (hasStayed(seat) || winners.includes(seat)) return true;
    const isBack = players.some((other, at) => other === name && hasStayed(at));
    return !isBack && !(game?.drop_in && game.fill_with_bots);
  };
  return el("ol.rows", null, entries.filter(isWorthListing).map(line));
}

function titleOf(result, seat) {
  const outcome = outcomeFor(result, seat);
  if (outcome === "win") return "You win!";
  if (outcome !== "lose") return verdict(result.players, result);
  // To come second of sixteen is not well described as losing.
  const isRanking = result.scores && !result.teams && result.players.length > 2;
  if (!isRanking) return "You lose";
  const place = result.places[seat];
  return `${place}${ORDINALS[ordinalRules.select(place)]} place`;
}

function nextStep(state, { game, sit, playAgain }) {
  const { world, result, place } = state;
  if (place !== "playing")
    return (!world || world.open) && sit && button("Take a seat", sit, "primary");
  if (!world) return null;
  if (!game.drop_in && world.open && world.seats.length < result.players.length) {
    const another = button("Find a rival", () => leaveFor(address("queue", game.name)), "primary");
    return [el("p.dim", null, "A player has left."), row(another, game.bot && addBot())];
  }
  const people = world.seats.filter(({ bot }) => !bot);
  const names = (isKeen) =>
    people
      .filter(({ rematch }) => rematch === isKeen)
      .map(({ name }) => name)
      .join(" and ");
  if (ownSeat(state)?.rematch)
    return el("p", { role: "status" }, `Waiting for ${names(false)} to agree…`);
  return [
    names(true) && el("p", { role: "status" }, `${names(true)} would like a rematch!`),
    button("Play again", playAgain, "primary"),
    world.rated && el("small.dim", null, "A rematch is not rated."),
  ];
}

function nextMatch(seat, playOn) {
  return [
    el("p", { role: "status" }, "The next match has begun."),
    button(seat === null ? "Watch it" : "Play again", playOn, "primary"),
  ];
}

function replayLink(record, seat) {
  const replay = link("Replay", address("replay", record));
  // Only players ask, since a crowd of watchers would all fetch the journal at once.
  if (seat !== null) {
    get(`records/${record}`).then(
      ({ replayable }) => {
        if (!replayable) replay.remove();
      },
      () => {},
    );
  }
  return replay;
}

/**
 * Makes the panel. The options come from a table, and are left out if the world has closed.
 * `scores` serve if the result has none. `playOn` is given once the next match has begun.
 */
export function resultPanel(state, options = {}) {
  const { result, seat } = state;
  const { close, playOn } = options;
  const scores = result.scores ?? options.scores;
  const ownScore = result.scores?.[seat];
  const reason = reasonWords(result);
  // The reason gets a capital, unless it begins with a player's name.
  const isName = result.players.some((name) => reason.startsWith(name));
  return panel(
    outcomeFor(result, seat),
    titleOf(result, seat),
    reason && el("p.dim", null, isName ? reason : titled(reason)),
    Number.isFinite(ownScore) && el("p.own-score", null, `Your score: ${inFigures(ownScore)}`),
    result.team_scores
      ? teamStandings(result, seat)
      : standings(result, seat, scores, options.game),
    playOn ? nextMatch(seat, playOn) : nextStep(state, options),
    row(
      teamsButton(state),
      replayLink(result.record, seat),
      button("Leave table", () => leaveFor("#/")),
    ),
    close && dismiss("Close the result", close),
  );
}
