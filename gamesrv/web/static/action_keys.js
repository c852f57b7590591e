// The keyboard as a device for a game's stick and buttons.

import { isElsewhere, keyName, keyOf, latinKeyOf } from "./keys.js";

/** By `KeyboardEvent.code`, so that the four letters lie alike on every layout. */
const WAYS = {
  KeyW: "up",
  KeyA: "left",
  KeyS: "down",
  KeyD: "right",
  ArrowUp: "up",
  ArrowLeft: "left",
  ArrowDown: "down",
  ArrowRight: "right",
};
const MOUSE_NAMES = { Click: "Click", RightClick: "Right click" };

// A key is known by its place, since Shift may change what a key types while it is held.
const sourceOf = (event) => event.code || keyOf(event);

export class KeyDevice {
  #hub;
  /** What each key that is down does, as `{way}` or `{buttons}`. */
  #held = new Map();

  constructor(hub) {
    this.#hub = hub;
    const { signal } = hub;
    addEventListener("keydown", (event) => this.#press(event), { signal });
    addEventListener("keyup", (event) => this.#lift(event), { signal });
  }

  get stickLegend() {
    return this.#hub.declared.stick ? [["WASD", this.#hub.stickLabel]] : [];
  }

  get legend() {
    const nameOf = (key) => MOUSE_NAMES[key] ?? keyName(key);
    const bound = this.#hub.declared.buttons.filter(({ keys }) => keys.length > 0);
    return bound.map(({ keys, label }) => [keys.map(nameOf).join(" / "), label]);
  }

  read() {
    const uses = [...this.#held.values()];
    const goes = (way) => Number(uses.some((use) => use.way === way));
    return {
      move: [goes("right") - goes("left"), goes("down") - goes("up")],
      pressed: uses.flatMap((use) => use.buttons ?? []),
    };
  }

  release() {
    this.#held.clear();
  }

  /** What a key does, or null. A key that the game has named is not also a key of the stick. */
  #useOf(event) {
    const { stick, buttons } = this.#hub.declared;
    const names = [keyOf(event), latinKeyOf(event)];
    const bound = buttons.filter(({ keys }) => keys.some((key) => names.includes(keyOf({ key }))));
    if (bound.length > 0) return { buttons: bound.map(({ name }) => name) };
    const way = WAYS[event.code];
    return stick && way && !names.some(this.#hub.isTaken) ? { way } : null;
  }

  #press(event) {
    // While Cmd is down, macOS does not say when other keys come up.
    if (event.metaKey) this.release();
    const use = isElsewhere(event) ? null : this.#useOf(event);
    if (!use || !this.#hub.mayPlay()) return;
    event.preventDefault();
    this.#held.set(sourceOf(event), use);
    this.#hub.used(this);
    this.#hub.changed();
  }

  #lift(event) {
    if (this.#held.delete(sourceOf(event))) this.#hub.changed();
  }
}
