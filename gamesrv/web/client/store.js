import { LOBBY } from "./state.js";
/** @import { ServerEvent, State } from "./state.js" */

/** Holds the state, and tells listeners of its changes and of events. */
export class Store {
  /** @type {Readonly<State>} */
  state = Object.freeze({ ...LOBBY, link: "connecting", problem: null, me: null, admin: false });
  #bus = new EventTarget();
  #changed;

  /** @param {(state: State, before: State) => void} changed It is called ahead of all listeners. */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @param {Partial<State>} changes */
  set(changes) {
    const before = this.state;
    const keys = /** @type {(keyof State)[]} */ (Object.keys(changes));
    if (keys.every((key) => changes[key] === before[key])) return;
    this.state = Object.freeze({ ...before, ...changes });
    this.#changed(this.state, before);
    this.#bus.dispatchEvent(new Event("state"));
  }

  /** @param {ServerEvent} event */
  tell(event) {
    this.#bus.dispatchEvent(new CustomEvent("event", { detail: event }));
  }

  /**
   * @param {(state: State, before: State | null) => void} listener
   * @param {AbortSignal} [signal]
   */
  subscribe(listener, signal) {
    let seen = this.state;
    const tell = () => {
      const before = seen;
      seen = this.state;
      if (seen !== before) listener(seen, before);
    };
    this.#bus.addEventListener("state", tell, { signal });
    if (!signal?.aborted) listener(seen, null);
    return () => this.#bus.removeEventListener("state", tell);
  }

  /**
   * @param {(event: ServerEvent) => void} listener
   * @param {AbortSignal} [signal]
   */
  listen(listener, signal) {
    const tell = (/** @type {Event} */ event) =>
      listener(/** @type {CustomEvent} */ (event).detail);
    this.#bus.addEventListener("event", tell, { signal });
    return () => this.#bus.removeEventListener("event", tell);
  }
}
