// Combines keys, the mouse, a gamepad and touch into a game's stick, aim and buttons.
//
// Each device has `read()`, which gives what it holds now as `{move, aim, pressed}`, `release()`,
// which forgets that, and `legend`, its controls as pairs of what to press and what that does.

import { GamepadDevice } from "./action_gamepad.js";
import { KeyDevice } from "./action_keys.js";
import { MouseDevice } from "./action_mouse.js";
import { TouchDevice } from "./action_touch.js";
import { titled } from "./dom.js";
import { isTyping } from "./keys.js";

/** The sum of the devices' sticks, shortened to a length of 1 if it is longer. */
function sumOf(sticks) {
  const x = sticks.reduce((sum, [across]) => sum + across, 0);
  const y = sticks.reduce((sum, [, down]) => sum + down, 0);
  const length = Math.max(1, Math.hypot(x, y));
  return [x / length, y / length];
}

/** What a stick or an aim is called on the page: "Turn wheel" for `turn_wheel`. */
const labelOf = (name) => name && titled(name.replaceAll("_", " "));

export class ActionControls {
  #declared;
  #host;
  #keys;
  #mouse;
  #gamepad;
  #touch;
  #devices;
  /** The device that the player used last. */
  #inUse;
  /** The device that aimed last. A mouse that lies still must not take the aim from a gamepad. */
  #aiming = null;
  #wasActive = false;

  /**
   * `declared` is the game's `action.controls`. `host` has `setControls(values)`, `mayPlay()`,
   * `isRunning()`, `isTaken(key)` for keys that have another use, `confirm()` for a gamepad's Start,
   * and `changed()` for when `legend` changes.
   */
  constructor(declared, stage, host, signal) {
    this.#declared = declared;
    this.#host = host;
    const hub = {
      declared,
      stickLabel: labelOf(declared.stick),
      aimLabel: labelOf(declared.aim),
      signal,
      isTaken: host.isTaken,
      confirm: host.confirm,
      mayPlay: () => this.#mayPlay,
      used: (device) => this.#use(device),
      aimed: (device) => (this.#aiming = device),
      changed: () => this.#send(),
      legendChanged: host.changed,
    };
    this.#keys = new KeyDevice(hub);
    this.#mouse = new MouseDevice(hub, stage);
    this.#gamepad = new GamepadDevice(hub);
    this.#touch = new TouchDevice(hub, stage);
    this.#devices = [this.#keys, this.#mouse, this.#gamepad, this.#touch];
    this.#inUse = matchMedia("(pointer: coarse)").matches ? this.#touch : this.#keys;

    // A page hears of no release while it lacks the focus, and is not painted while it is hidden.
    addEventListener("blur", () => this.#letGo(), { signal });
    document.addEventListener("visibilitychange", () => this.#letGo(), { signal });
    signal.addEventListener("abort", () => this.#letGo());
    const eachFrame = () => {
      if (signal.aborted) return;
      requestAnimationFrame(eachFrame);
      this.#poll();
    };
    requestAnimationFrame(eachFrame);
  }

  /** The sticks and buttons for touch, to be laid over the stage. */
  get element() {
    return this.#touch.element;
  }

  /** The controls of the device in use, as pairs of what to press and what that does. */
  get legend() {
    if (this.#inUse !== this.#keys) return this.#inUse.legend;
    return [...this.#keys.stickLegend, ...this.#mouse.legend, ...this.#keys.legend];
  }

  get #mayPlay() {
    const isElsewhere = document.hidden || isTyping() || document.querySelector("dialog[open]");
    return !isElsewhere && this.#host.mayPlay();
  }

  #use(device) {
    // The keys and the mouse are used together.
    const inUse = device === this.#mouse ? this.#keys : device;
    if (inUse === this.#inUse) return;
    this.#inUse = inUse;
    this.#host.changed();
  }

  /** A gamepad has no events, and the mouse's aim changes as the camera moves. */
  #poll() {
    this.#gamepad.poll();
    this.#mouse.poll();
    const mayPlay = this.#mayPlay;
    this.#touch.show(mayPlay && this.#inUse === this.#touch);
    if (mayPlay) this.#send();
    else this.#letGo();
  }

  #letGo() {
    for (const device of this.#devices) device.release();
    if (this.#wasActive) this.#send();
  }

  #send() {
    const { stick, aim, buttons } = this.#declared;
    const readings = new Map(this.#devices.map((device) => [device, device.read()]));
    const move = sumOf([...readings.values()].map((reading) => reading.move ?? [0, 0]));
    const pressed = [...readings.values()].flatMap((reading) => reading.pressed);
    const angle = readings.get(this.#aiming)?.aim;

    const values = Object.fromEntries(buttons.map(({ name }) => [name, pressed.includes(name)]));
    if (stick) values[stick] = move;
    // Any input gets a waiting match under way, which a mouse that merely moves must not do.
    const isActive = pressed.length > 0 || move.some((part) => part !== 0);
    const mayAim = isActive || this.#host.isRunning();
    if (aim && mayAim && Number.isFinite(angle)) values[aim] = angle;
    this.#host.setControls(values);
    this.#wasActive = isActive;
  }
}
