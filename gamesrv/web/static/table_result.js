// Which result a table shows. It stays until it has been read, whatever others do meanwhile.

import { client } from "./player.js";

/** For how long after its arrival a result outlasts the start of the next match. */
const READING_MS = 10_000;

export class ShownResult {
  /** The record whose panel the player has closed. */
  #dismissed = null;
  /** The client's state and the board's scores, as they were with a result that may be unread. */
  #unread = null;
  #timer;
  #changed;

  constructor(signal, changed) {
    this.#changed = changed;
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** An unread result as `{state, scores}`, once the next match has replaced it. Otherwise null. */
  get overtaken() {
    return client.state.result ? null : this.#unread;
  }

  /** Keeps the state's new result, in a game whose next match any one player can begin. */
  keep(state, scores) {
    this.markRead();
    this.#unread = { state, scores };
    this.#timer = setTimeout(() => {
      this.markRead();
      this.#changed();
    }, READING_MS);
  }

  markRead() {
    clearTimeout(this.#timer);
    this.#unread = null;
  }

  isDismissed(result) {
    return result?.record === this.#dismissed;
  }

  dismiss(result) {
    this.markRead();
    this.#dismissed = result.record;
    this.#changed();
  }

  reopen() {
    this.#dismissed = null;
    this.#changed();
  }
}
