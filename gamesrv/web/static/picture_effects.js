// Gives the parts that a view has at a moment, and sets off those that have just appeared.

const MOST_BURSTS = 64;

export class Effects {
  #looks;
  #sound;
  /** For each timed part, when it appeared, by the id of its thing. It is null before any view. */
  #appeared = null;
  #bursts = [];

  /** `looks` has the parts by kind, and `sound(values, thing)` is called for each new sound. */
  constructor(looks, sound) {
    this.#looks = looks;
    this.#sound = sound;
  }

  /** Takes the next view as a first one, in which nothing counts as new. */
  forget() {
    this.#appeared = null;
    this.#bursts = [];
  }

  /**
   * The parts to paint for a view at `time`, in seconds. `exact` has the things as they were
   * last sent, without interpolation.
   */
  partsAt({ things, followed }, exact, time) {
    const before = this.#appeared;
    this.#appeared = new Map();
    const shown = [];
    for (const id in things) {
      const thing = things[id];
      for (const part of this.#looks.get(thing._kind) ?? []) {
        const values = part.valuesFor(thing, exact[id], thing === things[followed]);
        if (!values) continue;
        const { kind, layer } = part;
        let opacity = values.opacity;
        if (part.isTimed) {
          const since = before?.get(part)?.get(id);
          this.#note(part, id, since ?? time);
          if (before && since === undefined) this.#setOff(part, values, thing, id, time);
          if (kind === "burst" || kind === "sound") continue;
          opacity *= 1 - (time - (since ?? time)) / values.fades;
        }
        if (opacity > 0) shown.push({ kind, layer, x: thing.x, y: thing.y, values, opacity });
      }
    }
    return shown.concat(this.#burstsAt(time));
  }

  #note(part, id, since) {
    if (!this.#appeared.has(part)) this.#appeared.set(part, new Map());
    this.#appeared.get(part).set(id, since);
  }

  #setOff({ kind, layer }, values, thing, id, time) {
    if (kind === "sound") this.#sound(values, thing);
    if (kind !== "burst") return;
    this.#bursts.push({
      kind,
      layer,
      x: thing.x,
      y: thing.y,
      values: { ...values, seed: Number(id) },
      opacity: values.opacity,
      since: time,
    });
    if (this.#bursts.length > MOST_BURSTS) this.#bursts.shift();
  }

  #burstsAt(time) {
    for (const { values, since } of this.#bursts) {
      values.progress = Math.max(0, time - since) / values.seconds;
    }
    this.#bursts = this.#bursts.filter(({ values }) => values.progress < 1);
    return this.#bursts;
  }
}
