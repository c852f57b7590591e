// The player's side of an action game: the inputs to send, and the view to draw. It does no I/O.

import { controlKinds, controlText, roundedTo } from "./control_values.js";
import { HeldControls } from "./controls.js";
import { Extrapolation } from "./extrapolation.js";
import { Interpolation, thingAt } from "./interpolation.js";
import { isSpaceView, offsetIn } from "./jumps.js";
import { Lead } from "./lead.js";
import { SteeredThing } from "./steered.js";
/** @import { Place } from "./course.js" */
/** @import { Action, ControlValue, SpaceView, State, Thing } from "./state.js" */
/** @import { Timeline } from "./timeline.js" */

/** A moving aim or stick is sent once a tick, but no more often than this. */
const MOST_UPDATES_A_SECOND = 60;

/**
 * How many inputs the seat takes now.
 * @param {State} state
 * @returns {"none" | "one" | "any"}
 */
function inputsTaken({ link, place, seat, world, view, result }) {
  const isSeated = ["online", "stalled"].includes(link) && place === "playing" && seat !== null;
  if (!isSeated || !world || view === null || result) return "none";
  if (world.phase === "playing") return "any";
  // One input makes a player ready. More would be refused, or be played long after they were made.
  if (world.phase === "paused") return "one";
  if (world.phase === "starting") return world.rated ? "one" : "any";
  return "none";
}

/** @param {Map<string, ControlValue>} values */
function textOf(values) {
  return [...values].map(([name, value]) => `${name}=${controlText(value)}`).join(" ");
}

export class ActionPlayer {
  #timeline;
  #lead;
  #interpolation;
  #controls = new HeldControls();
  #steered;
  #extrapolation;
  /** @type {Action | null} */
  #action = null;
  /** @type {number | null} */
  #worldId = null;
  /** Names the stretch of play. When it changes, the server may have let go of the controls. */
  #stretch = "";
  /** @type {"none" | "one" | "any"} */
  #takes = "none";
  #isStalled = false;
  /** The last point given to `angleTo`, the aim that it gave, and how that looks in the picture. */
  #pointing = { point: { x: 0, y: 0 }, given: NaN, drawn: NaN };

  /** @param {Timeline} timeline It must follow each state before this does. */
  constructor(timeline) {
    this.#timeline = timeline;
    this.#lead = new Lead(timeline);
    this.#interpolation = new Interpolation(timeline);
    this.#steered = new SteeredThing(timeline, {});
    this.#extrapolation = new Extrapolation(timeline, null);
  }

