// Shows things a moment late, so that they can glide from each frame to the next.

import { between } from "./blend.js";
import { viewToGlideFrom } from "./jumps.js";
/** @import { TimedView, Timeline } from "./timeline.js" */

/**
 * @template T
 * @param {Timeline} timeline
 * @param {(view: any) => T} pick
 * @returns {(now?: number) => T | null}
 */
export function smoother(timeline, pick) {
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
    const tick = timeline.smoothedTick(now);
    const next = frames.findIndex((frame) => frame.tick > tick);
    // Where a frame is late, things wait. A guess would have to be taken back.
    if (next === -1) return partOf(frames[frames.length - 1]);
    if (next === 0) return partOf(frames[0]);
    const from = frames[next - 1];
    const to = frames[next];
    const start = Math.max(from.tick, to.tick - timeline.longestGap);
    const share = Math.max(0, tick - start) / (to.tick - start);
    return between(startOf(frames, next), partOf(to), share);
  };
}
