// The player's own time. It leads the server's, so that an input arrives before the moment that it
// is stamped with.

import { SteadyClock } from "./steady_clock.js";
/** @import { Timeline } from "./timeline.js" */

const LEAST_MARGIN_SECONDS = 0.005;
/** The margin counts as lag when the server rewinds a shot, and it allows for no more than this. */
const MOST_MARGIN_SECONDS = 0.1;
/** One late input adds this much to the margin at most, since it may have met a stall. */
const MOST_RAISE_SECONDS = 0.02;
/** What late inputs have added to the margin shrinks by this many seconds each second. */
const MARGIN_DECAY = 0.002;
const MOST_STAMPS = 256;

export class Lead {
  #timeline;
  #clock = new SteadyClock();
  /** The inputs that have no ack yet. @type {{number: number, at: number}[]} */
  #stamps = [];
  #lastStamp = 0;
  /** What late inputs have added to the margin, as of the last of them. */
  #raise = { seconds: 0, now: 0 };

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
  }

  /** Forgets the ticks, which have stopped or begun anew. What is known of the network stays. */
  reset() {
    this.#clock.reset();
    this.#stamps = [];
    this.#lastStamp = 0;
  }

  /** The tick, with its fraction, that the player's own thing has reached. @param {number} now */
  tick(now) {
    const { rate, jitter } = this.#timeline;
    const seconds = LEAST_MARGIN_SECONDS + this.#raiseAt(now);
    const margin = Math.min(seconds * rate + 2 * jitter, MOST_MARGIN_SECONDS * rate);
    return this.#clock.read(this.#timeline.predictedTick(now) + margin, rate, now);
  }

  /** The `at` of an input that leaves now. @param {number} now */
  nextStamp(now) {
    // It is rounded up, so as to change nothing that was drawn. The error of floats does not count.
    return Math.max(this.#lastStamp, Math.ceil(this.tick(now) * 100 - 1e-6) / 100);
  }

  /**
   * Gives the `at` of the input of this number, which leaves now.
   * @param {number} number
   * @param {number} now
   */
  stamp(number, now) {
    const at = this.nextStamp(now);
    this.#lastStamp = at;
    this.#stamps = [...this.#stamps, { number, at }].slice(-MOST_STAMPS);
    return at;
  }

  /**
   * Widens the margin if the input of this number came after its moment.
   * @param {number} number
   * @param {number} tick The first that ran after the input had come.
   * @param {number} now
   */
  acknowledged(number, tick, now) {
    const stamp = this.#stamps.find((one) => one.number === number);
    this.#stamps = this.#stamps.filter((one) => one.number > number);
    if (!stamp || stamp.at >= tick - 1) return;
    const late = (tick - 1 - stamp.at) / this.#timeline.rate;
    const step = Math.min(late + LEAST_MARGIN_SECONDS, MOST_RAISE_SECONDS);
    this.#raise = { seconds: Math.min(this.#raiseAt(now) + step, MOST_MARGIN_SECONDS), now };
  }

  /** @param {number} now */
  #raiseAt(now) {
    const elapsed = Math.max(0, now - this.#raise.now) / 1000;
    return Math.max(0, this.#raise.seconds - MARGIN_DECAY * elapsed);
  }
}
