// Who is on which team, and choosing a seat.

import { inTeamColour } from "./chips.js";
import { button, dialog, el, update } from "./dom.js";
import { client, ownSeat } from "./player.js";

export function teamTag(team, teams) {
  return inTeamColour(el("small.team-tag", null, team), team, teams);
}

/** The number of the seat that a roster's entry will have in the coming match. */
const coming = (seat) => seat?.next_seat ?? seat?.seat;

/** Whoever has asked for the player's own seat. */
export function askers(state) {
  const mine = coming(ownSeat(state));
  return state.world.seats.filter(({ wants }) => wants?.includes(mine));
}

/** All that a seat picker shows, by which `update` tells when to draw it again. */
export const seatingFacts = ({ teams, choosing, seats }) => [
  teams,
  choosing,
  seats.map((seat) => [seat.name, coming(seat), seat.wants]),
];

export function seatPicker(state) {
  const { teams, seats, choosing } = state.world;
  const mine = ownSeat(state);
  function place(number) {
    const holder = seats.find((seat) => coming(seat) === number);
    const isAsked = mine?.wants?.includes(number);
    const isOwn = holder && holder === mine;
    const isKeen = askers(state).includes(holder);
    let note = "swap";
    let kind = "plain";
    if (isOwn) {
      note = "you";
      kind = "mine";
    } else if (isKeen) {
      note = "agree to swap";
      kind = "keen";
    } else if (isAsked) {
      note = "asked";
    }
    const label = holder
      ? [el("bdi", null, holder.name), mine && el("small", null, note)]
      : el("small", null, mine ? "Sit here" : "Free");
    // Asking for one's own seat takes a request back.
    const choose = () => client.request("seat", String(isAsked ? coming(mine) : number));
    const element = button(label, choose, kind);
    element.disabled = !(mine && choosing);
    return element;
  }
  const side = (team) => {
    const places = teams.map((own, number) => own === team && place(number));
    const group = el("div", { role: "group", "aria-label": team }, el("h3", null, team), places);
    return inTeamColour(group, team, teams);
  };
  return el("div.sides", null, [...new Set(teams)].map(side));
}

/** Makes the button that opens the seat picker, which stays open while seats can be chosen. */
export function teamsButton(state) {
  if (!(state.world?.choosing && ownSeat(state))) return null;
  function open() {
    const body = el("div");
    const closed = new AbortController();
    const box = dialog("Teams", body);
    box.addEventListener("close", () => closed.abort());
    const follow = (now) =>
      now.world?.id === state.world.id && now.world.choosing
        ? update(body, seatingFacts(now.world), () => seatPicker(now))
        : box.close();
    client.subscribe(follow, { signal: closed.signal });
  }
  return askers(state).length ? button("Swap?", open, "primary") : button("Teams", open);
}
