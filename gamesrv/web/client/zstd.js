// Decodes what the server writes of Zstandard (RFC 8878, 3.1.1): one frame that states its size,
// with a raw prefix, and with no magic number, checksum or dictionary id.

import { BackwardBits, ForwardBits, demand } from "./bits.js";
import { FseTable, readFseTable } from "./fse.js";
import { HuffmanTable } from "./huffman.js";

const MOST_BLOCK_BYTES = 128 * 1024;
/** A block can be costly and yield nothing. The server's largest frame has a few dozen. */
const MOST_BLOCKS = 1024;
/** No offset within a frame and its prefix has more. */
const MOST_OFFSET_BITS = 23;
// The ways in which a block, its literals or a table may be given.
const RAW = 0;
const REPEATED_BYTE = 1;
const CODED = 2;

const run = (/** @type {number} */ count, /** @type {number} */ value) => Array(count).fill(value);

/** Each code's lengths begin where the last one's end. */
function lengthCodes(/** @type {number} */ least, /** @type {number[]} */ widths) {
  return widths.map((width) => {
    const code = { width, least };
    least += 1 << width;
    return code;
  });
}

// prettier-ignore
const LITERAL_LENGTHS = lengthCodes(0,
  [...run(16, 0), 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]);
// prettier-ignore
const MATCH_LENGTHS = lengthCodes(3,
  [...run(32, 0), 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]);

/** Literal lengths, offsets and match lengths, in the order of their tables. */
// prettier-ignore
const ALPHABETS = [
  { mostAccuracy: 9, symbols: LITERAL_LENGTHS.length, predefined: new FseTable(6,
    [4, 3, ...run(11, 2), 1, 1, 1, ...run(9, 2), 3, 2, ...run(5, 1), ...run(4, -1)]) },
  { mostAccuracy: 8, symbols: 32, predefined: new FseTable(5,
    [...run(6, 1), 2, 2, 2, ...run(15, 1), ...run(5, -1)]) },
  { mostAccuracy: 9, symbols: MATCH_LENGTHS.length, predefined: new FseTable(6,
    [1, 4, 3, ...run(6, 2), ...run(37, 1), ...run(7, -1)]) },
];

/** A frame's output so far, and what each block leaves to the next. */
class Decoding {
  #offsets = [1, 4, 8];
  /** @type {HuffmanTable | null} */
  #huffman = null;
  /** @type {FseTable[]} */
  #tables = [];

  /**
   * @param {Uint8Array} prefix
   * @param {number} size
   */
  constructor(prefix, size) {
    this.output = new Uint8Array(prefix.length + size);
    this.output.set(prefix);
    this.at = prefix.length;
  }

  /** Decodes a block, and gives whether it was the last. @param {ForwardBits} source */
  block(source) {
    const isLast = source.read(1);
    const kind = source.read(2);
    const size = source.read(21);
    demand(kind <= CODED && size <= MOST_BLOCK_BYTES);
    if (kind === CODED) {
      const block = new ForwardBits(source.take(size));
      this.#append(this.#sequences(this.#literals(block), block));
    } else {
      this.#append(plainBytes(source, kind, size));
    }
    return isLast;
  }

