// The mouse as a device: it aims and presses buttons. In a game without an aim, it can steer.

import { isOnWidget, takeKeysBack } from "./keys.js";
import { client } from "./player.js";

/** The bit of `PointerEvent.buttons` for each key of the mouse that a game's button may name. */
const BITS = { Click: 1, RightClick: 2 };
/** A thing that the mouse steers slows down once it is this near to the pointer, in seconds. */
const BRAKING_SECONDS = 0.15;

export class MouseDevice {
  #hub;
  #stage;
  /** The pointer's last place in the window. It stays when the pointer leaves. */
  #pointer = null;
  /** The bits of the buttons that are down, if the first of them went down on the stage. */
  #down = 0;
  /** Whether the mouse has ever been able to steer. The legend must not change at each respawn. */
  #offersSteering = false;

  constructor(hub, stage) {
    this.#hub = hub;
    this.#stage = stage;
    const { signal } = hub;
    stage.element.addEventListener("pointerdown", (event) => this.#press(event), { signal });
    // A second button comes as a move, and the window hears what happens beyond the stage.
    for (const type of ["pointermove", "pointerup", "pointercancel"]) {
      addEventListener(type, (event) => this.#follow(event), { signal });
    }
    const keepMenuShut = (event) => hub.mayPlay() && event.preventDefault();
    stage.element.addEventListener("contextmenu", keepMenuShut, { signal });
  }

  get legend() {
    if (this.#hub.declared.aim) return [["Mouse", this.#hub.aimLabel]];
    return this.#offersSteering ? [["Hold the mouse", "Go there"]] : [];
  }

  /** Adds steering to the legend once a view shows that it works. */
  poll() {
    if (this.#offersSteering || !this.#steers) return;
    this.#offersSteering = true;
    this.#hub.legendChanged();
  }

  read() {
    const { aim, buttons } = this.#hub.declared;
    const isDown = (key) => Boolean(this.#down & BITS[key]);
    const pressed = buttons.filter(({ keys }) => keys.some(isDown)).map(({ name }) => name);
    const isSteering = this.#steers && isDown("Click");
    if (!this.#pointer || !(aim || isSteering)) return { pressed };
    const { angle, push } = this.#bearing();
    const move = isSteering ? [push * Math.cos(angle), push * Math.sin(angle)] : null;
    return { move, aim: angle, pressed };
  }

  release() {
    this.#down = 0;
  }

  /** Whether the left button steers, as it does if the game has no other use for the mouse. */
  get #steers() {
    // Under a game's own movement, as for a car, the stick need not point the way to go.
    if (!client.state.view?.space?.steering) return false;
    const { stick, aim, buttons } = this.#hub.declared;
    return Boolean(stick) && !aim && !buttons.some(({ keys }) => keys.includes("Click"));
  }

  /** The angle from the player's thing to the pointer, and how far to push the stick that way. */
  #bearing() {
    const { x, y } = this.#pointer;
    const point = this.#stage.pointAt(x, y);
    const angle = point && client.angleTo(point.x, point.y);
    if (Number.isFinite(angle)) return { angle, push: this.#steers ? pushTowards(point) : 1 };
    // Without a camera to ask, the player is taken to be in the middle of the stage.
    const { left, top, width, height } = this.#stage.element.getBoundingClientRect();
    return { angle: Math.atan2(y - top - height / 2, x - left - width / 2), push: 1 };
  }

  #press(event) {
    if (event.pointerType !== "mouse" || isOnWidget(event)) return;
    takeKeysBack();
    if (!this.#hub.mayPlay()) return;
    this.#down = event.buttons;
    this.#follow(event);
    this.#hub.used(this);
    this.#hub.changed();
  }

  #follow({ pointerType, clientX, clientY, buttons }) {
    if (pointerType !== "mouse") return;
    // A browser also reports a move when the page changes under a pointer that lies still.
    const hasMoved = clientX !== this.#pointer?.x || clientY !== this.#pointer?.y;
    this.#pointer = { x: clientX, y: clientY };
    if (hasMoved) this.#hub.aimed(this);
    if (this.#down && buttons !== this.#down) {
      this.#down = buttons;
      this.#hub.changed();
    }
  }
}

/** From 0 to 1. It falls off near the point, or the thing would shake to and fro across it. */
function pushTowards({ x, y }) {
  const view = client.smoothView();
  const own = view?.things[view.followed];
  const speed = view?.space.steering?.speed;
  if (!own || !speed) return 1;
  return Math.min(1, Math.hypot(x - own.x, y - own.y) / (speed * BRAKING_SECONDS));
}
