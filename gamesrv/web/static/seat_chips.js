// Draws who sits at a live table, as chips.

import { chip, chipsOf, inTeamColour, teamChips } from "./chips.js";
import { counted, el, update } from "./dom.js";
import { ownSeat } from "./player.js";

/** Names everyone, however many they are, for a table that has no room for its chips. */
export function drawRoster(card, state) {
  const { seats = [], teams } = state?.world ?? {};
  const mine = state && ownSeat(state);
  const facts = seats.map((one) => [one.seat, one.name, one.connected, one === mine]);
  function line([seat, ...more]) {
    const element = chip(seat, ...more);
    return teams ? inTeamColour(element, teams[seat], teams) : element;
  }
  update(card, [facts, teams], () => [
    el("h2", null, counted(seats.length, "player")),
    el("ul", null, facts.map(line)),
  ]);
}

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
