// The line under a match's board, which says what to do and whom the match waits for.

import { button, el, update } from "./dom.js";
import { legendOf } from "./panels.js";
import { client } from "./player.js";
import { askers, teamsButton } from "./teams.js";
import { inWords, mustGetReady, waitOf } from "./waits.js";

const WHY_HELD = { starting: "No clock runs yet. ", paused: "The match is paused. " };

function adviceFor(state, stage, isTyping) {
  if (state.place !== "playing") return "You are watching.";
  return isTyping ? "Your keys go to the chat. Press Escape to play." : stage.hint;
}

/** The label of the button that seats a watcher, or "" if there is no seat for them. */
function seatOffer({ world, place, me }) {
  if (place === "playing") return "";
  const isSeatedElsewhere = !me.guest && world.seats.some(({ name }) => name === me.name);
  if (isSeatedElsewhere) return "Play here instead";
  return world.open ? "Take a seat" : "";
}

/** Fills `element` for a match that is in play. `sit` takes a seat in it. */
export function drawHint(element, state, { game, stage, legend }, { isTyping, sit }) {
  const { world } = state;
  const advice = adviceFor(state, stage, isTyping);
  const keys = state.place === "playing" && !isTyping ? legend : [];
  // While a real-time match stands still, a panel covers the board and says for whom.
  const isCovered = game.tick_rate && world.phase !== "playing";
  const wait = isCovered ? null : waitOf(state, game);
  const why = WHY_HELD[world.phase];
  const needsReady = !game.tick_rate && mustGetReady(state);
  // That panel has a button for the teams itself.
  const hasReadyPanel = isCovered && mustGetReady(state);
  const readyLabel = world.phase === "paused" ? "Carry on" : "Start clock";
  const offer = seatOffer(state);
  const swapRequests = world.choosing && askers(state).length;
  update(element, [advice, keys, wait, why, needsReady, offer, hasReadyPanel, swapRequests], () => [
    el(
      "span",
      null,
      el("span.advice", null, legendOf(keys), advice),
      wait && el("small.wait", null, why, inWords(wait)),
    ),
    needsReady && button(readyLabel, () => client.request("ready")),
    !hasReadyPanel && teamsButton(state),
    offer && button(offer, sit),
  ]);
}
