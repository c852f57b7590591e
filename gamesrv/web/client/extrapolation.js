// Draws the things of `extrapolated` kinds at the player's own time, and eases their corrections.

import { Barriers } from "./barriers.js";
import { Flight } from "./flight.js";
import { thingAt } from "./interpolation.js";
import { hasJumped, offsetIn } from "./jumps.js";
/** @import { Place } from "./course.js" */
/** @import { Action, SpaceView } from "./state.js" */
/** @import { Vector } from "./steering.js" */
/** @import { TimedView, Timeline } from "./timeline.js" */

/** A correction shrinks to about a third in this time. */
const FLIGHT_EASING_SECONDS = 0.06;
/** So does the lead of a thing that returns to the delayed time. Any faster, it would go backwards. */
const RETURN_SECONDS = 0.5;
/** An error that is smaller than this is over. */
const LEAST_ERROR = 0.001;
/** @type {Vector} */
const NO_ERROR = [0, 0];

/**
 * Where a thing was last drawn.
 * @typedef {object} DrawnAhead
 * @property {Place} place
 * @property {Vector} error How far that was from its flight, or without one, from its delayed place.
 * @property {Flight | null} flight
 */

/** The extrapolated things in one stretch of play. */
export class Extrapolation {
  #timeline;
  #kinds;
  #solids;
  #blends;
  /** The things of the last picture that were not at their delayed places. @type {Map<string, DrawnAhead>} */
  #drawn = new Map();
  #drawnAt = 0;
  /** The ids that the last picture left out, since the newest frame no longer had them. @type {string[]} */
  #gone = [];
  /** Those of the newest frame, when they were last needed. @type {{frame: TimedView, barriers: Barriers} | null} */
  #known = null;

  /**
   * @param {Timeline} timeline
   * @param {Action | null} action
   */
  constructor(timeline, action) {
    this.#timeline = timeline;
    this.#kinds = action?.extrapolated ?? [];
    this.#solids = action?.solids ?? {};
    this.#blends = action?.blends ?? {};
  }

  /**
   * Gives the delayed view with these things as the player's own tick has them.
   * @param {SpaceView} delayed
   * @param {number} tick
   * @param {number} now
   */
  ahead(delayed, tick, now) {
    if (!this.#kinds.length) return delayed;
    const newest = this.#newest.view.things;
    const kept = this.#kept(now, FLIGHT_EASING_SECONDS);
    const drawn = new Map();
    for (const id of this.#idsIn(newest)) drawn.set(id, this.#flown(id, delayed, tick, kept));
    this.#drawn = drawn;
    this.#gone = this.#idsIn(delayed.things).filter((id) => !newest[id]);
    return this.#shownIn(delayed);
  }

  /**
   * Gives the delayed view for a player who steers nothing, with what is left of any lead.
   * @param {SpaceView} delayed
   * @param {number} now
   */
  letGo(delayed, now) {
    if (!this.#drawn.size && !this.#gone.length) return delayed;
    const newest = this.#newest.view.things;
    const kept = this.#kept(now, RETURN_SECONDS);
    const known = [...this.#gone, ...this.#drawn.keys()];
    this.#gone = known.filter((id) => delayed.things[id] && !newest[id]);
    for (const [id, before] of this.#drawn) {
      const drawn = newest[id] && this.#returned(before, delayed.things[id], kept);
      if (drawn) this.#drawn.set(id, drawn);
      else this.#drawn.delete(id);
    }
    return this.#shownIn(delayed);
  }

  get #newest() {
    const { frames } = this.#timeline;
    return frames[frames.length - 1];
  }

  /** @param {SpaceView["things"]} things */
  #idsIn(things) {
    return Object.keys(things).filter((id) => this.#kinds.includes(things[id]._kind));
  }

  /**
   * Begins a picture, and gives the share of each error that is left since the last one.
   * @param {number} now
   * @param {number} easingSeconds
   */
  #kept(now, easingSeconds) {
    const seconds = Math.max(0, now - this.#drawnAt) / 1000;
    this.#drawnAt = now;
    return Math.exp(-seconds / easingSeconds);
  }

  /**
   * Says where to draw a thing: on its flight, but so that no news makes it jump.
   * @param {string} id
   * @param {SpaceView} delayed
   * @param {number} tick
   * @param {number} kept
   * @returns {DrawnAhead}
   */
  #flown(id, delayed, tick, kept) {
    const { space } = this.#newest.view;
    const before = this.#drawn.get(id);
    let flight = before?.flight;
    if (flight?.frame !== this.#newest) flight = new Flight(this.#timeline, id, this.#barriers());
    const place = flight.placeAt(tick);
    let error;
    if (!before) {
      error = offsetIn(space, place, this.#firstPlace(id, delayed));
    } else if (!before.flight) {
      error = offsetIn(space, place, before.place);
    } else if (before.flight === flight) {
      error = shrunk(before.error, kept);
    } else if (this.#hasJumpedSince(before.flight.frame, id)) {
      error = NO_ERROR;
    } else {
      const [across, down] = offsetIn(space, place, before.flight.placeAt(tick));
      error = shrunk([before.error[0] + across, before.error[1] + down], kept);
    }
    return { place: error === NO_ERROR ? place : flight.shifted(place, error), error, flight };
  }

  /**
   * Says where to draw a thing on its way back to the delayed time, or gives null if it is there.
   * @param {DrawnAhead} before
   * @param {Place | undefined} place Its delayed one, if it has one yet.
   * @param {number} kept
   * @returns {DrawnAhead | null}
   */
  #returned(before, place, kept) {
    if (!place) return before;
    const { space } = this.#newest.view;
    const error = before.flight ? offsetIn(space, place, before.place) : shrunk(before.error, kept);
    if (error === NO_ERROR) return null;
    return { place: this.#barriers().reached(place, error), error, flight: null };
  }

  /**
   * The place from which a thing sets out: its delayed one, or else where it first was.
   * @param {string} id
   * @param {SpaceView} delayed
   * @returns {Place}
   */
  #firstPlace(id, delayed) {
    const views = [delayed, ...this.#timeline.frames.map(({ view }) => view)];
    return views.find(({ things }) => things[id]).things[id];
  }

  /**
   * @param {TimedView} earlier
   * @param {string} id
   */
  #hasJumpedSince(earlier, id) {
    const { frames } = this.#timeline;
    const { wraps } = this.#newest.view.space;
    return frames.some(
      ({ tick }, index) => tick > earlier.tick && hasJumped(frames, index, id, wraps),
    );
  }

  #barriers() {
    const frame = this.#newest;
    if (this.#known?.frame !== frame) {
      this.#known = { frame, barriers: new Barriers(frame.view, this.#solids, this.#kinds) };
    }
    return this.#known.barriers;
  }

  /**
   * @param {SpaceView} delayed
   * @returns {SpaceView}
   */
  #shownIn(delayed) {
    const things = { ...delayed.things };
    for (const id of this.#gone) {
      // A view always has the thing that it follows.
      if (id !== delayed.followed) delete things[id];
    }
    for (const [id, { place }] of this.#drawn) {
      things[id] = thingAt(this.#newest.view.things[id], things[id], this.#blends, place);
    }
    return { ...delayed, things };
  }
}

/**
 * @param {Vector} error
 * @param {number} kept
 * @returns {Vector}
 */
function shrunk(error, kept) {
  const across = error[0] * kept;
  const down = error[1] * kept;
  return Math.hypot(across, down) < LEAST_ERROR ? NO_ERROR : [across, down];
}
