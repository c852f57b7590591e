// Who sits at a table.

import { chipsOf, teamChips } from "./chips.js";
import { update } from "./dom.js";
import { ownSeat } from "./player.js";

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
