// Plays the sounds of a picture: quieter with distance, and only a few at a time.

import { playRecording, tone } from "./sound.js";

/** At most `MOST_SOUNDS` begin within `WINDOW_MS`. Half of them are kept for loud ones. */
const MOST_SOUNDS = 8;
const WINDOW_MS = 250;
const LOUD = 0.6;
const FAINTEST = 0.03;
/** A browser refuses to slide a note to a pitch that is all but 0. */
const LOWEST_HERTZ = 1;
/** A sound is heard up to this many times as far as the picture's corners are from its centre. */
const EARSHOT = 1.5;

export class Sounds {
  #asset;
  /** When each of the recent sounds began. */
  #begun = [];
  /** The files that could not be played, and are not asked for again. */
  #failed = new Set();

  constructor(asset) {
    this.#asset = asset;
  }

  /** Plays a part's sound. `distance` is 0 at the listener, and 1 as far away as a corner. */
  play({ path, pitch, to, seconds, wave, volume }, distance) {
    const nearness = Math.max(0, 1 - distance / EARSHOT) ** 2;
    const heard = Math.min(1, volume) * nearness;
    if (heard < FAINTEST || !this.#takeTurn(nearness)) return;
    if (path === null) {
      if (Math.min(pitch, to ?? pitch) >= LOWEST_HERTZ) {
        tone({ pitch, to: to ?? pitch, seconds, wave, volume: heard });
      }
    } else if (!this.#failed.has(path)) {
      playRecording(this.#asset(path), heard).catch(() => this.#failed.add(path));
    }
  }

  #takeTurn(nearness) {
    const now = performance.now();
    this.#begun = this.#begun.filter((time) => now - time < WINDOW_MS);
    if (this.#begun.length >= (nearness >= LOUD ? MOST_SOUNDS : MOST_SOUNDS / 2)) return false;
    this.#begun.push(now);
    return true;
  }
}
