// Remembers from when the server takes the stick and the buttons to have each of their values.

import { limited } from "./steering.js";
/** @import { ControlValue } from "./state.js" */
/** @import { Vector } from "./steering.js" */

/** The values that were lately sent, each after the `at` that it was sent with. */
export class SentControls {
  /** The positions of the stick. @type {[number, Vector][]} */
  turns = [];
  /** By a button's name, whether it is down. @type {Map<string, [number, boolean][]>} */
  presses = new Map();

  /**
   * Notes an input's values, and forgets those that had been replaced by the tick `oldest`.
   * @param {number} at
   * @param {Map<string, ControlValue>} changes
   * @param {number} oldest
   */
  note(at, changes, oldest) {
    for (const [name, value] of changes) {
      if (typeof value === "object") {
        append(this.turns, [at, limited(...value)], oldest);
      } else if (typeof value === "boolean") {
        const presses = this.presses.get(name) ?? [];
        this.presses.set(name, presses);
        append(presses, [at, value], oldest);
      }
    }
  }
}

/**
 * @template Value
 * @param {[number, Value][]} values
 * @param {[number, Value]} value
 * @param {number} oldest
 */
function append(values, value, oldest) {
  values.push(value);
  while (values.length > 1 && values[1][0] < oldest) values.shift();
}
