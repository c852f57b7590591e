// The values in the lists of a space's update. docs/protocol.md describes them.

/** @import { MessagePackReader } from "./msgpack.js" */

/** Positions and floats travel as whole numbers of thousandths. */
export const THOUSAND = 1000;
/** No thing is further from 0, in thousandths. */
export const FARTHEST = 1e9 * THOUSAND;
/** A step can cross the whole space, and a turn can reverse such a step. */
const LONGEST_PACKED = 8 * FARTHEST + 1;

/** Reads one flat list of an update. Each method throws at its end, or at a value that is wrong. */
export class Records {
  #reader;
  #left;

  /** @param {MessagePackReader} reader It must stand at the list's head. */
  constructor(reader) {
    this.#reader = reader;
    this.#left = reader.arrayLength();
  }

  get hasMore() {
    return this.#left > 0;
  }

  integer() {
    return this.#next().integer();
  }

  /** Reads a tag, a tick, an id, an index or a kind's number, none of which is negative. */
  natural() {
    return notNegative(this.integer());
  }

  naturalOrNull() {
    const reader = this.#next();
    return reader.skipNil() ? null : notNegative(reader.integer());
  }

  /** Reads a coordinate or a change of step, and gives it in thousandths. */
  length() {
    const packed = this.integer();
    if (Math.abs(packed) > LONGEST_PACKED) throw new RangeError("A length is too large");
    return packed % 2 ? (packed - 1) / 2 : (packed / 2) * THOUSAND;
  }

  text() {
    return this.#next().text();
  }

  /** Reads one value, which is a list of texts. */
  texts() {
    const list = new Records(this.#next());
    /** @type {string[]} */
    const texts = [];
    while (list.hasMore) texts.push(list.text());
    return texts;
  }

  value() {
    return this.#next().value();
  }

  /** Counts a value off, and gives the reader that stands at it. */
  #next() {
    if (!this.hasMore) throw new RangeError("A record is cut short");
    this.#left--;
    return this.#reader;
  }
}

/** @param {number} integer */
function notNegative(integer) {
  if (integer < 0) throw new RangeError("A number that counts up is negative");
  return integer;
}
