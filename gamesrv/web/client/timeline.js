// Where a running match is in time: its recent views, and the inputs that they do not show yet.
// All times are by `performance.now()`.

import { SteadyClock } from "./steady_clock.js";
/** @import { State } from "./state.js" */

/** One odd sample moves an estimate by this share, as in TCP. */
const WEIGHT = 1 / 8;
/** Frames that are further apart had a rest between them. */
const LONGEST_GAP_SECONDS = 0.25;
/** A frame that is further from its time is no jitter, so the clock is set anew. */
const MOST_JITTER_SECONDS = 0.25;
/** Frames that stay that late for this long were not merely held up on their way. */
const LATE_FOR_GOOD_MS = 100;
/** Of so many first round trips the shortest counts, since a page that loads is slow to answer. */
const FIRST_ROUND_TRIPS = 3;
const MOST_UNSHOWN = 256;

/**
 * @typedef {object} SentInput
 * @property {number} number
 * @property {string} text
 * @property {number | null} tick The first that shows it, once the server has said.
 */

/** @typedef {SentInput & {sentAt: number, expected: number, earliest: number}} PendingInput */
/** @typedef {{tick: number, view: any}} TimedView */

export class Timeline {
  /** Ticks a second, or 0 while they do not run. */
  rate = 0;
  /** In seconds. @type {number | null} */
  roundTrip = null;
  /** It rises when the views that follow are no sequel to those before. */
  match = 0;
  /** The newest is last. @type {TimedView[]} */
  frames = [];
  /** A change replaces it. @type {readonly PendingInput[]} */
  unshown = [];
  /** How far frames come from their time, in ticks. */
  jitter = 0;
  /** The tick whose frame would have come at time 0. @type {number | null} */
  #origin = null;
  /** How far frames are apart, in ticks. */
  #gap = 1;
  #roundTrips = 0;
  /** When the ticks began to run. */
  #begunAt = 0;
  /** Since when every frame has come far too late. @type {number | null} */
  #lateSince = null;
  #delayedClock = new SteadyClock();
  /** The tick of the last picture that was given out. @type {number | null} */
  #shownTick = null;

  /** @param {number} milliseconds */
  measured(milliseconds) {
    const seconds = milliseconds / 1000;
    const before = this.roundTrip ?? seconds;
    this.#roundTrips++;
    if (this.#roundTrips <= FIRST_ROUND_TRIPS) {
      this.roundTrip = Math.min(before, seconds);
      return;
    }
    // An answer that was held up by a stall says little about the next.
    this.roundTrip = before + WEIGHT * Math.min(seconds - before, MOST_JITTER_SECONDS);
  }

  /**
   * @param {State} state
   * @param {number} now
   */
  follow({ link, world, result, view, tick }, now) {
    const isRunning = ["online", "stalled"].includes(link) && world?.phase === "playing" && !result;
    const rate = isRunning ? world.tick_rate : 0;
    const last = this.frames.at(-1);
    const isAnother = view === null || (last && tick < last.tick);
    if (isAnother) this.match++;
    // What was under way is void after a pause or a drop, and in another match.
    if (rate !== this.rate || isAnother) {
      this.rate = rate;
      this.unshown = [];
      this.#origin = null;
      this.#begunAt = now;
      this.#delayedClock.reset();
      this.#shownTick = null;
      this.frames = view === null ? [] : [{ tick, view }];
      return;
    }
    if (view === last?.view && tick === last?.tick) return;
    if (this.rate && last && tick > last.tick) this.#time(tick, tick - last.tick, now);
    // Enough for the longest that a picture can be behind, and one before that.
    const earlier = this.frames.filter((frame) => this.rate && frame.tick < tick);
    while (earlier.length > 1 && earlier[1].tick < tick - this.rate) earlier.shift();
    this.frames = [...earlier, { tick, view }];
    this.#dropShown();
  }

  /**
   * @param {number} number
   * @param {string} text
   * @param {number} now
   * @param {number} earliest The tick for which the server holds it back, if it is stamped.
   */
  sent(number, text, now, earliest = 0) {
    if (!this.rate) return;
    const expected = Math.max(earliest, Math.floor(this.predictedTick(now)) + 1);
    const input = { number, text, tick: null, sentAt: now, expected, earliest };
    this.unshown = [...this.unshown, input].slice(-MOST_UNSHOWN);
  }

