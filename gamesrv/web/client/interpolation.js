// Shows the things of a space between two frames.

import { numberBetween } from "./blend.js";
import { hasJumped, isSpaceView, movingIds } from "./jumps.js";
/** @import { Blend } from "./blend.js" */
/** @import { Action, SpaceView, Thing } from "./state.js" */
/** @import { TimedView, Timeline } from "./timeline.js" */

/**
 * A thing that changes between two frames, and how each of its gliding fields does.
 * @typedef {{id: string, fields: [string, Blend][]}} Glide
 */

/**
 * Gives the view that is a share of the way from one view of a space to the next. Positions glide,
 * and so do the fields in `blends`. All else is as in `from` until the share is 1.
 * @template View
 * @param {View} from
 * @param {View} to
 * @param {number} share
 * @param {Action["blends"]} [blends] Those of the game's `action`.
 * @returns {View}
 */
export function viewBetween(from, to, share, blends = {}) {
  if (share >= 1) return to;
  if (share <= 0 || !isSpaceView(from) || !isSpaceView(to)) return from;
  const frames = [
    { tick: 0, view: from },
    { tick: 1, view: to },
  ];
  return { ...from, things: glidingThings(from, to, share, glidesTo(frames, 1, blends)) };
}

/**
 * Gives a thing of the newest frame at another place, with its blends as they glide.
 * @param {Thing} newest
 * @param {Thing | undefined} delayed
 * @param {Action["blends"]} blends
 * @param {{x: number, y: number}} place
 * @returns {Thing}
 */
export function thingAt(newest, delayed, blends, { x, y }) {
  /** @type {Thing} */
  const thing = { ...newest, x, y };
  for (const field of Object.keys(blends[thing._kind] ?? {})) {
    // In a space that has been replaced, the id may have been that of another kind.
    if (delayed && field in delayed) thing[field] = delayed[field];
  }
  return thing;
}

/**
 * Lists what glides on the way to the frame at `index`.
 * @param {TimedView[]} frames
 * @param {number} index
 * @param {Action["blends"]} blends
 * @returns {Glide[]}
 */
function glidesTo(frames, index, blends) {
  const { things, space } = frames[index].view;
  /** @type {[string, Blend][]} */
  const position = [
    ["x", space.wraps ? space.width : "number"],
    ["y", space.wraps ? space.height : "number"],
  ];
  return movingIds(frames, index)
    .filter((id) => !hasJumped(frames, index, id, space.wraps))
    .map((id) => ({
      id,
      fields: [...position, ...Object.entries(blends[things[id]._kind] ?? {})],
    }));
}

/**
 * @param {SpaceView} from
 * @param {SpaceView} to
 * @param {number} share
 * @param {Glide[]} glides
 */
function glidingThings(from, to, share, glides) {
  if (!glides.length) return from.things;
  const things = { ...from.things };
  for (const { id, fields } of glides) {
    const thing = { ...things[id] };
    for (const [field, blend] of fields) {
      const start = thing[field];
      const end = to.things[id][field];
      if (typeof start !== "number" || typeof end !== "number") continue;
      thing[field] = numberBetween(start, end, share, blend);
    }
    things[id] = thing;
  }
  return things;
}

/** Gives the views of a space on the delayed timeline. */
export class Interpolation {
  #timeline;
  /** By the frame that they lead to. @type {WeakMap<TimedView, {from: TimedView, glides: Glide[]}>} */
  #glides = new WeakMap();
  /** The frame whose things were last given out. @type {TimedView | null} */
  #shown = null;

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
  }

  /**
   * @param {number} now
   * @param {Action["blends"]} blends
   * @returns {SpaceView}
   */
  viewAt(now, blends) {
    const { frames } = this.#timeline;
    const { index, share } = this.#timeline.show(now);
    const baseIndex = share < 1 ? index - 1 : index;
    const base = frames[baseIndex];
    let { things } = base.view;
    if (share < 1) {
      things = glidingThings(base.view, frames[index].view, share, this.#glidesTo(index, blends));
    }
    const missed = this.#missedBefore(baseIndex);
    this.#shown = base;
    return { ...base.view, things: missed ? { ...missed, ...things } : things };
  }

  /**
   * @param {number} index
   * @param {Action["blends"]} blends
   */
  #glidesTo(index, blends) {
    const { frames } = this.#timeline;
    const from = frames[index - 1];
    const known = this.#glides.get(frames[index]);
    if (known?.from === from) return known.glides;
    const glides = glidesTo(frames, index, blends);
    this.#glides.set(frames[index], { from, glides });
    return glides;
  }

  /**
   * Gives the things that came after the last picture, in frames that no picture has shown, or null
   * if there are no such frames. A flash that lasts for one tick would otherwise go unseen.
   * @param {number} index
   */
  #missedBefore(index) {
    const { frames, longestGap } = this.#timeline;
    const shown = this.#shown;
    // After a long absence, as in a hidden tab, what was missed is stale.
    if (!shown || frames[index].tick - shown.tick > longestGap) return null;
    const skipped = frames.slice(0, index).filter(({ tick }) => tick > shown.tick);
    if (!skipped.length) return null;
    /** @type {Record<string, Thing>} */
    const missed = {};
    for (const { view } of skipped) {
      for (const id of Object.keys(view.things)) {
        if (!shown.view.things[id]) missed[id] = view.things[id];
      }
    }
    return missed;
  }
}
