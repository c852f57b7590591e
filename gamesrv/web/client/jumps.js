// Finds the things of a space that have jumped, and so must not glide.

import { shortWay } from "./blend.js";
/** @import { SpaceFacts, SpaceView } from "./state.js" */
/** @import { TimedView } from "./timeline.js" */

/** A thing has jumped if it is suddenly this many times as fast as it was, and has gone far. */
const JUMP_FACTOR = 8;
/** A step is far if it is this share of the space's shorter side. */
const FAR_SHARE = 1 / 40;
/** A step is also far if the player would need this long for it. */
const FAR_SECONDS = 0.25;
/** A step to the next cell of a small grid is never far. */
const LEAST_FAR = 2;
/** A thing whose earlier speed is unknown has jumped if it crosses this share of the shorter side. */
const FIRST_JUMP_SHARE = 1 / 4;

/**
 * @param {any} view
 * @returns {view is SpaceView}
 */
export function isSpaceView(view) {
  return Boolean(view?.things && view.space) && view.followed !== undefined;
}

/**
 * Gives both parts of the way from one place to another, which is the short one if the space wraps.
 * @param {Pick<SpaceFacts, "width" | "height" | "wraps">} space
 * @param {{x: number, y: number}} from
 * @param {{x: number, y: number}} to
 * @returns {readonly [number, number]}
 */
export function offsetIn({ width, height, wraps }, from, to) {
  const across = to.x - from.x;
  const down = to.y - from.y;
  return wraps ? [shortWay(across, width), shortWay(down, height)] : [across, down];
}

/**
 * Gives the ids of the things that are in the frame at `index` and the one before, and may differ.
 * @param {TimedView[]} frames
 * @param {number} index
 */
export function movingIds(frames, index) {
  const from = frames[index - 1].view.things;
  const to = frames[index].view.things;
  if (from === to) return [];
  return Object.keys(to).filter((id) => from[id] && from[id] !== to[id]);
}

/**
 * How far a thing went in a tick, on its way to the frame at `index`. It is null if that is unknown.
 * @param {TimedView[]} frames
 * @param {number} index
 * @param {string} id
 * @param {boolean} wraps
 */
function speedBefore(frames, index, id, wraps) {
  const from = frames[index - 1]?.view?.things?.[id];
  const to = frames[index]?.view?.things?.[id];
  if (!from || !to) return null;
  const { width, height } = frames[index].view.space;
  const [across, down] = offsetIn({ width, height, wraps }, from, to);
  return Math.hypot(across, down) / (frames[index].tick - frames[index - 1].tick);
}

/**
 * Whether a thing has jumped on its way to the frame at `index`.
 * @param {TimedView[]} frames
 * @param {number} index
 * @param {string} id
 * @param {boolean} wraps Whether crossing an edge is a step like any other.
 */
export function hasJumped(frames, index, id, wraps) {
  const speed = speedBefore(frames, index, id, wraps);
  if (speed === null || speed <= LEAST_FAR) return false;
  const { width, height, steering } = frames[index].view.space;
  const side = Math.min(width, height);
  const earlier = speedBefore(frames, index - 1, id, wraps);
  if (earlier === null) return speed > FIRST_JUMP_SHARE * side;
  const far = Math.min(FAR_SHARE * side, FAR_SECONDS * (steering?.speed || Infinity));
  return speed > far && speed > JUMP_FACTOR * earlier;
}

/**
 * Gives the view from which numbers glide to the frame at `index`. That is the view before it, except
 * that things which jump have arrived already, and those which cross an edge begin beyond the other.
 * @param {TimedView[]} frames
 * @param {number} index
 */
export function viewToGlideFrom(frames, index) {
  const from = frames[index - 1].view;
  const to = frames[index].view;
  if (!isSpaceView(from) || !isSpaceView(to)) return from;
  const things = { ...from.things };
  for (const id of movingIds(frames, index)) {
    const end = to.things[id];
    if (hasJumped(frames, index, id, to.space.wraps)) {
      things[id] = end;
    } else if (to.space.wraps) {
      const [across, down] = offsetIn(to.space, things[id], end);
      things[id] = { ...things[id], x: end.x - across, y: end.y - down };
    }
  }
  return { ...from, things };
}

/**
 * Whether the followed thing has jumped or crossed an edge since an earlier frame, or another one is
 * followed.
 * @param {TimedView[]} frames
 * @param {TimedView} earlier
 */
export function hasFollowedJumped(frames, earlier) {
  const { view } = frames[frames.length - 1];
  if (!isSpaceView(view)) return false;
  const id = view.followed;
  if (id !== earlier.view?.followed) return true;
  if (id === null) return false;
  return frames.some(
    ({ tick }, index) => tick > earlier.tick && hasJumped(frames, index, id, false),
  );
}