  /**
   * @param {State} state
   * @param {boolean} isHeldUp Whether an outage keeps the server from taking inputs.
   */
  follow(state, isHeldUp) {
    const { worldId, world, seat, action, view } = state;
    const hasLeft = this.#worldId !== null && worldId !== this.#worldId;
    if (hasLeft) this.#controls = new HeldControls();
    this.#worldId = worldId;
    this.#action = action;
    this.#isStalled = state.link === "stalled";
    const isKnown = action !== null || view !== null;
    this.#controls.declare(isKnown ? controlKinds(action?.controls ?? null) : null);
    const updates = Math.min(world?.tick_rate || Infinity, MOST_UPDATES_A_SECOND);
    this.#controls.gap = 1000 / updates;

    const takes = isHeldUp ? "none" : inputsTaken(state);
    const { match, rate } = this.#timeline;
    const stretch = JSON.stringify([worldId, seat, match, rate, world?.phase, takes, action]);
    if (stretch === this.#stretch) return;
    this.#stretch = stretch;
    this.#takes = takes;
    this.#lead.reset();
    this.#steered = new SteeredThing(this.#timeline, action?.solids ?? {});
    this.#extrapolation = new Extrapolation(this.#timeline, action);
    if (world?.phase === "playing") this.#controls.sendAll();
    else this.#controls.sendHeld();
  }

  /** @param {Record<string, ControlValue>} values */
  setControls(values) {
    this.#controls.set(values);
  }

  /** The time from which `takeInput` should be called. It is Infinity if there is nothing to send. */
  get dueAt() {
    // What is sent into a stall arrives all at once, and could pass the server's limit.
    if (this.#takes === "none" || this.#isStalled) return Infinity;
    return this.#controls.dueAt;
  }

  /**
   * Gives the text of the input that is due, which must be sent now under this number.
   * @param {number} number
   * @param {number} now
   */
  takeInput(number, now) {
    if (this.#takes === "one") this.#takes = "none";
    const changes = this.#controls.take(now);
    if (!this.#timeline.rate) return textOf(changes);
    const at = this.#lead.stamp(number, now);
    this.#steered.steer(at, changes);
    const seen = roundedTo(this.#timeline.seenTick, 100);
    for (const [name, value] of changes) {
      if (value === this.#pointing.given && this.#canPredict) {
        // The stick may have turned since `angleTo`, which moves the place to aim from.
        const place = this.#steered.placeAt(Math.floor(at) + 1);
        changes.set(name, roundedTo(this.#angle(place, this.#pointing.point), 1000));
      }
    }
    const text = `${textOf(changes)} at=${at} seen=${seen}`;
    this.#timeline.sent(number, text, now, Math.floor(at) + 1);
    return text;
  }

  /**
   * @param {number} number
   * @param {number} tick
   * @param {number} now
   */
  acknowledged(number, tick, now) {
    this.#lead.acknowledged(number, tick, now);
  }

  /** Gives the view to draw, or null if there is none. @param {number} now */
  smoothView(now) {
    const newest = this.#timeline.frames.at(-1);
    if (!newest) return null;
    if (!isSpaceView(newest.view)) return newest.view;
    const delayed = this.#interpolation.viewAt(now, this.#action?.blends ?? {});
    if (!this.#isPredicting) return delayed;
    if (newest.view.followed === null || !newest.view.space.steering) {
      return this.#steered.letGo(this.#extrapolation.letGo(delayed, now));
    }
    const tick = this.#lead.tickToDraw(now);
    return this.#withOwnThing(this.#extrapolation.ahead(delayed, tick, now), tick, now);
  }

  /**
   * Gives the aim at a point, from where the player's thing will be in the tick that acts on an
   * input which leaves now. Gives null if the player follows nothing.
   * @param {number} x
   * @param {number} y
   * @param {number} now
   */
  angleTo(x, y, now) {
    if (!Number.isFinite(x) || !Number.isFinite(y)) {
      throw new TypeError("A point is two finite numbers");
    }
    const view = this.#timeline.frames.at(-1)?.view;
    if (!isSpaceView(view) || view.followed === null) return null;
    const point = { x, y };
    if (!this.#canPredict) return this.#angle(view.things[view.followed], point);
    const actingTick = Math.floor(this.#lead.nextStamp(now)) + 1;
    const angle = this.#angle(this.#steered.placeAt(actingTick), point);
    const drawn = this.#angle(this.#steered.placeAt(this.#lead.tick(now)), point);
    this.#pointing = { point, given: roundedTo(angle, 1000), drawn };
    return angle;
  }

  /**
   * @param {Place} place
   * @param {Place} point
   */
  #angle(place, point) {
    const [across, down] = offsetIn(this.#timeline.frames.at(-1)?.view.space, place, point);
    return Math.atan2(down, across);
  }

  /** Whether there is a steered thing, whose place can be predicted now. */
  get #canPredict() {
    const view = this.#timeline.frames.at(-1)?.view;
    return this.#isPredicting && isSpaceView(view) && Boolean(view.space.steering);
  }

  get #isPredicting() {
    return this.#timeline.rate > 0 && this.#takes === "any";
  }

  /**
   * Gives the delayed view with the steered thing where the player's own time has it.
   * @param {SpaceView} delayed
   * @param {number} tick
   * @param {number} now
   * @returns {SpaceView}
   */
  #withOwnThing(delayed, tick, now) {
    const newest = this.#timeline.frames.at(-1)?.view;
    const { followed, space } = newest;
    const blends = this.#action?.blends ?? {};
    const place = this.#steered.drawnAt(tick, now);
    const own = thingAt(newest.things[followed], delayed.things[followed], blends, place);
    const { aim } = this.#controls;
    if (space.steering.aim && aim !== null) {
      // The place from which `angleTo` measures moves in steps, which would make a drawn gun shake.
      own[space.steering.aim] = aim === this.#pointing.given ? this.#pointing.drawn : aim;
    }

    /** @type {Record<string, Thing>} */
    const things = { ...delayed.things, [followed]: own };
    // After a respawn as a new thing, the player must not see both.
    if (delayed.followed !== null && !newest.things[delayed.followed]) {
      delete things[delayed.followed];
    }
    return { ...delayed, things, followed, space };
  }
}
