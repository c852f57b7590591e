// The solids and edges of one frame, which an extrapolated thing is not drawn beyond.

import { outlineOf } from "./course.js";
import { offsetIn } from "./jumps.js";
/** @import { Place } from "./course.js" */
/** @import { Action, SpaceView } from "./state.js" */
/** @import { Obstacle, Vector } from "./steering.js" */

export class Barriers {
  #space;
  #outlines;

  /**
   * @param {SpaceView} view
   * @param {Action["solids"]} solids
   * @param {readonly string[]} moving Things of these kinds are drawn elsewhere, and do not count.
   */
  constructor(view, solids, moving) {
    this.#space = view.space;
    this.#outlines = Object.values(view.things)
      .filter(({ _kind }) => Object.hasOwn(solids, _kind) && !moving.includes(_kind))
      .map((thing) => outlineOf(thing, solids[thing._kind]));
  }

  /**
   * Gives the place at which a point stops, if it goes straight that way from the start.
   * @param {Place} start
   * @param {Vector} way
   * @returns {Place}
   */
  reached(start, [across, down]) {
    const { width, height, wraps } = this.#space;
    let share = this.#shareBeforeSolids(start, across, down);
    if (!wraps) {
      share = Math.min(share, shareWithin(start.x, across, width));
      share = Math.min(share, shareWithin(start.y, down, height));
    }
    const x = start.x + across * share;
    const y = start.y + down * share;
    if (!wraps) return { x, y };
    return { x: x - width * Math.floor(x / width), y: y - height * Math.floor(y / height) };
  }

  /**
   * The share of a line that is clear. A solid that the line begins in does not count.
   * @param {Place} start
   * @param {number} across
   * @param {number} down
   */
  #shareBeforeSolids(start, across, down) {
    const middle = { x: start.x + across / 2, y: start.y + down / 2 };
    let share = 1;
    for (const outline of this.#outlines) {
      const [x, y] = offsetIn(this.#space, outline, middle);
      const isBeside = Math.abs(x) <= Math.abs(across) / 2 + outline.halfWidth + outline.radius;
      if (!isBeside) continue;
      const shareBefore = outline.radius ? shareBeforeDisc : shareBeforeBox;
      share = Math.min(share, shareBefore([x - across / 2, y - down / 2], [across, down], outline));
    }
    return share;
  }
}

/**
 * The share of a step that does not lead further beyond 0 or `size`. It may be over 1.
 * @param {number} start
 * @param {number} step
 * @param {number} size
 */
function shareWithin(start, step, size) {
  if (!step) return 1;
  const edge = step > 0 ? size : 0;
  return Math.max(0, (edge - start) / step);
}

/**
 * The share of a line that lies before a box. It is 1 or more if the line does not enter it.
 * @param {Vector} start It is measured from the box's centre.
 * @param {Vector} way
 * @param {Obstacle} box
 */
function shareBeforeBox([x, y], [across, down], box) {
  const [entersX, leavesX] = crossing(x, across, box.halfWidth);
  const [entersY, leavesY] = crossing(y, down, box.halfHeight);
  const enters = Math.max(entersX, entersY);
  return enters >= 0 && enters <= Math.min(leavesX, leavesY) ? enters : 1;
}

/**
 * The shares of a step at which it enters and leaves the band from -half to half.
 * @param {number} start
 * @param {number} step
 * @param {number} half
 */
function crossing(start, step, half) {
  if (!step) return Math.abs(start) <= half ? [-Infinity, Infinity] : [Infinity, -Infinity];
  const one = (-half - start) / step;
  const other = (half - start) / step;
  return one < other ? [one, other] : [other, one];
}

/**
 * The share of a line that lies before a disc. It is 1 or more if the line does not enter it.
 * @param {Vector} start It is measured from the disc's centre.
 * @param {Vector} way
 * @param {Obstacle} disc
 */
function shareBeforeDisc([x, y], [across, down], disc) {
  const squaredLength = across * across + down * down;
  const towards = -(x * across + y * down);
  const outside = x * x + y * y - disc.radius * disc.radius;
  const discriminant = towards * towards - squaredLength * outside;
  if (outside < 0 || towards <= 0 || discriminant < 0) return 1;
  return (towards - Math.sqrt(discriminant)) / squaredLength;
}
