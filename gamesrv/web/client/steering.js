// The rule by which a stick moves a thing. It gives the very floats that gamesrv/protocol/steering.py
// gives, so the two do their arithmetic in the same order. tests/protocol/steering.json checks both.

import { shortWay } from "./blend.js";
import { THOUSAND } from "./records.js";

/** @typedef {readonly [number, number]} Vector */
/** @typedef {{width: number, height: number, wraps: boolean}} Area */

/**
 * A solid thing's outline around its centre. A box has no radius, and a disc only a radius.
 * @typedef {{x: number, y: number, halfWidth: number, halfHeight: number, radius: number}} Obstacle
 */

/** A disc that overlaps a solid by no more than this rests on it, and is not pushed. */
const TOUCH = 0.001;
/** Rounding its position may add to that overlap, but only a disc that was put there is this deep. */
const INSIDE = 0.002;
/** A disc that still overlaps something after so many pushes does not fit where it is. */
const MOST_PUSHES = 4;

/**
 * Gives a stick's position, shortened to a length of 1 if it is longer.
 * @param {number} x
 * @param {number} y
 * @returns {Vector}
 */
export function limited(x, y) {
  const length = Math.sqrt(x * x + y * y);
  return length > 1 ? [x / length, y / length] : [x, y];
}

/**
 * How far a stick moves something whose speed is 1 a tick, between two moments in ticks.
 * @param {Vector} stick Its position at the start.
 * @param {readonly [number, Vector][]} changes Each later position after its moment, in order.
 * @param {number} start
 * @param {number} end
 * @returns {Vector}
 */
export function stickTravel(stick, changes, start, end) {
  let across = 0;
  let down = 0;
  for (const [moment, position] of changes) {
    if (moment >= end) break;
    if (moment > start) {
      across += stick[0] * (moment - start);
      down += stick[1] * (moment - start);
      start = moment;
    }
    stick = position;
  }
  return [across + stick[0] * (end - start), down + stick[1] * (end - start)];
}

/**
 * The part of `stickTravel` during which a button is held.
 * @param {Vector} stick
 * @param {readonly [number, Vector][]} changes
 * @param {readonly [number, boolean][]} presses Whether the button is down after each moment, in
 *   order. Before them it is up.
 * @param {number} start
 * @param {number} end
 * @returns {Vector}
 */
export function heldTravel(stick, changes, presses, start, end) {
  let across = 0;
  let down = 0;
  let heldSince = null;
  /** @type {[number, boolean]} */
  const lastRelease = [end, false];
  for (const [at, isDown] of [...presses, lastRelease]) {
    const moment = Math.min(Math.max(at, start), end);
    if (isDown && heldSince === null) {
      heldSince = moment;
    } else if (!isDown && heldSince !== null) {
      const travel = stickTravel(stick, changes, heldSince, moment);
      across += travel[0];
      down += travel[1];
      heldSince = null;
    }
  }
  return [across, down];
}

/**
 * Where a disc ends up if it tries to move by `across` and `down`, to the nearest thousandth. It
 * slides along the obstacles and the area's edges.
 * @param {number} x
 * @param {number} y
 * @param {number} across
 * @param {number} down
 * @param {number} radius
 * @param {readonly Obstacle[]} obstacles In the order of their ids.
 * @param {Area} area
 * @returns {Vector}
 */
export function moved(x, y, across, down, radius, obstacles, area) {
  if (!across && !down) return [x, y];
  // No step is long enough to take the disc's centre into an obstacle.
  const steps = Math.max(1, Math.ceil((2 * Math.sqrt(across * across + down * down)) / radius));
  for (let step = 0; step < steps; step++) {
    const to = settled(x + across / steps, y + down / steps, radius, obstacles, area);
    // A disc that was put inside something must be able to work its way out.
    if (!to.fits && !wayOut(x, y, radius, obstacles, area, INSIDE)) break;
    x = to.x;
    y = to.y;
  }
  if (area.wraps) {
    x -= area.width * Math.floor(x / area.width);
    y -= area.height * Math.floor(y / area.height);
  }
  return [Math.floor(x * THOUSAND + 0.5) / THOUSAND, Math.floor(y * THOUSAND + 0.5) / THOUSAND];
}

/**
 * Pushes a disc out of what it overlaps. Gives its new place, and whether it fits there.
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {readonly Obstacle[]} obstacles
 * @param {Area} area
 */
function settled(x, y, radius, obstacles, area) {
  for (let pushes = 0; pushes < MOST_PUSHES; pushes++) {
    if (!area.wraps) {
      x = Math.min(Math.max(x, radius), area.width - radius);
      y = Math.min(Math.max(y, radius), area.height - radius);
    }
    const push = wayOut(x, y, radius, obstacles, area, TOUCH);
    if (!push) return { x, y, fits: true };
    x += push[0];
    y += push[1];
  }
  return { x, y, fits: false };
}

/**
 * Gives the push that frees a disc from its deepest overlap, or null if none is beyond `leeway`.
 * Taking the deepest first lets a disc slide along a row of tiles without catching on their seams.
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {readonly Obstacle[]} obstacles
 * @param {Area} area
 * @param {number} leeway
 */
function wayOut(x, y, radius, obstacles, area, leeway) {
  let push = null;
  let deepest = leeway;
  for (const obstacle of obstacles) {
    let across = x - obstacle.x;
    let down = y - obstacle.y;
    if (area.wraps) {
      across = shortWay(across, area.width);
      down = shortWay(down, area.height);
    }
    const beside = Math.abs(across) - obstacle.halfWidth;
    const beyond = Math.abs(down) - obstacle.halfHeight;
    const { distance, normalX, normalY } = fromBox(beside, beyond);
    const depth = radius + obstacle.radius - distance;
    if (depth > deepest) {
      deepest = depth;
      const pushX = across >= 0 ? normalX * depth : -normalX * depth;
      const pushY = down >= 0 ? normalY * depth : -normalY * depth;
      push = [pushX, pushY];
    }
  }
  return push;
}

/**
 * Gives a point's distance from a box, and the direction away from the box.
 * @param {number} beside How far the point lies outside the box along x. It is negative inside.
 * @param {number} beyond The same along y.
 */
function fromBox(beside, beyond) {
  if (beside > 0 && beyond > 0) {
    const distance = Math.sqrt(beside * beside + beyond * beyond);
    return { distance, normalX: beside / distance, normalY: beyond / distance };
  }
  if (beside > beyond) return { distance: beside, normalX: 1, normalY: 0 };
  return { distance: beyond, normalX: 0, normalY: 1 };
}
