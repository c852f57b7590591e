// Going from one place to another. Whatever would cost a seat or a search is asked about first.

import { titleOf } from "./api.js";
import { ask } from "./dom.js";
import { client } from "./player.js";
import { address, go } from "./router.js";
import { recent } from "./saved.js";

/** Of private worlds, so that any tab can give the whole invitation. */
export const passwords = recent("world passwords");

export function addressOfPlace({ place, queue, worldId }) {
  if (worldId) return address(place === "playing" ? "play" : "watch", worldId);
  return queue ? address("queue", queue) : "#/";
}

/** Whether the screen is that of the player's world or search, or of the one that just ended. */
export function isPlaceShown({ worldId, queue, ended }) {
  const [, screen, which] = location.hash.split("/");
  if (screen === "queue") return queue ? which === encodeURIComponent(queue) : !worldId;
  return ["play", "watch"].includes(screen) && Number(which) === (worldId ?? ended?.worldId);
}

const people = (world) => world.seats.filter(({ bot }) => !bot).length;

/** The question to ask before leaving, if there is anything to lose. */
function costOfLeaving({ place, queue, world, worldId }, isWanted) {
  if (queue && !isWanted) {
    return ["Stop searching?", `You are in the queue for ${titleOf(queue)}.`, "Stop searching"];
  }
  if (place !== "playing" || (world?.lasting && !isWanted)) return null;
  const where = world ? `${titleOf(world.game)} #${worldId}` : `world ${worldId}`;
  if (["playing", "paused"].includes(world?.phase)) {
    const loss = world.rated ? "It will count as a rated loss." : "You cannot return to it.";
    return ["Give up your match?", `You are playing ${where}. ${loss}`, "Give up"];
  }
  // Only the queue's worlds have no creator.
  if (!world || (!world.creator && world.phase !== "over")) {
    return ["Call off your match?", `A rival is waiting for you in ${where}.`, "Call it off"];
  }
  if (isWanted || (world.phase === "over" && people(world) === 1)) return null;
  return ["Give up your seat?", `You have a seat in ${where}.`, "Give it up"];
}

/** `isWanted` says that the player has pressed Leave, so only a real loss needs a question. */
export async function mayLeave({ isWanted = false } = {}) {
  const cost = costOfLeaving(client.state, isWanted);
  if (!cost) return true;
  if (!(await ask(...cost))) return false;
  // More may be at stake by now.
  const now = costOfLeaving(client.state, isWanted);
  return !now || now[0] === cost[0] || mayLeave({ isWanted });
}

/** Makes a move that the player has agreed to. */
export async function move(step) {
  const { place, world, me } = client.state;
  try {
    await step();
  } catch (error) {
    if (error.code !== "in_rated_match" || place !== "playing") throw error;
    await client.leave();
    await step();
  }
  // An empty world of our own would only crowd the lobby.
  const wasAlone = place === "playing" && world && !world.watchers && people(world) === 1;
  const isKept = world?.lasting && client.state.place !== "lobby";
  if (wasAlone && !isKept && world.creator === me.name && client.state.worldId !== world.id) {
    client.request("kill", world.id).catch(() => {});
  }
}

export async function leave() {
  if (client.state.place !== "lobby") await move(() => client.leave());
}

/** For a button that says that it leaves. Gives whether it did. */
export async function leaveIfSure() {
  if (!(await mayLeave({ isWanted: true }))) return false;
  await leave();
  return client.state.place === "lobby";
}

export async function leaveFor(hash) {
  if (await leaveIfSure()) go(hash, { replace: true });
}
