import { Unpacker } from "./compact.js";
import { ignore } from "./refusal.js";
import { ThingsReader } from "./things.js";
/** @import { Link } from "./link.js" */
/** @import { ServerEvent } from "./state.js" */

/** A space's update begins with this byte, and no compact frame does. */
const UPDATE_MARK = 0x93;
/** A whole update that was asked for so long ago counts as lost too. */
const WHOLE_UPDATE_MS = 2000;

/** Makes frames of a link's binary messages, and asks the server for a new start if one is lost. */
export class BinaryFrames {
  #link;
  #unpacker = new Unpacker();
  #things = new ThingsReader();
  #isEndingCompact = false;
  /** When a whole update was asked for, if one is awaited. @type {number | null} */
  #askedAt = null;

  /** @param {Pick<Link, "request" | "close">} link */
  constructor(link) {
    this.#link = link;
  }

  /**
   * Gives a message's frame, or null if it cannot be read.
   * @param {ArrayBuffer} message
   * @param {number} now
   * @returns {ServerEvent | null}
   */
  read(message, now) {
    const isUpdate = new Uint8Array(message)[0] === UPDATE_MARK;
    return isUpdate ? this.#readUpdate(message, now) : this.#readCompact(message);
  }

  /**
   * @param {ArrayBuffer} message
   * @param {number} now
   */
  #readUpdate(message, now) {
    try {
      const frame = this.#things.read(message);
      this.#askedAt = null;
      return frame;
    } catch {
      this.#askForWholeUpdate(now);
      return null;
    }
  }

  /** @param {number} now */
  #askForWholeUpdate(now) {
    if (this.#askedAt !== null && now - this.#askedAt < WHOLE_UPDATE_MS) return;
    this.#askedAt = now;
    this.#link.request("frames", ["things"]).catch(ignore);
  }

  /** @param {ArrayBuffer} message */
  #readCompact(message) {
    try {
      return this.#unpacker.unpack(message);
    } catch {
      this.#endCompact();
      return null;
    }
  }

  // Later frames rest on the one that is lost. Whole ones are sure not to fail in the same way.
  async #endCompact() {
    if (this.#isEndingCompact) return;
    this.#isEndingCompact = true;
    await this.#link.request("frames", ["whole"]).catch(() => this.#link.close());
    this.#isEndingCompact = false;
    await this.#link.request("look").catch(ignore);
  }
}
