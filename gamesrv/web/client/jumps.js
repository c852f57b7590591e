// Finds the things of a space that have jumped or wrapped around, and so must not glide.

/** @import { SpaceView } from "./state.js" */
/** @import { TimedView } from "./timeline.js" */

/** A thing has jumped if it is suddenly this many times as fast as it was. */
const JUMP_FACTOR = 8;

/**
 * @param {any} view
 * @returns {view is SpaceView}
 */
function isSpaceView(view) {
  return Boolean(view?.things) && view.followed !== undefined;
}

/**
 * How far a thing went in a tick, on its way to the frame at `index`. It is 0 if that is unknown.
 * @param {TimedView[]} frames
 * @param {number} index
 * @param {string} id
 */
function speedBefore(frames, index, id) {
  const from = frames[index - 1]?.view?.things?.[id];
  const to = frames[index]?.view?.things?.[id];
  if (!from || !to) return 0;
  return Math.hypot(to.x - from.x, to.y - from.y) / (frames[index].tick - frames[index - 1].tick);
}

/**
 * Whether a thing has jumped on its way to the frame at `index`.
 * @param {TimedView[]} frames
 * @param {number} index
 * @param {string} id
 */
function hasJumped(frames, index, id) {
  const earlier = speedBefore(frames, index - 1, id);
  // A first step cannot be told from a jump, and is far more common.
  return earlier > 0 && speedBefore(frames, index, id) > JUMP_FACTOR * earlier;
}

/**
 * Gives the view from which things glide to the frame at `index`. That is the view before it, except
 * that things which jump have arrived already.
 * @param {TimedView[]} frames
 * @param {number} index
 */
export function viewToGlideFrom(frames, index) {
  const from = frames[index - 1].view;
  const to = frames[index].view;
  if (!isSpaceView(from) || !isSpaceView(to) || from.things === to.things) return from;
  const jumped = Object.keys(to.things).filter(
    (id) => to.things[id] !== from.things[id] && hasJumped(frames, index, id),
  );
  if (!jumped.length) return from;
  const things = { ...from.things };
  for (const id of jumped) things[id] = to.things[id];
  return { ...from, things };
}

/**
 * Whether the followed thing has jumped since an earlier frame, or another one is followed.
 * @param {TimedView[]} frames
 * @param {TimedView} earlier
 */
export function hasFollowedJumped(frames, earlier) {
  const { view } = frames[frames.length - 1];
  if (!isSpaceView(view)) return false;
  const id = view.followed;
  if (id !== earlier.view?.followed) return true;
  if (id === null) return false;
  return frames.some(({ tick }, index) => tick > earlier.tick && hasJumped(frames, index, id));
}
