// Predicts the thing that the player steers, and eases it to the server's corrections.

import { COURSE_SECONDS, Course } from "./course.js";
import { offsetIn } from "./jumps.js";
import { SentControls } from "./sent_controls.js";
/** @import { Place } from "./course.js" */
/** @import { Action, ControlValue, SpaceView } from "./state.js" */
/** @import { Vector } from "./steering.js" */
/** @import { Timeline } from "./timeline.js" */

/** A correction shrinks to about a third in this time. */
const EASING_SECONDS = 0.1;
/** A correction is a teleport if the thing would need this long for it, and it is so many radii. */
const TELEPORT_SECONDS = 0.5;
const TELEPORT_RADII = 4;
/** A picture that is older is not worth easing from. */
const STALE_SECONDS = 0.25;
/** A clock that is further from where it was heading has been set anew. */
const CLOCK_SET_SECONDS = 0.2;

/**
 * @typedef {object} Drawn
 * @property {Course} course
 * @property {number} tick
 * @property {number} now
 * @property {Vector} error How far the thing was drawn from where it was predicted.
 * @property {Place} place
 */

export class SteeredThing {
  #timeline;
  #solids;
  #sent = new SentControls();
  /** @type {Course | null} */
  #course = null;
  /** @type {Drawn | null} */
  #drawn = null;

  /**
   * @param {Timeline} timeline
   * @param {Action["solids"]} solids
   */
  constructor(timeline, solids) {
    this.#timeline = timeline;
    this.#solids = solids;
  }

  /**
   * Notes the values that have been sent with this `at`.
   * @param {number} at
   * @param {Map<string, ControlValue>} changes
   */
  steer(at, changes) {
    const { frames, rate } = this.#timeline;
    this.#sent.note(at, changes, frames[frames.length - 1].tick - COURSE_SECONDS * rate);
  }

  /** Gives the predicted place. The newest view must have a steered thing. @param {number} tick */
  placeAt(tick) {
    return this.#newestCourse().placeAt(tick, this.#sent);
  }

  /**
   * Gives the place at which to draw the thing: the predicted one, and what is left of corrections.
   * @param {number} tick
   * @param {number} now
   */
  drawnAt(tick, now) {
    const course = this.#newestCourse();
    const predicted = course.placeAt(tick, this.#sent);
    const error = this.#errorAt(course, predicted, tick, now);
    // The error is a move like any other, so that it cannot take the thing into a wall.
    const place = course.shifted(predicted, error[0], error[1]);
    this.#drawn = { course, tick, now, error, place };
    return place;
  }

  /**
   * Gives a delayed view for when steering has ended. Until that view shows the end too, the thing
   * stays where it was last drawn, rather than going back in time.
   * @param {SpaceView} delayed
   * @returns {SpaceView}
   */
  letGo(delayed) {
    const { things, followed, space } = delayed;
    const drawn = this.#drawn;
    if (drawn && followed !== null && space.steering) {
      return {
        ...delayed,
        things: { ...things, [followed]: { ...things[followed], ...drawn.place } },
      };
    }
    this.#drawn = null;
    return delayed;
  }

  #newestCourse() {
    const { frames, rate } = this.#timeline;
    const frame = frames[frames.length - 1];
    if (this.#course?.frame !== frame) this.#course = new Course(frame, rate, this.#solids);
    return this.#course;
  }

  /**
   * Gives how far from the predicted place to draw the thing, so that no news makes it jump.
   * @param {Course} course
   * @param {Place} predicted
   * @param {number} tick
   * @param {number} now
   * @returns {Vector}
   */
  #errorAt(course, predicted, tick, now) {
    const before = this.#drawn;
    const { followed, space } = course.frame.view;
    if (!before || before.course.frame.view.followed !== followed) return [0, 0];
    const seconds = Math.max(0, now - before.now) / 1000;
    if (seconds > STALE_SECONDS) return [0, 0];

    const { rate } = this.#timeline;
    const runOn = before.tick + rate * seconds;
    const formerTick = Math.abs(tick - runOn) > CLOCK_SET_SECONDS * rate ? runOn : tick;
    const former = before.course.placeAt(formerTick, this.#sent);
    const [across, down] = offsetIn(space, predicted, former);
    const { radius } = course.steering;
    const teleport = Math.max(TELEPORT_SECONDS * course.topSpeed, TELEPORT_RADII * radius);
    if (Math.hypot(across, down) > teleport) return [0, 0];

    const kept = Math.exp(-seconds / EASING_SECONDS);
    const errorX = (before.error[0] + across) * kept;
    const errorY = (before.error[1] + down) * kept;
    return Math.hypot(errorX, errorY) < radius / 1000 ? [0, 0] : [errorX, errorY];
  }
}
