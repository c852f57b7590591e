// Carries one thing on from the newest frame, by its last step (dead reckoning).

import { hasJumped, offsetIn } from "./jumps.js";
/** @import { Barriers } from "./barriers.js" */
/** @import { Place } from "./course.js" */
/** @import { Vector } from "./steering.js" */
/** @import { Timeline } from "./timeline.js" */

/** A thing is carried on from its frame for no longer than this. */
const FLIGHT_SECONDS = 0.4;

/** The straight way that a thing of the newest frame is taken to go. */
export class Flight {
  #barriers;
  #firstTick;
  #lastTick;
  /** @type {Place} */
  #start;
  #step;

  /**
   * @param {Timeline} timeline
   * @param {string} id
   * @param {Barriers} barriers
   */
  constructor({ frames, rate }, id, barriers) {
    const index = frames.length - 1;
    this.frame = frames[index];
    const { things, space } = this.frame.view;
    this.#barriers = barriers;
    this.#lastTick = this.frame.tick + FLIGHT_SECONDS * rate;
    const wasThere = Boolean(frames[index - 1]?.view.things[id]);
    const hasStepped = wasThere && !hasJumped(frames, index, id, space.wraps);
    // The way begins a step back, so that a thing which has just entered a wall is held by it.
    const first = hasStepped ? frames[index - 1] : this.frame;
    this.#firstTick = first.tick;
    this.#start = first.view.things[id];
    const [across, down] = offsetIn(space, this.#start, things[id]);
    const ticks = Math.max(1, this.frame.tick - first.tick);
    this.#step = [across / ticks, down / ticks];
  }

  /** Gives the thing's place at a tick, which may have a fraction. @param {number} tick */
  placeAt(tick) {
    const ticks = Math.min(tick, this.#lastTick) - this.#firstTick;
    return this.#barriers.reached(this.#start, [this.#step[0] * ticks, this.#step[1] * ticks]);
  }

  /**
   * Gives a place of this flight with an error added, as far as that passes no barrier.
   * @param {Place} place
   * @param {Vector} error
   */
  shifted(place, error) {
    const [across, down] = offsetIn(this.frame.view.space, this.#start, place);
    return this.#barriers.reached(this.#start, [across + error[0], down + error[1]]);
  }
}
