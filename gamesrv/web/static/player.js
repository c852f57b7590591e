// The page's one client. Its state is the only word on who and where the player is.

// The server joins this module from the sources in ../client.
import { Client } from "./client.js";
import { lasting } from "./saved.js";

const MOODS = "Brave Calm Eager Jolly Lucky Merry Nimble Sly Swift Witty".split(" ");
const BEASTS = "Badger Crane Fox Gecko Heron Lynx Moth Newt Otter Yak".split(" ");

const anyOf = (list) => list[Math.floor(Math.random() * list.length)];

export const client = new Client(location.origin, {
  name: lasting.get("name") ?? anyOf(MOODS) + anyOf(BEASTS),
  // The origin is the server's own, so the keys need no prefix.
  storage: "",
});

/**
 * Resolves once the client is online. Until then, its state may name a place that turns out to be
 * gone. The promise never settles if `signal` aborts first.
 */
export function whenOnline(signal) {
  const over = new AbortController();
  signal.addEventListener("abort", () => over.abort());
  const online = new Promise((resolve) =>
    client.subscribe(({ link }) => link === "online" && resolve(), { signal: over.signal }),
  );
  return online.then(() => over.abort());
}

/** Turns a setting on or off. A failure does no harm: the client repeats it on each connection. */
export const switchSetting = (command, isOn) =>
  client.request(command, isOn ? "on" : "off").catch(() => {});

/** The player's own entry in the roster. No seat has a number while the world waits. */
export function ownSeat({ place, world, seat, me }) {
  const isMine = (one) => (seat === null ? one.name === me.name : one.seat === seat);
  return place === "playing" ? world?.seats.find(isMine) : undefined;
}
