import { ignore } from "./refusal.js";
/** @import { Link } from "./link.js" */

/** Makes a player's moves from place to place one at a time. */
export class Moves {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** A login that is under way. @type {Promise<void> | null} */
  #change = null;
  #online;

  /** @param {() => Promise<Link>} online */
  constructor(online) {
    this.#online = online;
  }

  /** @param {(link: Link) => Promise<void>} step */
  make(step) {
    const change = this.#change;
    const moved = this.#last.then(async () => {
      await change;
      const link = await this.#online();
      // Or they would be played in the next world.
      link.releaseInputs();
      await step(link);
    });
    this.#last = moved.catch(ignore);
    return moved;
  }

  /**
   * Moves that are made meanwhile wait for this, and fail with it. It is given back.
   * @param {Promise<void>} change
   */
  waitFor(change) {
    this.#change = change;
    change.catch(ignore).then(() => this.#change === change && (this.#change = null));
    return change;
  }
}
