// Reads MessagePack, as far as JSON could hold the same: no bytes, extensions, NaN or infinity.

// Without `ignoreBOM`, a text would lose a byte order mark that it begins with.
const textDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Reads the values of a message one after another. Each method throws if it meets another type. */
export class MessagePackReader {
  #bytes;
  #view;
  #position = 0;

  /** @param {ArrayBuffer} message */
  constructor(message) {
    this.#bytes = new Uint8Array(message);
    this.#view = new DataView(message);
  }

  get isAtEnd() {
    return this.#position === this.#bytes.length;
  }

  /** Reads an integer that JavaScript holds exactly. A float is refused, even a whole one. */
  integer() {
    const integer = this.#integer(this.#byte());
    if (!Number.isSafeInteger(integer)) throw new RangeError("An integer is too large");
    return integer;
  }

  text() {
    return this.#text(this.#byte());
  }

  /** Reads the head of an array, and gives how many items follow. */
  arrayLength() {
    return this.#arrayLength(this.#byte());
  }

  /** Reads a nil if that is what comes next, and gives whether it did. */
  skipNil() {
    const isNil = this.#bytes[this.#position] === 0xc0;
    if (isNil) this.#position++;
    return isNil;
  }

  /**
   * Reads a value of any type. An integer beyond 2^53 loses digits, as it does in JSON.
   * @returns {unknown}
   */
  value() {
    const type = this.#byte();
    if (type === 0xc0) return null;
    if (type === 0xc2) return false;
    if (type === 0xc3) return true;
    if (type === 0xca || type === 0xcb) return this.#float(type);
    if (type >> 4 === 0x8 || type === 0xde || type === 0xdf) return this.#map(type);
    if (type >> 4 === 0x9 || type === 0xdc || type === 0xdd) return this.#array(type);
    if (type >> 5 === 0b101 || (type >= 0xd9 && type <= 0xdb)) return this.#text(type);
    return this.#integer(type);
  }

  /** Moves past some bytes, and gives where they begin. @param {number} count */
  #pass(count) {
    const start = this.#position;
    this.#position += count;
    if (this.#position > this.#bytes.length) throw new RangeError("A message is cut short");
    return start;
  }

  #byte() {
    return this.#bytes[this.#pass(1)];
  }

  #twoBytes() {
    return this.#view.getUint16(this.#pass(2));
  }

  #fourBytes() {
    return this.#view.getUint32(this.#pass(4));
  }

  /** @param {number} type */
  #integer(type) {
    if (type < 0x80) return type;
    if (type >= 0xe0) return type - 0x100;
    if (type === 0xcc) return this.#byte();
    if (type === 0xcd) return this.#twoBytes();
    if (type === 0xce) return this.#fourBytes();
    if (type === 0xcf) return Number(this.#view.getBigUint64(this.#pass(8)));
    if (type === 0xd0) return this.#view.getInt8(this.#pass(1));
    if (type === 0xd1) return this.#view.getInt16(this.#pass(2));
    if (type === 0xd2) return this.#view.getInt32(this.#pass(4));
    if (type === 0xd3) return Number(this.#view.getBigInt64(this.#pass(8)));
    throw wrongType(type);
  }

  /** @param {number} type */
  #float(type) {
    const float =
      type === 0xca ? this.#view.getFloat32(this.#pass(4)) : this.#view.getFloat64(this.#pass(8));
    if (!Number.isFinite(float)) throw new RangeError("A float is not finite");
    return float;
  }

  /** @param {number} type */
  #text(type) {
    const start = this.#pass(this.#textLength(type));
    return textDecoder.decode(this.#bytes.subarray(start, this.#position));
  }

  /** @param {number} type */
  #textLength(type) {
    if (type >> 5 === 0b101) return type & 0x1f;
    if (type === 0xd9) return this.#byte();
    if (type === 0xda) return this.#twoBytes();
    if (type === 0xdb) return this.#fourBytes();
    throw wrongType(type);
  }

  /** @param {number} type */
  #array(type) {
    // It grows as items are read, so that a false length takes no memory.
    const items = [];
    for (let left = this.#arrayLength(type); left > 0; left--) items.push(this.value());
    return items;
  }

  /** @param {number} type */
  #arrayLength(type) {
    if (type >> 4 === 0x9) return type & 0xf;
    if (type === 0xdc) return this.#twoBytes();
    if (type === 0xdd) return this.#fourBytes();
    throw wrongType(type);
  }

  /** @param {number} type */
  #map(type) {
    const entries = [];
    for (let left = this.#mapLength(type); left > 0; left--) {
      entries.push([this.text(), this.value()]);
    }
    // Unlike an assignment, this keeps a key named `__proto__` as data.
    return Object.fromEntries(entries);
  }

  /** @param {number} type */
  #mapLength(type) {
    if (type === 0xde) return this.#twoBytes();
    if (type === 0xdf) return this.#fourBytes();
    return type & 0xf;
  }
}

/** @param {number} type */
function wrongType(type) {
  return new TypeError(`No value of the type 0x${type.toString(16)} belongs here`);
}
