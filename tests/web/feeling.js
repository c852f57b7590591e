// A timeline in made-up time, of a game at 10 ticks a second whose view is a position.

import { predictor } from "../../gamesrv/web/client/prediction.js";
import { smoother } from "../../gamesrv/web/client/smoothing.js";
import { Timeline } from "../../gamesrv/web/client/timeline.js";

const jumped = (x, steps) => steps.flatMap(({ inputs }) => inputs).reduce((a, b) => a + +b, x);

/** Each line has a time, a deed and its arguments. Gives what those that read have read. */
export function felt(...lines) {
  const timeline = new Timeline();
  let state = { link: "online", world: { phase: "playing", tick_rate: 10 }, view: 0, tick: 0 };
  timeline.follow(state, 0);
  timeline.measured(200);
  const deeds = {
    state: (now, changes) => timeline.follow((state = { ...state, ...changes }), now),
    frame: (now, tick, view) => deeds.state(now, { tick, view }),
    play: (now, number, text, earliest) => timeline.sent(number, text, now, earliest),
    ack: (now, number, tick) => timeline.acknowledged(number, tick, now),
    refused: () => timeline.refused(),
    serverTick: (now) => timeline.serverTick(now),
    smoothed: smoother(timeline, (x) => x),
    blended: smoother(timeline, (x) => x, { cell: 20, heading: "angle", lives: "step" }),
    exact: predictor(timeline, jumped, false),
    gliding: predictor(timeline, jumped, true),
    things: smoother(timeline, (view) => view.things),
    followed: predictor(timeline, (view) => view.things[view.followed].x, true),
    steps: predictor(timeline, (_, steps) => steps.map(Object.values), false),
  };
  const read = lines.map(([now, deed, ...rest]) => deeds[deed](now, ...rest));
  return read.filter((value) => value !== undefined);
}
