// The Huffman code of Zstandard's literals (RFC 8878, 4.2).

import { BackwardBits, ForwardBits, demand, highestBit } from "./bits.js";
import { readFseTable } from "./fse.js";

const LONGEST_CODE = 11;

/** Reads the weight of every symbol but the last. @param {ForwardBits} source */
function readWeights(source) {
  const header = source.read(8);
  if (header >= 128) {
    // The weights are not coded. Each byte holds two, with the first in its upper half.
    const pairs = source.take((header - 126) >> 1);
    return Array.from(
      { length: header - 127 },
      (_, at) => (pairs[at >> 1] >> (at % 2 ? 0 : 4)) & 15,
    );
  }
  const coded = new ForwardBits(source.take(header));
  const table = readFseTable(coded, 6, LONGEST_CODE + 1);
  const bits = new BackwardBits(coded.take());
  const states = [bits.read(table.accuracy), bits.read(table.accuracy)];
  /** @type {number[]} */
  const weights = [];
  // Two states take turns until the bits run out.
  while (bits.left >= 0) {
    const turn = weights.length % 2;
    weights.push(table.symbol(states[turn]));
    demand(weights.length < 255);
    states[turn] = table.next(states[turn], bits);
  }
  return [...weights, table.symbol(states[weights.length % 2])];
}

export class HuffmanTable {
  #longest;
  /** By the next bits, their symbol in 8 bits, and above it the length of its code. */
  #codes;

  /** @param {ForwardBits} source */
  constructor(source) {
    const weights = readWeights(source);
    const total = weights.reduce((sum, weight) => sum + ((1 << weight) >> 1), 0);
    this.#longest = highestBit(total) + 1;
    // The last symbol takes the rest, which must be a power of two.
    const rest = (1 << this.#longest) - total;
    demand(total && this.#longest <= LONGEST_CODE && !(rest & (rest - 1)));
    weights.push(highestBit(rest) + 1);
    this.#codes = new Uint16Array(1 << this.#longest);
    let at = 0;
    for (let weight = 1; weight <= this.#longest; weight++) {
      const length = this.#longest + 1 - weight;
      const entries = 1 << (weight - 1);
      let symbol = weights.indexOf(weight);
      while (symbol >= 0) {
        this.#codes.fill(symbol | (length << 8), at, at + entries);
        at += entries;
        symbol = weights.indexOf(weight, symbol + 1);
      }
    }
  }

  /**
   * @param {Uint8Array} stream
   * @param {Uint8Array} literals The array to fill with the stream's symbols.
   */
  decode(stream, literals) {
    const bits = new BackwardBits(stream);
    for (let at = 0; at < literals.length; at++) {
      const code = this.#codes[bits.peek(this.#longest)];
      literals[at] = code & 255;
      bits.left -= code >> 8;
    }
    demand(bits.left === 0);
  }
}