  /** @param {Uint8Array} bytes */
  #append(bytes) {
    demand(this.at + bytes.length <= this.output.length);
    this.output.set(bytes, this.at);
    this.at += bytes.length;
  }

  /** @param {ForwardBits} block */
  #literals(block) {
    const kind = block.read(2);
    const format = block.read(2);
    if (kind < CODED) {
      let size;
      if (format === 1) size = block.read(12);
      else if (format === 3) size = block.read(20);
      // In the other formats, the format's upper bit is the lowest bit of the size.
      else size = (format >> 1) + 2 * block.read(4);
      demand(size <= MOST_BLOCK_BYTES);
      return plainBytes(block, kind, size);
    }
    const width = [10, 10, 14, 18][format];
    const size = block.read(width);
    demand(size <= MOST_BLOCK_BYTES);
    const literals = new Uint8Array(size);
    const codedSize = block.read(width);
    const coded = new ForwardBits(block.take(codedSize));
    if (kind === CODED) this.#huffman = new HuffmanTable(coded);
    demand(this.#huffman);
    // There is one stream, or there are four. The last states no size, and takes the rest.
    const sizes = format
      ? [coded.read(16), coded.read(16), coded.read(16), undefined]
      : [undefined];
    const share = Math.ceil(size / sizes.length);
    for (const [index, bytes] of sizes.entries()) {
      this.#huffman.decode(
        coded.take(bytes),
        literals.subarray(index * share, (index + 1) * share),
      );
    }
    return literals;
  }

  /** @param {ForwardBits} block */
  #readTables(block) {
    const modes = block.read(8);
    demand(modes % 4 === 0);
    ALPHABETS.forEach(({ mostAccuracy, symbols, predefined }, index) => {
      const mode = (modes >> (6 - 2 * index)) & 3;
      if (mode === 0) this.#tables[index] = predefined;
      if (mode === REPEATED_BYTE) {
        const symbol = block.read(8);
        demand(symbol < symbols);
        this.#tables[index] = new FseTable(0, [...run(symbol, 0), 1]);
      }
      if (mode === CODED) this.#tables[index] = readFseTable(block, mostAccuracy, symbols);
      demand(this.#tables[index]);
    });
    return this.#tables;
  }

  /**
   * Carries out a block's sequences, and gives the literals that are left. Each sequence takes some
   * literals, and then repeats earlier output.
   * @param {Uint8Array} literals
   * @param {ForwardBits} block
   */
  #sequences(literals, block) {
    let count = block.read(8);
    if (count === 255) count = block.read(16) + 0x7f00;
    else if (count >= 128) count = ((count - 128) << 8) + block.read(8);
    if (!count) {
      demand(!block.take().length);
      return literals;
    }
    const [ofLiterals, ofOffsets, ofMatches] = this.#readTables(block);
    const bits = new BackwardBits(block.take());
    const output = this.output;
    let literalState = bits.read(ofLiterals.accuracy);
    let offsetState = bits.read(ofOffsets.accuracy);
    let matchState = bits.read(ofMatches.accuracy);
    let at = this.at;
    let taken = 0;
    while (count--) {
      const offsetBits = ofOffsets.symbol(offsetState);
      const match = MATCH_LENGTHS[ofMatches.symbol(matchState)];
      const literal = LITERAL_LENGTHS[ofLiterals.symbol(literalState)];
      demand(offsetBits <= MOST_OFFSET_BITS);
      const offsetValue = (1 << offsetBits) + bits.read(offsetBits);
      const matchLength = match.least + bits.read(match.width);
      const literalLength = literal.least + bits.read(literal.width);
      const offset = this.#offset(offsetValue, literalLength);
      const end = at + literalLength + matchLength;
      demand(taken + literalLength <= literals.length && end <= output.length);
      while (at < end - matchLength) output[at++] = literals[taken++];
      demand(offset > 0 && offset <= at);
      // A match may overlap itself, and a short one is not worth a call.
      if (matchLength > 32 && offset >= matchLength) {
        output.copyWithin(at, at - offset, end - offset);
      } else {
        for (; at < end; at++) output[at] = output[at - offset];
      }
      at = end;
      if (!count) break;
      literalState = ofLiterals.next(literalState, bits);
      matchState = ofMatches.next(matchState, bits);
      offsetState = ofOffsets.next(offsetState, bits);
    }
    demand(bits.left === 0);
    this.at = at;
    return literals.subarray(taken);
  }

  /**
   * Gives the offset that a value stands for, and notes it. Values up to 3 mean recent offsets.
   * @param {number} value
   * @param {number} literalLength
   */
  #offset(value, literalLength) {
    const recent = this.#offsets;
    const rank = literalLength ? value - 1 : value;
    let offset;
    if (value > 3) offset = value - 3;
    else if (rank === 3) offset = recent[0] - 1;
    else offset = recent[rank];
    if (rank > 1) recent[2] = recent[1];
    if (rank > 0) recent[1] = recent[0];
    recent[0] = offset;
    return offset;
  }
}

/**
 * @param {ForwardBits} source
 * @param {number} kind
 * @param {number} size
 */
function plainBytes(source, kind, size) {
  return kind === RAW ? source.take(size) : new Uint8Array(size).fill(source.read(8));
}

/**
 * Throws a RangeError if the frame is malformed, or would give more than `mostBytes`.
 * @param {Uint8Array} frame
 * @param {Uint8Array} prefix
 * @param {number} mostBytes
 */
export function decompress(frame, prefix, mostBytes) {
  const source = new ForwardBits(frame);
  const unsupported = source.read(5);
  const isOneSegment = source.read(1);
  const sizeKind = source.read(2);
  demand(!unsupported && sizeKind < 3 && (isOneSegment || sizeKind));
  // The window's size does not matter, since all output is kept.
  if (!isOneSegment) source.read(8);
  let size = source.read(sizeKind ? 16 : 8);
  if (sizeKind === 1) size += 256;
  if (sizeKind === 2) size += source.read(16) * 2 ** 16;
  demand(size <= mostBytes);
  const decoding = new Decoding(prefix, size);
  for (let blocks = 1; !decoding.block(source); blocks++) demand(blocks < MOST_BLOCKS);
  demand(decoding.at === decoding.output.length && !source.take().length);
  return decoding.output.subarray(prefix.length);
}
