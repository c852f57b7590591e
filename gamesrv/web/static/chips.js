// A table's players or teams, each as a chip in its colour.

import { el } from "./dom.js";
import { seatColour } from "./seat_colour.js";

const MOST_CHIPS = 8;
// The first seats' colours. If every team is named after one of them, each has its own.
const NAMED = ["green", "red", "yellow", "blue", "purple", "orange"];

/** Gives the element its team's colour, and returns it. `teams` has the team of each seat. */
export function inTeamColour(element, team, teams) {
  const names = [...new Set(teams)];
  const numbers = names.map((name) => NAMED.indexOf(name.toLowerCase()));
  const place = names.indexOf(team);
  element.style.setProperty("--seat", seatColour(numbers.includes(-1) ? place : numbers[place]));
  return element;
}

/** Makes a chip for each team. `members` are `[seat, words]`, and `mine` is the player's seat. */
export function teamChips(teams, members, mine) {
  return [...new Set(teams)].map((team) => {
    const names = members.filter(([seat]) => teams[seat] === team).map(([, words]) => words);
    const text = names.join(", ");
    const chip = el(
      teams[mine] === team ? "li.team.mine" : "li.team",
      null,
      el("b", null, team),
      el("bdi", { title: text }, text),
    );
    return inTeamColour(chip, team, teams);
  });
}

/**
 * Makes a chip for each of `seats`, which are `[number, name, isConnected, isMine]`. Of a crowd,
 * only the player is named, since all the names would leave no room for the game.
 */
export function chipsOf(seats) {
  const named = seats.length > MOST_CHIPS ? seats.filter(([, , , isMine]) => isMine) : seats;
  const crowd = named !== seats && el("li", null, `${seats.length} players`);
  return [named.map((facts) => chip(...facts)), crowd];
}

export function chip(number, name, isConnected, isMine) {
  const note = isConnected ? isMine && "you" : "away";
  const element = el(
    isMine ? "li.mine" : "li",
    null,
    el("bdi", { title: name }, name),
    note && el("small", null, note),
  );
  element.style.setProperty("--seat", seatColour(number));
  return element;
}
