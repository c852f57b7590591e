// A table's players or teams, each as a chip in its colour.

import { el } from "./dom.js";
import { seatColour } from "./seat_colour.js";

const MOST_CHIPS = 8;
// A team that is named after a seat's colour has that colour.
const NAMED = ["green", "red", "yellow", "blue", "purple", "orange"];

export function inTeamColour(element, team, teams) {
  const numbers = [...new Set(teams)].map((name) => NAMED.indexOf(name.toLowerCase()));
  const place = [...new Set(teams)].indexOf(team);
  element.style.setProperty("--seat", seatColour(numbers.includes(-1) ? place : numbers[place]));
  return element;
}

/** One for each team. `members` are `[seat, words]`. */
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

/** A crowd's names would leave no room for the game. */
export function chipsOf(seats) {
  const named = seats.length > MOST_CHIPS ? seats.filter(([, , , isMine]) => isMine) : seats;
  const crowd = named !== seats && el("li", null, `${seats.length} players`);
  return [named.map((facts) => chip(...facts)), crowd];
}

function chip(number, name, isConnected, isMine) {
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
