// Gamepads as a device. The numbers of axes and buttons are those of the "standard" mapping.

/** A worn stick rests this far from its centre. */
const DEAD_ZONE = 0.2;
/** A stick that springs back must not turn the aim on its way. */
const AIMING_ZONE = 0.4;
const TRIGGERS = [
  { index: 7, name: "RT" },
  { index: 6, name: "LT" },
  { index: 5, name: "RB" },
  { index: 4, name: "LB" },
];
const FACES = [
  { index: 0, name: "A" },
  { index: 1, name: "B" },
  { index: 2, name: "X" },
  { index: 3, name: "Y" },
];
const START = 9;
const [UP, DOWN, LEFT, RIGHT] = [12, 13, 14, 15];
const IDLE = { pressed: [] };

function connectedPads() {
  try {
    return navigator.getGamepads().filter(Boolean);
  } catch {
    // A browser may withhold gamepads from a frame, or from a page without HTTPS.
    return [];
  }
}

const isDown = (pad, index) => Boolean(pad.buttons[index]?.pressed);

/** The d-pad, or else the left stick, which rises from 0 at the dead zone's edge. */
function moveOf(pad) {
  const across = isDown(pad, RIGHT) - isDown(pad, LEFT);
  const down = isDown(pad, DOWN) - isDown(pad, UP);
  if (across || down) return [across, down];
  const [x = 0, y = 0] = pad.axes;
  const length = Math.hypot(x, y);
  if (length <= DEAD_ZONE) return null;
  const push = Math.min(1, (length - DEAD_ZONE) / (1 - DEAD_ZONE));
  return [(x * push) / length, (y * push) / length];
}

function aimOf(pad) {
  // On a pad of an unknown layout, these axes may be triggers, which rest far from 0.
  if (pad.mapping !== "standard") return null;
  const [, , x = 0, y = 0] = pad.axes;
  return Math.hypot(x, y) > AIMING_ZONE ? Math.atan2(y, x) : null;
}

export class GamepadDevice {
  #hub;
  /** The game's buttons, each with the pad's `keys` for it. */
  #buttons;
  #reading = IDLE;
  #wasStartDown = false;

  constructor(hub) {
    this.#hub = hub;
    const { buttons } = hub.declared;
    // Up to four buttons each get both a trigger and a face button.
    const keysAt = (place) =>
      buttons.length <= TRIGGERS.length
        ? [TRIGGERS[place], FACES[place]]
        : [[...TRIGGERS, ...FACES][place]];
    this.#buttons = buttons.map((button, place) => ({ ...button, keys: keysAt(place) }));
  }

  get legend() {
    const { stickLabel, aimLabel } = this.#hub;
    const named = ({ keys, label }) => [keys.map(({ name }) => name).join(" / "), label];
    const sticks = [
      stickLabel && ["Left stick", stickLabel],
      aimLabel && ["Right stick", aimLabel],
    ];
    return [...sticks.filter(Boolean), ...this.#buttons.map(named)];
  }

  /** Reads the first pad that is being used. */
  poll() {
    const pads = document.hasFocus() ? connectedPads() : [];
    const isUsed = ({ move, aim, pressed }) => move || aim !== null || pressed.length > 0;
    const reading = pads.map((pad) => this.#readingOf(pad)).find(isUsed);
    this.#reading = reading ?? IDLE;
    if (reading) this.#hub.used(this);
    if (reading && reading.aim !== null) this.#hub.aimed(this);

    const isStartDown = pads.some((pad) => isDown(pad, START));
    if (isStartDown && !this.#wasStartDown) this.#hub.confirm();
    this.#wasStartDown = isStartDown;
  }

  read() {
    return this.#reading;
  }

  release() {
    this.#reading = IDLE;
  }

  #readingOf(pad) {
    const down = this.#buttons.filter(({ keys }) => keys.some(({ index }) => isDown(pad, index)));
    return { move: moveOf(pad), aim: aimOf(pad), pressed: down.map(({ name }) => name) };
  }
}
