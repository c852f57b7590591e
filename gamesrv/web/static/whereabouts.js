// The bar that says which world or queue the player is in while another screen is shown.

import { titleOf } from "./api.js";
import { button, dismiss, el, link, update } from "./dom.js";
import { addressOfPlace, isPlaceShown, leaveIfSure } from "./moving.js";
import { client } from "./player.js";
import { address } from "./router.js";

const PHASES = {
  waiting: "is waiting for players",
  starting: "has begun",
  playing: "is running",
  paused: "is paused",
  over: "is over",
};
const ENDINGS = {
  closed: "Your world has closed.",
  called_off: "Your match was called off.",
  moved: "You are playing in another tab or window.",
  gone: "Your seat is gone.",
  search_ended: "Your search has ended here.",
};

const bar = document.getElementById("whereabouts");
let seenEnding = null;

/** Whether the player has yet to be shown why their last place ended. */
export const isNews = (ended) => Boolean(ended) && ended !== seenEnding;

export function markSeen(ended) {
  seenEnding = ended;
  showWhereabouts();
}

function describe({ place, queue, world, worldId, ended }) {
  if (queue) return `You are in the queue for ${titleOf(queue)}.`;
  if (!worldId) return isNews(ended) ? ENDINGS[ended.reason] : "";
  if (!world) return `You are in world ${worldId}.`;
  const name = `${titleOf(world.game)} #${worldId}`;
  if (place === "watching") return `You are watching ${name}.`;
  return `You have a seat in ${name}, which ${PHASES[world.phase]}.`;
}

function choices(state) {
  const { place, queue, ended, result } = state;
  if (place !== "lobby") {
    const back = link(
      queue ? "Back to the queue" : "Back to the game",
      addressOfPlace(state),
      "primary",
    );
    return [back, button(queue ? "Cancel" : "Leave", leaveIfSure)];
  }
  const label = result ? "See the result" : ended.reason === "moved" && "Back to the game";
  return [
    label && link(label, address("play", ended.worldId), "primary"),
    dismiss("Dismiss", () => markSeen(ended)),
  ];
}

export function showWhereabouts() {
  const { state } = client;
  const text = isPlaceShown(state) ? "" : describe(state);
  update(
    bar,
    [text],
    () => text && el("p.banner", null, el("span.grow", null, text), choices(state)),
  );
}
