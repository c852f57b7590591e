// The two ways in which Zstandard's bytes are read. What follows refers to RFC 8878.

/**
 * Throws unless a condition holds that every sound frame meets.
 * @param {unknown} isSound
 * @returns {asserts isSound}
 */
export function demand(isSound) {
  if (!isSound) throw new RangeError("A compact frame is damaged or too large");
}

/**
 * Gives up to 25 bits, with the lowest at that position. Bits beyond the end are zeros.
 * @param {Uint8Array} bytes
 * @param {number} position
 * @param {number} count
 */
function bitsAt(bytes, position, count) {
  const at = position >> 3;
  const word = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  return (word >>> (position & 7)) & ((1 << count) - 1);
}

export const highestBit = (/** @type {number} */ number) => 31 - Math.clz32(number);

/** Reads headers and tables, from the first bit on. */
export class ForwardBits {
  #bytes;
  #position = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  /** @param {number} count */
  read(count) {
    this.#position += count;
    demand(this.#position <= 8 * this.#bytes.length);
    return bitsAt(this.#bytes, this.#position - count, count);
  }

  /**
   * Reads whole bytes, from the next one that is untouched.
   * @param {number} [count] By default, all that are left.
   */
  take(count) {
    const start = (this.#position + 7) >> 3;
    const end = count === undefined ? this.#bytes.length : start + count;
    demand(end <= this.#bytes.length);
    this.#position = 8 * end;
    return this.#bytes.subarray(start, end);
  }
}

/** Reads coded symbols, from the last bit that is set back to the first. */
export class BackwardBits {
  #bytes;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    demand(bytes.at(-1));
    this.#bytes = bytes;
    /** How many bits are unread. It is below zero once more has been read than there is. */
    this.left = 8 * (bytes.length - 1) + highestBit(bytes[bytes.length - 1]);
  }

  /** @param {number} count */
  peek(count) {
    if (count <= this.left) return bitsAt(this.#bytes, this.left - count, count);
    return this.left > 0 ? bitsAt(this.#bytes, 0, this.left) << (count - this.left) : 0;
  }

  /** @param {number} count */
  read(count) {
    const value = this.peek(count);
    this.left -= count;
    return value;
  }
}
