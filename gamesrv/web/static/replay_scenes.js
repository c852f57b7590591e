// The scenes of a replay, which are loaded part by part.

export class Scenes {
  /** Those that have been loaded, from the first on. */
  list = [];
  #part;
  #names;
  #signal;
  /** The number of the next part's first scene, or null once all are loaded. */
  #next = 1;
  /** The index of the first scene of the part that was loaded last. */
  #lastPartAt = 0;
  /** The `#next` that was last asked for ahead of need. It is tried only once. */
  #askedAhead = null;
  #loading = Promise.resolve();

  /** `part(from)` loads a part, and `names` are the players' by seat, unless a scene has others. */
  constructor(part, names, signal) {
    this.#part = part;
    this.#names = names;
    this.#signal = signal;
  }

  get isComplete() {
    return !this.#next;
  }

  /** Loads parts until the scene at `index` and the next one are there. */
  async reach(index) {
    const isLacking = () => this.#next && this.list.length <= index + 1 && !this.#signal.aborted;
    // What is there already must not wait for a part that is being loaded ahead.
    if (!isLacking()) return;
    await this.#inTurn(async () => {
      while (isLacking()) await this.#loadPart();
    });
  }

  /** Begins to load another part if `index` is in the last, since the server may take seconds. */
  loadAhead(index) {
    if (index < this.#lastPartAt || this.#askedAhead === this.#next) return;
    this.#askedAhead = this.#next;
    // If this fails, the part is asked for again when it is needed.
    this.reach(this.list.length).catch(() => {});
  }

  /** Forgets all scenes, so that they are loaded anew. */
  clear() {
    return this.#inTurn(() => {
      this.list = [];
      this.#next = 1;
      this.#askedAhead = null;
    });
  }

  #inTurn(action) {
    this.#loading = this.#loading.then(action, action);
    return this.#loading;
  }

  async #loadPart() {
    const { scenes, next } = await this.#part(this.#next);
    // In a drop-in game, a scene names the players only if they have changed.
    scenes.forEach((scene, index) => {
      scene.names ??= scenes[index - 1]?.names ?? this.#names;
    });
    this.#lastPartAt = this.list.length;
    this.list = this.list.concat(scenes);
    this.#next = next;
  }
}
