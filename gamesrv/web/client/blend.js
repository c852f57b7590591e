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
  if (!value || !other || typeof value !== "object" || typeof other !== "object") return value;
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
  return share >= 1 ? to : combined(to, from, (end, start) => start + (end - start) * share);
}
