// Draws who sits at a live table, as chips.

import { chipsOf, teamChips } from "./chips.js";
import { update } from "./dom.js";
import { ownSeat } from "./player.js";

export function drawChips(list, state) {
  const { seats = [], teams } = state?.world ?? {};
  const mine = state && ownSeat(state);
  const facts = seats.map((one) => [one.seat, one.name, one.connected, one === mine]);
  update(list, [facts, teams], () => {
    if (!teams) return chipsOf(facts);
    const words = (one) => (one === mine ? "you" : `${one.name}${one.connected ? "" : " (away)"}`);
    // The player is named first.
    const members = [...new Set([mine, ...seats])].filter(Boolean);
    return teamChips(
      teams,
      members.map((one) => [one.seat, words(one)]),
      mine?.seat,
    );
  });
}
