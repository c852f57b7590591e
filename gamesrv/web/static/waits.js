// Whom a match is waiting for, and for how long.

import { countdown } from "./clock.js";
import { ownSeat } from "./player.js";

const MOST_NAMES = 3;

function listed(names) {
  if (names.length > MOST_NAMES) return `${names[0]} and ${names.length - 1} others`;
  return new Intl.ListFormat("en-GB").format(names);
}

// The time is rounded, so that each new roster gives the same one and nothing is drawn again.
const dueIn = (world, seconds) =>
  seconds === null ? null : Math.round(world.since / 1000 + seconds);

/**
 * Gives `{whom, due}`, or null if the match waits for nobody. `whom` is like "you and bob to move".
 * `due` is when the wait ends, as `countdown` takes it, or null if there is no limit.
 */
export function waitOf(state, game) {
  const { world } = state;
  const mine = ownSeat(state);
  const away = world.seats.filter(({ connected }) => !connected);
  const isHeld = ["starting", "paused"].includes(world.phase);
  const late = isHeld ? world.seats.filter(({ connected, ready }) => connected && !ready) : [];
  if (!late.length && !away.length) return null;
  if (!isHeld && (world.phase !== "playing" || game.drop_in || world.lasting)) return null;
  const names = (seats) => listed(seats.map((seat) => (seat === mine ? "you" : seat.name)));
  const deed = game.tick_rate || world.phase === "paused" ? "be ready" : "move";
  const parts = [
    late.length && `${names(late)} to ${deed}`,
    away.length && `${names(away)} to return`,
  ];
  const limits = [world.deadline, ...away.map(({ expires }) => expires)].filter(
    (limit) => limit !== null,
  );
  const due = dueIn(world, limits.length ? Math.min(...limits) : null);
  return { whom: parts.filter(Boolean).join(", and "), due };
}

export const inWords = ({ whom, due }) => [
  `Waiting for ${whom}`,
  due !== null && [", for up to ", countdown(due)],
  ".",
];

export const mustGetReady = (state) =>
  ["starting", "paused"].includes(state.world.phase) && ownSeat(state)?.ready === false;
