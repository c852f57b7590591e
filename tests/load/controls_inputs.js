// What the JavaScript client sends when it is given some values of controls.

import { ActionPlayer } from "../../gamesrv/web/client/action.js";

/** Each step is the values of all the controls, and the ticks for `at` and `seen`. */
export function inputsFor(controls, steps) {
  const timeline = { match: 1, rate: 30, jitter: 0, frames: [{ tick: 0, view: {} }], sent() {} };
  const player = new ActionPlayer(timeline);
  const world = { phase: "playing", tick_rate: timeline.rate };
  const action = { controls, solids: {}, blends: {} };
  const state = { link: "online", place: "playing", worldId: 1, seat: 0, view: {}, world, action };
  player.follow(state, false);
  return steps.map(([values, tick, seen], index) => {
    timeline.predictedTick = () => tick;
    timeline.seenTick = seen;
    player.setControls(values);
    return player.takeInput(index + 1, (tick * 1000) / timeline.rate);
  });
}
