// Arithmetic on all the numbers in a piece of JSON data.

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
 * @returns {T}
 */
export function between(from, to, share) {
  if (share >= 1 || from === to) return to;
  if (typeof from === "number" && typeof to === "number") {
    return /** @type {T} */ (from + (to - from) * share);
  }
  if (!hasParts(from) || !hasParts(to)) return to;
  // Most of a space's things are the same objects in both, and only the others are looked into.
  const blended = /** @type {any} */ (Array.isArray(to) ? [...to] : { ...to });
  for (const key of Object.keys(to)) {
    if (from[key] !== to[key]) blended[key] = between(from[key], to[key], share);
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
