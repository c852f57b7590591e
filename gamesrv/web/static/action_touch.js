// A touch screen as a device: sticks that appear under the thumbs, and buttons over the stage.

import { el } from "./dom.js";
import { isOnWidget, takeKeysBack } from "./keys.js";

/** How far a thumb pushes a stick for full speed, in CSS pixels. */
const REACH = 44;
/** A thumb that rests moves by this share of the reach. */
const DEAD_ZONE = 0.15;

/** A stick whose centre is where the thumb came down, and which trails a thumb that slides on. */
class FloatingStick {
  pointerId = null;
  /** Whether the thumb has left the dead zone since it came down. */
  wasPushed = false;
  #centre = [0, 0];
  #offset = [0, 0];

  constructor(kind, label) {
    const knob = el("div.knob", null, label);
    this.element = el(`div.thumb-stick.${kind}`, { "aria-hidden": "true" }, knob);
  }

  /** The stick's position, of length 1 at most, or null within the dead zone. */
  get push() {
    const push = this.#offset.map((part) => part / REACH);
    return Math.hypot(...push) > DEAD_ZONE ? push : null;
  }

  take({ pointerId, clientX, clientY }) {
    this.pointerId = pointerId;
    this.wasPushed = false;
    this.#centre = [clientX, clientY];
    this.#draw();
  }

  slide({ clientX, clientY }) {
    const across = clientX - this.#centre[0];
    const down = clientY - this.#centre[1];
    const scale = REACH / Math.max(REACH, Math.hypot(across, down));
    this.#offset = [across * scale, down * scale];
    this.#centre = [clientX - this.#offset[0], clientY - this.#offset[1]];
    if (this.push) this.wasPushed = true;
    this.#draw();
  }

  release() {
    if (this.pointerId === null) return;
    this.pointerId = null;
    this.#offset = [0, 0];
    this.#draw();
  }

  #draw() {
    const { classList, style } = this.element;
    classList.toggle("held", this.pointerId !== null);
    style.setProperty("--x", `${this.#centre[0]}px`);
    style.setProperty("--y", `${this.#centre[1]}px`);
    style.setProperty("--push", `${this.#offset[0]}px ${this.#offset[1]}px`);
  }
}

export class TouchDevice {
  element;
  #hub;
  #stage;
  #moveStick;
  #aimStick;
  /** The game's button that the aiming stick holds, if any. */
  #trigger;
  #isTapping = false;
  /** The on-screen button that each finger holds. */
  #held = new Map();

  constructor(hub, stage) {
    this.#hub = hub;
    this.#stage = stage;
    const { declared, signal } = hub;
    this.#trigger = declared.aim ? declared.buttons[0] : null;
    this.#moveStick = declared.stick ? new FloatingStick("moving", hub.stickLabel) : null;
    this.#aimStick = declared.aim
      ? new FloatingStick("aiming", this.#trigger?.label ?? hub.aimLabel)
      : null;
    const buttons = declared.buttons.filter((button) => button !== this.#trigger);
    this.element = el(
      "div.touch",
      { hidden: true },
      this.#sticks.map((stick) => stick.element),
      el(
        "div.thumb-buttons",
        null,
        buttons.map((button) => this.#button(button)),
      ),
    );
    stage.element.classList.add("steered");
    stage.element.addEventListener("pointerdown", (event) => this.#touch(event), { signal });
    // The window hears a finger wherever it slides.
    addEventListener("pointermove", (event) => this.#slide(event), { signal });
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, (event) => this.#lift(event), { signal });
    }
  }

  get legend() {
    const hasBoth = this.#sticks.length === 2;
    const { stickLabel, aimLabel } = this.#hub;
    const aiming = this.#trigger ? `${aimLabel} and ${this.#trigger.label}` : aimLabel;
    return [
      this.#moveStick && [hasBoth ? "Left thumb" : "Drag", stickLabel],
      this.#aimStick && [hasBoth ? "Right thumb" : "Drag", aiming],
    ].filter(Boolean);
  }

  show(isShown) {
    if (this.element.hidden === isShown) this.element.hidden = !isShown;
  }

  read() {
    const pressed = [...this.#held.values()].map((button) => button.name);
    const aiming = this.#aimStick?.push;
    if (this.#trigger && (aiming || this.#isTapping)) pressed.push(this.#trigger.name);
    const aim = aiming && Math.atan2(aiming[1], aiming[0]);
    return { move: this.#moveStick?.push, aim, pressed };
  }

  release() {
    for (const stick of this.#sticks) stick.release();
    for (const button of this.#held.values()) button.classList.remove("held");
    this.#held.clear();
  }

  get #sticks() {
    return [this.#moveStick, this.#aimStick].filter(Boolean);
  }

  #button({ name, label }) {
    const button = el("button", { name, tabIndex: -1 }, label);
    button.oncontextmenu = (event) => event.preventDefault();
    button.onpointerdown = ({ pointerId }) => {
      this.#held.set(pointerId, button);
      button.classList.add("held");
      this.#hub.changed();
    };
    // With the focus, the button would take Space from the game.
    button.onmousedown = (event) => event.preventDefault();
    return button;
  }

  #touch(event) {
    if (event.pointerType === "mouse" || isOnWidget(event)) return;
    takeKeysBack();
    if (!this.#hub.mayPlay()) return;
    this.#hub.used(this);
    const { left, width } = this.#stage.element.getBoundingClientRect();
    const stick = this.#sticks.at(event.clientX < left + width / 2 ? 0 : -1);
    if (stick?.pointerId === null) stick.take(event);
  }

  #slide(event) {
    const stick = this.#sticks.find(({ pointerId }) => pointerId === event.pointerId);
    if (!stick) return;
    stick.slide(event);
    if (stick === this.#aimStick) this.#hub.aimed(this);
    this.#hub.changed();
  }

  #lift({ type, pointerId }) {
    const stick = this.#sticks.find((one) => one.pointerId === pointerId);
    const button = this.#held.get(pointerId);
    if (!stick && !button) return;
    // A tap on the aiming side presses its button once, with the aim as it is.
    if (stick && stick === this.#aimStick && !stick.wasPushed && type === "pointerup") {
      this.#isTapping = true;
      this.#hub.changed();
      this.#isTapping = false;
    }
    stick?.release();
    button?.classList.remove("held");
    this.#held.delete(pointerId);
    this.#hub.changed();
  }
}