  /**
   * Notes that the input of this number, and all before it, show from this tick.
   * @param {number} number
   * @param {number} tick
   * @param {number} now
   */
  acknowledged(number, tick, now) {
    this.unshown = this.unshown.map((input) => {
      if (input.number > number || input.tick !== null) return input;
      if (input.number === number) this.measured(now - input.sentAt);
      return { ...input, tick: Math.max(tick, input.earliest) };
    });
    this.#dropShown();
  }

  /** A refusal names no input. It is of the first that has no `ack` yet, or of an earlier one. */
  refused() {
    this.unshown = this.unshown.filter((input) => input.tick === null).slice(1);
  }

  /** @param {number} now */
  serverTick(now) {
    return this.#arrivingTick(now) + (this.rate * (this.roundTrip ?? 0)) / 2;
  }

  /** Where the server will be when an input that leaves now gets there. @param {number} now */
  predictedTick(now) {
    return this.#arrivingTick(now) + this.rate * (this.roundTrip ?? 0);
  }

  /**
   * Says what a picture shows now: a share of the way to the frame at `index`, from the one before.
   * That is far enough back that the next frame has nearly always come. There must be a frame.
   * @param {number} now
   */
  show(now) {
    const { frames } = this;
    const estimate = this.#arrivingTick(now) - this.#gap - 2 * this.jitter;
    const tick = this.#delayedClock.read(estimate, this.rate, now);
    const next = frames.findIndex((frame) => frame.tick > tick);
    if (next <= 0) {
      // Where a frame is late, things wait. A guess would have to be taken back.
      const index = next === 0 ? 0 : frames.length - 1;
      this.#shownTick = frames[index].tick;
      return { index, share: 1 };
    }
    const start = Math.max(frames[next - 1].tick, frames[next].tick - this.longestGap);
    this.#shownTick = tick;
    return { index: next, share: Math.max(0, tick - start) / (frames[next].tick - start) };
  }

  /** The tick that the player is looking at: that of the last picture, or else of the newest view. */
  get seenTick() {
    return this.#shownTick ?? this.frames.at(-1)?.tick ?? 0;
  }

  /** In ticks. A change that takes longer from frame to frame began only this long ago. */
  get longestGap() {
    return Math.max(1, LONGEST_GAP_SECONDS * this.rate);
  }

  /** @param {number} now */
  #arrivingTick(now) {
    if (this.#origin !== null) return this.#origin + (this.rate * now) / 1000;
    const waited = (this.rate * Math.max(0, now - this.#begunAt)) / 1000;
    return (this.frames.at(-1)?.tick ?? 0) + Math.min(waited, 1);
  }

  /**
   * Adjusts the estimates of the clock, the gap and the jitter to a frame that has just come.
   * @param {number} tick
   * @param {number} gap
   * @param {number} now
   */
  #time(tick, gap, now) {
    const early = tick - this.#arrivingTick(now);
    const most = MOST_JITTER_SECONDS * this.rate;
    const isFarLate = this.#origin !== null && early < -most;
    this.#lateSince = isFarLate ? (this.#lateSince ?? now) : null;
    if (this.#lateSince !== null && now - this.#lateSince < LATE_FOR_GOOD_MS) return;
    if (this.#origin === null || Math.abs(early) > most) {
      if (this.#origin === null) this.#gap = Math.min(gap, this.longestGap);
      this.#origin = tick - (this.rate * now) / 1000;
      this.#lateSince = null;
      return;
    }
    // The frames that a stall has held up come all at once, and say little about the next.
    const sample = Math.max(early, -1 - 2 * this.jitter);
    this.#origin += WEIGHT * sample;
    this.jitter += WEIGHT * (Math.abs(sample) - this.jitter);
    if (gap <= this.longestGap) this.#gap += WEIGHT * (gap - this.#gap);
  }

  #dropShown() {
    const newest = this.frames.at(-1)?.tick ?? 0;
    this.unshown = this.unshown.filter(({ tick }) => tick === null || tick > newest);
  }
}
