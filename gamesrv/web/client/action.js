// The player's side of an action game: the inputs to send, and the view to draw. It does no I/O.

import { controlKinds, controlText, roundedTo } from "./control_values.js";
import { HeldControls } from "./controls.js";
import { Interpolation } from "./interpolation.js";
import { isSpaceView, offsetIn } from "./jumps.js";
import { Lead } from "./lead.js";
import { SteeredThing } from "./steered.js";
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

export class ActionPlayer {
  #timeline;
  #lead;
  #interpolation;
  #controls = new HeldControls();
  #steered;
  /** @type {Action | null} */
  #action = null;
  /** @type {number | null} */
  #worldId = null;
  /** Names the stretch of play. When it changes, the server may have let go of the controls. */
  #stretch = "";
  /** @type {"none" | "one" | "any"} */
  #takes = "none";
  #isStalled = false;
  /** The last aim that `angleTo` gave, and the one that looks the same in the picture. */
  #pointing = { given: NaN, drawn: NaN };

  /** @param {Timeline} timeline It must follow each state before this does. */
  constructor(timeline) {
    this.#timeline = timeline;
    this.#lead = new Lead(timeline);
    this.#interpolation = new Interpolation(timeline);
    this.#steered = new SteeredThing(timeline, {});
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
    const stretch = [worldId, seat, match, rate, world?.phase, takes].join();
    if (stretch === this.#stretch) return;
    this.#stretch = stretch;
    this.#takes = takes;
    this.#lead.reset();
    this.#steered = new SteeredThing(this.#timeline, action?.solids ?? {});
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
    const words = [...changes].map(([name, value]) => `${name}=${controlText(value)}`);
    if (!this.#timeline.rate) return words.join(" ");
    const at = this.#lead.stamp(number, now);
    const stick = [...changes.values()].find((value) => typeof value === "object");
    if (stick) this.#steered.steer(at, stick);
    const seen = roundedTo(this.#timeline.seenTick, 100);
    const text = [...words, `at=${at}`, `seen=${seen}`].join(" ");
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
    return this.#isPredicting ? this.#withOwnThing(delayed, newest.view, now) : delayed;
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
    const angleFrom = (/** @type {{x: number, y: number}} */ place) => {
      const [across, down] = offsetIn(view.space, place, { x, y });
      return Math.atan2(down, across);
    };
    if (!this.#isPredicting || !view.space.steering) return angleFrom(view.things[view.followed]);
    const actingTick = Math.floor(this.#lead.nextStamp(now)) + 1;
    const angle = angleFrom(this.#steered.placeAt(actingTick));
    const drawn = angleFrom(this.#steered.placeAt(this.#lead.tick(now)));
    this.#pointing = { given: roundedTo(angle, 1000), drawn };
    return angle;
  }

  get #isPredicting() {
    return this.#timeline.rate > 0 && this.#takes === "any";
  }

  /**
   * Gives the delayed view with the steered thing where the player's own time has it.
   * @param {SpaceView} delayed
   * @param {SpaceView} newest
   * @param {number} now
   * @returns {SpaceView}
   */
  #withOwnThing(delayed, newest, now) {
    const { followed, space } = newest;
    const blends = this.#action?.blends ?? {};
    if (followed === null || !space.steering) return this.#steered.letGo(delayed);

    /** @type {Thing} */
    const own = { ...newest.things[followed] };
    const gliding = delayed.things[followed] ?? own;
    for (const field of Object.keys(blends[own._kind] ?? {})) own[field] = gliding[field];
    const place = this.#steered.drawnAt(this.#lead.tick(now), now);
    own.x = place.x;
    own.y = place.y;
    const { aim } = this.#controls;
    if (space.steering.aim && aim !== null) {
      // The place from which `angleTo` measures moves in steps, which would make a drawn gun shake.
      own[space.steering.aim] = aim === this.#pointing.given ? this.#pointing.drawn : aim;
    }

    const things = { ...delayed.things, [followed]: own };
    // After a respawn as a new thing, the player must not see both.
    if (delayed.followed !== null && !newest.things[delayed.followed]) {
      delete things[delayed.followed];
    }
    return { ...delayed, things, followed, space };
  }
}
