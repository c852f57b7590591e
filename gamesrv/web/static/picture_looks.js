// Turns the description of a look into parts that can read their values from a thing.

import {
  colourReader,
  conditionReader,
  labelReader,
  numberReader,
  pathReader,
  pointsReader,
} from "./picture_values.js";

/** How each value is read that is not a number. */
const READERS = {
  fill: colourReader,
  stroke: colourReader,
  points: pointsReader,
  text: labelReader,
  path: pathReader,
  wave: (wave) => () => wave,
};

class Part {
  #holds;
  /** The values that are the same for every thing. */
  #constants = {};
  /** `[name, read]` for each of the others. */
  #readers = [];

  constructor({ kind, when, ...values }) {
    this.kind = kind;
    this.layer = values.layer ?? 0;
    /** Whether it matters when the part appeared. */
    this.isTimed = kind === "burst" || kind === "sound" || values.fades > 0;
    this.#holds = conditionReader(when);
    for (const [name, value] of Object.entries(values)) {
      const read = value === null ? () => null : (READERS[name] ?? numberReader)(value);
      if (typeof value === "string" && value.includes("{")) this.#readers.push([name, read]);
      else this.#constants[name] = read({});
    }
  }

  /**
   * The part's values for a thing, or null if the thing does not have this part now.
   * Texts are read from `exact`, since a number that is interpolated would show as a fraction.
   */
  valuesFor(thing, exact = thing, isFollowed = false) {
    if (!this.#holds(thing, isFollowed)) return null;
    if (!this.#readers.length) return this.#constants;
    const values = { ...this.#constants };
    for (const [name, read] of this.#readers) {
      values[name] = read(name === "text" || name === "path" ? exact : thing);
      if (values[name] === null) return null;
    }
    return values;
  }
}

/** Gives a Map from the name of each kind of thing to its parts. */
export function partsByKind(looks) {
  const kinds = Object.entries(looks);
  return new Map(kinds.map(([kind, parts]) => [kind, parts.map((part) => new Part(part))]));
}
