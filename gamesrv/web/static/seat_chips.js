// Who sits at a table.

import { el } from "./dom.js";
import { seatColour } from "./seat_colour.js";

const MOST_CHIPS = 8;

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
