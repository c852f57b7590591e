/** A browser's storage. Without it, or where it is forbidden, values last as long as the client. */
export class Shelf {
  #kind;
  #prefix;
  /** @type {Map<string, any> | null} */
  #memory;

  /**
   * @param {"localStorage" | "sessionStorage"} kind
   * @param {string | null} prefix
   */
  constructor(kind, prefix) {
    this.#kind = kind;
    this.#prefix = prefix;
    this.#memory = prefix === null || !globalThis.document ? new Map() : null;
  }

  /** @param {string} key */
  get(key) {
    if (this.#memory) return this.#memory.get(key) ?? null;
    try {
      return JSON.parse(globalThis[this.#kind].getItem(this.#prefix + key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  set(key, value) {
    try {
      if (!this.#memory) globalThis[this.#kind].setItem(this.#prefix + key, JSON.stringify(value));
    } catch {
      this.#memory = new Map();
    }
    this.#memory?.set(key, value);
  }
}
