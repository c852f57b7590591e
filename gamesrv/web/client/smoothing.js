// Shows things a moment late, so that they can glide from each frame to the next.

import { TURN, between } from "./blend.js";
import { viewToGlideFrom } from "./jumps.js";
/** @import { Blend } from "./blend.js" */
/** @import { TimedView, Timeline } from "./timeline.js" */

/**
 * Gives the function that says how each number blends: by the innermost key that has a blend.
 * @param {Record<string, Blend>} blends
 * @returns {(keys: string[], from: number, to: number) => Blend}
 */
function blendsByKey(blends) {
  const named = new Map(Object.entries(blends));
  for (const [key, blend] of named) {
    const isSize = typeof blend === "number" && blend > 0 && blend < Infinity;
    if (!isSize && !["number", "angle", "step"].includes(String(blend))) {
      throw new TypeError(`The blend of "${key}" must be "number", "angle", "step" or a size`);
    }
  }
  return (keys, from, to) => {
    for (const key of [...keys].reverse()) {
      const blend = named.get(key);
      if (blend) return blend;
      if (key === "seat") return "step";
      // An angle beyond a whole turn is in degrees, or is one that never wraps.
      if (key === "angle" && Math.abs(from) <= TURN && Math.abs(to) <= TURN) return "angle";
    }
    return "number";
  };
}

/**
 * @template T
 * @param {Timeline} timeline
 * @param {(view: any) => T} pick
 * @param {Record<string, Blend>} [blends] By the key that a number is under.
 * @returns {(now?: number) => T | null}
 */
export function smoother(timeline, pick, blends = {}) {
  const blendOf = blendsByKey(blends);
  /** @type {WeakMap<object, T>} */
  const picked = new WeakMap();
  const partOf = (/** @type {{view: any}} */ frame) => {
    if (!picked.has(frame)) picked.set(frame, pick(frame.view));
    return /** @type {T} */ (picked.get(frame));
  };
  /** By the frame that it leads to. @type {WeakMap<TimedView, T>} */
  const starts = new WeakMap();

  /**
   * The part from which numbers glide to the frame at `index`.
   * @param {TimedView[]} frames
   * @param {number} index
   */
  function startOf(frames, index) {
    const before = frames[index - 1];
    const frame = frames[index];
    if (!starts.has(frame)) {
      const view = viewToGlideFrom(frames, index);
      starts.set(frame, view === before.view ? partOf(before) : pick(view));
    }
    return /** @type {T} */ (starts.get(frame));
  }

  return (now = performance.now()) => {
    const { frames } = timeline;
    if (!frames.length) return null;
    const { index, share } = timeline.show(now);
    if (share >= 1) return partOf(frames[index]);
    return between(startOf(frames, index), partOf(frames[index]), share, blendOf);
  };
}
