// Who sits at a table.

import { el, update } from "./dom.js";
import { ownSeat } from "./player.js";
import { seatColour } from "./seat_colour.js";
import { teamChips } from "./teams.js";

const MOST_CHIPS = 8;

export function drawChips(list, state) {
  const [{ seats = [], teams } = {}, mine] = [state?.world, state && ownSeat(state)];
  const facts = seats.map((one) => [one.seat, one.name, one.connected, one === mine]);
  update(list, [facts, teams], () => {
    if (!teams) return chipsOf(facts);
    const words = (one) => (one === mine ? "you" : `${one.name}${one.connected ? "" : " (away)"}`);
    const members = [...new Set([mine, ...seats])].filter(Boolean);
    return teamChips(
      teams,
      members.map((one) => [one.seat, words(one)]),
      mine?.seat,
    );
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
