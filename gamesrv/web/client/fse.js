// Finite State Entropy, which codes Zstandard's sequences and Huffman weights (RFC 8878, 4.1).

import { demand, highestBit } from "./bits.js";
/** @import { BackwardBits, ForwardBits } from "./bits.js" */

/** A share that stands for "less than one". */
const RARE = -1;

/** A decoding table, in which each state stands for a symbol and leads to a next state. */
export class FseTable {
  /**
   * @param {number} accuracy The table has 2 to this power of states.
   * @param {number[]} shares How many of them each symbol has.
   */
  constructor(accuracy, shares) {
    const size = 1 << accuracy;
    this.accuracy = accuracy;
    /** For each state, its symbol in 8 bits, how many bits to read in 8, and what to add to them. */
    this.states = new Array(size).fill(0);
    // Rare symbols take the last states, and the others are scattered over the states before them.
    let firstRare = size;
    shares.forEach((share, symbol) => {
      if (share === RARE) this.states[--firstRare] = symbol;
    });
    const stride = (size >> 1) + (size >> 3) + 3;
    let state = 0;
    shares.forEach((share, symbol) => {
      for (let count = 0; count < share; count++) {
        this.states[state] = symbol;
        do {
          state = (state + stride) & (size - 1);
        } while (state >= firstRare);
      }
    });
    const ranks = shares.map(Math.abs);
    for (state = 0; state < size; state++) {
      const rank = ranks[this.states[state]]++;
      const width = accuracy - highestBit(rank);
      this.states[state] |= (width << 8) | (((rank << width) - size) << 16);
    }
  }

  /** @param {number} state */
  symbol(state) {
    return this.states[state] & 255;
  }

  /**
   * @param {number} state
   * @param {BackwardBits} bits
   */
  next(state, bits) {
    return (this.states[state] >> 16) + bits.read((this.states[state] >> 8) & 255);
  }
}

/**
 * Reads the description of a table, up to the next whole byte.
 * @param {ForwardBits} bits
 * @param {number} mostAccuracy
 * @param {number} mostSymbols
 */
export function readFseTable(bits, mostAccuracy, mostSymbols) {
  const accuracy = bits.read(4) + 5;
  demand(accuracy <= mostAccuracy);
  const shares = [];
  for (let left = 1 << accuracy; left > 0;) {
    // A value is from 0 to left + 1, and the lowest few take one bit less.
    const width = highestBit(left + 1);
    const short = (2 << width) - (left + 2);
    let value = bits.read(width);
    if (value >= short && bits.read(1)) value += (1 << width) - short;
    shares.push(value - 1);
    left -= Math.abs(value - 1);
    // A share of zero is followed by a count of further zeros, and a count of 3 by another count.
    let hasCount = value === 1;
    while (hasCount && shares.length <= mostSymbols) {
      const zeros = bits.read(2);
      for (let count = 0; count < zeros; count++) shares.push(0);
      hasCount = zeros === 3;
    }
    demand(shares.length <= mostSymbols);
  }
  bits.take(0);
  return new FseTable(accuracy, shares);
}
