// The values of controls: how they are checked and rounded, and how an input words them.

import { TURN, shortWay } from "./blend.js";
import { limited } from "./steering.js";
/** @import { Controls, ControlValue } from "./state.js" */

/** @typedef {"stick" | "aim" | "button"} ControlKind */

const CONTROL_FORMS = {
  stick: "a stick, and takes [x, y] with two finite numbers",
  aim: "an aim, and takes a finite number of radians",
  button: "a button, and takes true or false",
};

/**
 * Gives the kind of each of a game's controls, by name.
 * @param {Controls | null} controls
 * @returns {Map<string, ControlKind>}
 */
export function controlKinds(controls) {
  const kinds = new Map();
  if (controls?.stick) kinds.set(controls.stick, "stick");
  if (controls?.aim) kinds.set(controls.aim, "aim");
  for (const { name } of controls?.buttons ?? []) kinds.set(name, "button");
  return kinds;
}

/**
 * Gives the kind of control that takes this value, or null if none does.
 * @param {unknown} value
 * @returns {ControlKind | null}
 */
export function kindTaking(value) {
  if (typeof value === "boolean") return "button";
  if (Number.isFinite(value)) return "aim";
  if (!Array.isArray(value) || value.length !== 2) return null;
  return Number.isFinite(value[0]) && Number.isFinite(value[1]) ? "stick" : null;
}

/**
 * Gives the values as they will be sent, or throws if one does not fit.
 * @param {Record<string, ControlValue>} values
 * @param {Map<string, ControlKind> | null} kinds Null while the game's controls are not known.
 */
export function checkedControls(values, kinds) {
  if (typeof values !== "object" || values === null || Array.isArray(values)) {
    throw new TypeError("Controls are set with an object, such as {fire: true}");
  }
  /** @type {Map<string, ControlValue>} */
  const checked = new Map();
  for (const [name, value] of Object.entries(values)) {
    const kind = kinds ? kinds.get(name) : kindTaking(value);
    if (kinds && !kind) {
      const names = [...kinds.keys()].join(", ") || "none";
      throw new TypeError(`The game has no control "${name}". It has ${names}`);
    }
    if (!kind) throw new TypeError(`The control "${name}" takes [x, y], an angle, true or false`);
    if (kind !== kindTaking(value)) throw new TypeError(`"${name}" is ${CONTROL_FORMS[kind]}`);
    checked.set(name, roundedControl(value));
  }
  return checked;
}

/**
 * Rounds a number to the nearest of so many parts of one. A half goes up.
 * @param {number} number
 * @param {number} parts
 */
export function roundedTo(number, parts) {
  return Math.floor(number * parts + 0.5) / parts;
}

/**
 * @param {ControlValue} value
 * @returns {ControlValue}
 */
function roundedControl(value) {
  if (typeof value === "boolean") return value;
  if (typeof value === "number") return roundedTo(shortWay(value, TURN), 1000);
  const [x, y] = limited(value[0], value[1]);
  return [roundedTo(x, 100), roundedTo(y, 100)];
}

/** Gives a value as it stands after `=` in an input. @param {ControlValue} value */
export function controlText(value) {
  if (typeof value === "boolean") return value ? "1" : "0";
  if (typeof value === "number") return String(value);
  return `${value[0]},${value[1]}`;
}
