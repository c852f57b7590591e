// Going from one place to another. Whatever would cost a seat or a search is asked about first.

import { knownGame, titleOf } from "./api.js";
import { ask } from "./dom.js";
import { client } from "./player.js";
import { address, go } from "./router.js";
import { recent } from "./saved.js";

/** The passwords of private worlds, by id, so that any tab can give the whole invitation. */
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
const isUnderWay = (world) => ["playing", "paused"].includes(world?.phase);
const isBinding = (world) => isUnderWay(world) || Boolean(world?.stakes);

/** The question to ask before leaving, as `[title, text, yes]`, or null if nothing is lost. */
function costOfLeaving({ place, queue, world, worldId, me }, isWanted) {
  if (queue && !isWanted) {
    return ["Stop searching?", `You are in the queue for ${titleOf(queue)}.`, "Stop searching"];
  }
  if (place !== "playing" || (world?.lasting && !isWanted)) return null;
  const where = world ? `${titleOf(world.game)} #${worldId}` : `world ${worldId}`;
  const isArena = Boolean(world && !world.rated && knownGame(world.game)?.drop_in);
  if (isArena && isBinding(world)) {
    const after =
      people(world) > 1 ? "You can join again while there is room." : "It ends if you go.";
    return ["Leave this round?", `You are playing ${where}. ${after}`, "Leave the round"];
  }
  if (isBinding(world)) {
    const isRated = world.rated && isUnderWay(world);
    const loss = isRated ? "It will count as a rated loss." : "You cannot return to it.";
    return ["Give up your match?", `You are playing ${where}. ${loss}`, "Give up"];
  }
  // Only the queue's worlds have no creator. In an arena, nobody waits for any one player.
  if (isArena && !world.creator) return null;
  if (!world || (!world.creator && world.phase !== "over")) {
    return ["Call off your match?", `A rival is waiting for you in ${where}.`, "Call it off"];
  }
  if (isWanted || (world.phase === "over" && people(world) === 1)) return null;
  const closes = world.creator === me.name && people(world) === 1 && !world.watchers;
  const link = closes ? " Its invitation link will stop working." : "";
  return ["Give up your seat?", `You have a seat in ${where}.${link}`, "Give it up"];
}

/**
 * Whether the player agrees to leave their place. They are asked only if it would cost something.
 * `isWanted` says that they have pressed Leave, so only a real loss needs a question.
 */
export async function mayLeave({ isWanted = false } = {}) {
  const cost = costOfLeaving(client.state, isWanted);
  if (!cost) return true;
  if (!(await ask(...cost))) return false;
  // The cost may have changed while the question was open, and then it is asked anew.
  const now = costOfLeaving(client.state, isWanted);
  return !now || now[0] === cost[0] || mayLeave({ isWanted });
}

/**
 * Runs `step`, a change of place that the player has agreed to. If their quick match stands in the
 * way, it is given up first. A world of their own that they leave empty is closed.
 */
export async function move(step) {
  const { place, world, worldId, me } = client.state;
  try {
    await step();
  } catch (error) {
    // Nobody was asked about a seat by correspondence, and the refusal is about another match.
    const isAgreed = place === "playing" && !world?.lasting && client.state.worldId === worldId;
    if (error.code !== "in_rated_match" || !isAgreed) throw error;
    await client.leave();
    await step();
  }
  const hasLeftOwn = place === "playing" && world?.creator === me.name;
  if (hasLeftOwn && people(world) === 1 && client.state.worldId !== worldId) {
    closeIfEmpty(worldId).catch(() => {});
  }
}

/** Closes the player's own world if no person is in it, since it would only crowd the lobby. */
export async function closeIfEmpty(id) {
  const { world } = await client.request("world", id);
  if (!people(world) && !world.watchers) await client.request("kill", id);
}

/** Leaving the site would cost a live match its seat, so the browser asks first. */
export function askBeforeUnloading() {
  const hold = (event) => event.preventDefault();
  // A page that has this listener may be kept out of the browser's cache for Back.
  client.subscribe(({ place, world }) => {
    const isAtStake = place === "playing" && isBinding(world) && !world.lasting;
    if (isAtStake) addEventListener("beforeunload", hold);
    else removeEventListener("beforeunload", hold);
  });
}

export async function leave() {
  if (client.state.place !== "lobby") await move(() => client.leave());
}

/** The action of a Leave button. Gives whether the player is in the lobby afterwards. */
export async function leaveIfSure() {
  if (!(await mayLeave({ isWanted: true }))) return false;
  await leave();
  return client.state.place === "lobby";
}

export async function leaveFor(hash) {
  if (await leaveIfSure()) go(hash, { replace: true });
}
