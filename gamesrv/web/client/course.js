// Runs the rule of movement forward from one frame, for the thing that the player steers.

import { offsetIn } from "./jumps.js";
import { heldTravel, moved, stickTravel } from "./steering.js";
/** @import { SentControls } from "./sent_controls.js" */
/** @import { Action, Steering, Thing } from "./state.js" */
/** @import { Obstacle, Vector } from "./steering.js" */
/** @import { TimedView } from "./timeline.js" */

/** @typedef {{x: number, y: number}} Place */

/** Without frames, the steered thing stops this far on. */
export const COURSE_SECONDS = 1;

export class Course {
  /** @type {Steering} */
  steering;
  #rate;
  /** Those that the thing could reach. They are found once for each frame. @type {Obstacle[]} */
  #obstacles = [];

  /**
   * @param {TimedView} frame Its view must have a steered thing.
   * @param {number} rate
   * @param {Action["solids"]} solids
   */
  constructor(frame, rate, solids) {
    const { things, followed, space } = frame.view;
    this.frame = frame;
    this.steering = space.steering;
    this.#rate = rate;
    this.topSpeed = Math.max(this.steering.speed, this.steering.sprint?.speed ?? 0);
    const reach = this.topSpeed * COURSE_SECONDS + 4 * this.steering.radius;
    // Keys that are whole numbers come in rising order, which is the order that the rule needs.
    for (const [id, thing] of Object.entries(things)) {
      if (id === followed || !Object.hasOwn(solids, thing._kind)) continue;
      const obstacle = outlineOf(thing, solids[thing._kind]);
      const [across, down] = offsetIn(space, things[followed], obstacle);
      const isBeside = Math.abs(across) <= reach + obstacle.halfWidth + obstacle.radius;
      const isLevel = Math.abs(down) <= reach + obstacle.halfHeight + obstacle.radius;
      if (isBeside && isLevel) this.#obstacles.push(obstacle);
    }
  }

  /**
   * Gives the thing's place at a tick, which may have a fraction.
   * @param {number} tick
   * @param {SentControls} sent
   * @returns {Place}
   */
  placeAt(tick, sent) {
    const { things, followed } = this.frame.view;
    const end = Math.min(tick, this.frame.tick + COURSE_SECONDS * this.#rate);
    let place = { x: things[followed].x, y: things[followed].y };
    // A turn that came late counts from the frame on, and the frame shows what came of it before.
    for (let start = this.frame.tick; start < end; start++) {
      place = this.shifted(place, ...this.#way(sent, start, Math.min(start + 1, end)));
    }
    return place;
  }

  /**
   * Gives the place that the thing reaches from this one, if it tries to move so far.
   * @param {Place} place
   * @param {number} across
   * @param {number} down
   * @returns {Place}
   */
  shifted(place, across, down) {
    const { radius } = this.steering;
    const { space } = this.frame.view;
    const [x, y] = moved(place.x, place.y, across, down, radius, this.#obstacles, space);
    return { x, y };
  }

  /**
   * Gives the way that the thing tries to go between two moments of one tick.
   * @param {SentControls} sent
   * @param {number} start
   * @param {number} end
   * @returns {Vector}
   */
  #way(sent, start, end) {
    const { speed, sprint } = this.steering;
    let [across, down] = stickTravel([0, 0], sent.turns, start, end);
    across *= speed;
    down *= speed;
    if (sprint) {
      const presses = sent.presses.get(sprint.button) ?? [];
      const [heldAcross, heldDown] = heldTravel([0, 0], sent.turns, presses, start, end);
      const gain = sprint.speed - speed;
      across += heldAcross * gain;
      down += heldDown * gain;
    }
    return [across / this.#rate, down / this.#rate];
  }
}

/**
 * Gives the outline of a solid thing, by the sizes of its kind.
 * @param {Thing} thing
 * @param {Record<string, number | string>} sizes Each is a number, or names a field as "{field}".
 * @returns {Obstacle}
 */
export function outlineOf(thing, { width = 0, height = 0, radius = 0 }) {
  const sizeOf = (/** @type {number | string} */ size) =>
    typeof size === "string" ? thing[size.slice(1, -1)] : size;
  return {
    x: thing.x,
    y: thing.y,
    halfWidth: sizeOf(width) / 2,
    halfHeight: sizeOf(height) / 2,
    radius: sizeOf(radius),
  };
}
