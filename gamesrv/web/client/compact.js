// Compact frames, as they come by WebSocket: each is a difference from the one before.

import { demand } from "./bits.js";
import { decompress } from "./zstd.js";

const MOST_FRAME_BYTES = 2 ** 21 + 1024;
const HEADER_BYTES = 8;
const NO_BASE = new Uint8Array();
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Unpacks one connection's frames. It keeps the last, which is the base of the next. */
export class Unpacker {
  #id = 0;
  /** @type {Uint8Array} */
  #line = NO_BASE;

  /**
   * Gives the frame's event. Throws if it is damaged or too large, or its base is not here.
   * @param {ArrayBuffer} message
   */
  unpack(message) {
    const header = new DataView(message, 0, HEADER_BYTES);
    const base = header.getUint32(4, true);
    demand(!base || base === this.#id);
    const frame = new Uint8Array(message, HEADER_BYTES);
    const line = decompress(frame, base ? this.#line : NO_BASE, MOST_FRAME_BYTES);
    const event = JSON.parse(utf8.decode(line));
    demand(event?.event === "frame");
    this.#id = header.getUint32(0, true);
    this.#line = line;
    return event;
  }
}
