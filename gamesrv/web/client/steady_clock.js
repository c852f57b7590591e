// A clock of ticks that follows an unsteady estimate, by running a little faster or slower.

/** A difference from the estimate shrinks to about a third in this time. */
const CATCH_UP_SECONDS = 0.5;
/** A clock that is further from the estimate is set to it. */
const MOST_DRIFT_SECONDS = 0.25;

export class SteadyClock {
  /** The last reading. @type {{tick: number, now: number} | null} */
  #last = null;

  /** Makes the next reading the estimate itself. */
  reset() {
    this.#last = null;
  }

  /**
   * @param {number} estimate The tick that it should be now.
   * @param {number} rate Ticks a second.
   * @param {number} now
   */
  read(estimate, rate, now) {
    const last = this.#last ?? { tick: estimate, now };
    const seconds = (now - last.now) / 1000;
    const runOn = last.tick + rate * seconds;
    // A painted frame's time may be a little earlier than that of the last key.
    if (seconds < 0) return runOn;
    const drift = estimate - runOn;
    const isFarOff = Math.abs(drift) > MOST_DRIFT_SECONDS * rate;
    const share = isFarOff ? 1 : Math.min(1, seconds / CATCH_UP_SECONDS);
    this.#last = { tick: runOn + drift * share, now };
    return this.#last.tick;
  }
}
