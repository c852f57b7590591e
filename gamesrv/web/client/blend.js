// Arithmetic on all the numbers in a piece of JSON data.

/**
 * How a number goes from one value to the next: straight, the short way round in radians, not at
 * all, or the short way round in a world of this size.
 * @typedef {"number" | "angle" | "step" | number} Blend
 */

export const TURN = 2 * Math.PI;

/**
 * Gives the shortest difference that comes to the same, where values repeat after `period`.
 * @param {number} difference
 * @param {number} period
 */
export function shortWay(difference, period) {
  return difference - period * Math.floor(difference / period + 0.5);
}

/**
 * Gives the number that is a share of the way from one to another.
 * @param {number} from
 * @param {number} to
 * @param {number} share
 * @param {Blend} blend
 */
export function numberBetween(from, to, share, blend) {
  if (blend === "step") return to;
  if (blend === "number") return from + (to - from) * share;
  const way = shortWay(to - from, blend === "angle" ? TURN : blend);
  const number = from + way * share;
  if (blend === "angle" || way === to - from) return number;
  return number - blend * Math.floor(number / blend);
}

/**
 * Gives `value`, with each number that `other` has in the same place combined with that one.
 * @param {any} value
 * @param {any} other
 * @param {(number: number, other: number) => number} combine
 * @returns {any}
 */
export function combined(value, other, combine) {
  if (typeof value === "number" && typeof other === "number") return combine(value, other);
  if (!hasParts(value) || !hasParts(other)) return value;
  if (Array.isArray(value)) return value.map((part, at) => combined(part, other[at], combine));
  const parts = Object.entries(value);
  return Object.fromEntries(parts.map(([key, part]) => [key, combined(part, other[key], combine)]));
}

/**
 * Gives `to`, with each number that `from` has too only that share of the way from there.
 * @template T
 * @param {T} from
 * @param {T} to
 * @param {number} share
 * @param {(keys: string[], from: number, to: number) => Blend} [blendOf] It gets the keys that lead
 *   to a number, outermost first.
 * @param {string[]} [keys] Those that lead to `from` and `to`.
 * @returns {T}
 */
export function between(from, to, share, blendOf = () => "number", keys = []) {
  if (share >= 1 || from === to) return to;
  if (typeof from === "number" && typeof to === "number") {
    return /** @type {T} */ (numberBetween(from, to, share, blendOf(keys, from, to)));
  }
  if (!hasParts(from) || !hasParts(to)) return to;
  // Most of a space's things are the same objects in both, and only the others are looked into.
  const blended = /** @type {any} */ (Array.isArray(to) ? [...to] : { ...to });
  for (const key of Object.keys(to)) {
    if (from[key] === to[key]) continue;
    blended[key] = between(from[key], to[key], share, blendOf, [...keys, key]);
  }
  return blended;
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
function hasParts(value) {
  return typeof value === "object" && value !== null;
}
