import { ignore } from "./refusal.js";
/** @import { Link } from "./link.js" */

/** Makes a player's moves from place to place one at a time. */
export class Moves {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #online;

  /** @param {() => Promise<Link>} online */
  constructor(online) {
    this.#online = online;
  }

  /** @param {(link: Link) => Promise<void>} step */
  make(step) {
    const moved = this.#last.then(async () => {
      const link = await this.#online();
      // Or they would be played in the next world.
      link.releaseInputs();
      await step(link);
    });
    this.#last = moved.catch(ignore);
    return moved;
  }

  /** Later moves wait for this too, and it is given back. @param {Promise<void>} change */
  waitFor(change) {
    this.#last = Promise.allSettled([this.#last, change]);
    return change;
  }
}
