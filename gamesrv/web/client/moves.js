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
      // Otherwise, inputs that are held up would be played in the next world.
      link.releaseInputs();
      await step(link);
    });
    this.#last = moved.catch(ignore);
    return moved;
  }

  /**
   * Makes the moves that are asked for during a login wait for it, and fail with it. Gives the login.
   * @param {Promise<void>} change
   */
  waitFor(change) {
    this.#change = change;
    change.catch(ignore).then(() => {
      if (this.#change === change) this.#change = null;
    });
    return change;
  }
}
