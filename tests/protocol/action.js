// Runs the cases of action.json and steering.json through the JavaScript client.

import { ActionPlayer } from "../../gamesrv/web/client/action.js";
import { viewBetween } from "../../gamesrv/web/client/interpolation.js";
import { limited, moved, stickTravel } from "../../gamesrv/web/client/steering.js";
import { Timeline } from "../../gamesrv/web/client/timeline.js";

export { limited, stickTravel, viewBetween };

export function movedAmong(x, y, across, down, radius, outlines, [width, height, wraps]) {
  const obstacles = outlines.map(([x, y, halfWidth, halfHeight, radius]) => {
    return { x, y, halfWidth, halfHeight, radius };
  });
  return moved(x, y, across, down, radius, obstacles, { width, height, wraps });
}

/** Gives what each step of a case gives, or null for one that gives nothing. */
export function played(start, steps) {
  const timeline = new Timeline();
  const player = new ActionPlayer(timeline);
  let situation = start;
  let view = null;
  let inputs = 0;

  function change(changes, now) {
    situation = { ...situation, ...changes };
    const { things, followed, space, phase, rated, tick_rate, world, held_up } = situation;
    if ("things" in changes) view = things && { data: {}, things, followed, space };
    const state = { ...situation, view, worldId: world, world: { phase, rated, tick_rate } };
    timeline.follow(state, now);
    player.follow(state, held_up);
  }

  function send(now) {
    const texts = [];
    while (player.dueAt <= now) texts.push(player.takeInput(++inputs, now));
    return texts;
  }

  const deeds = {
    change,
    round_trip: (milliseconds) => timeline.measured(milliseconds),
    ack: ([number, tick], now) => player.acknowledged(number, tick, now),
    set: (values, now) => {
      player.setControls(values);
      return send(now);
    },
    send: (_, now) => send(now),
    draw: (_, now) => player.smoothView(now)?.things,
    angle_to: ([x, y], now) => player.angleTo(x, y, now),
    set_wrongly: (values) => {
      try {
        player.setControls(values);
      } catch (error) {
        return error.message;
      }
    },
  };
  return steps.map(([now, deed, given]) => deeds[deed](given, now) ?? null);
}
