// Holds the player's controls, and decides which of their values to send, and when.

import { checkedControls, controlText, kindTaking } from "./control_values.js";
/** @import { ControlKind } from "./control_values.js" */
/** @import { ControlValue } from "./state.js" */

const STICK_AT_REST = "0,0";
const BUTTON_AT_REST = "0";
/** Controls take 80 of the 100 inputs a second that the server allows. */
const INPUT_COST_MS = 12.5;
/** So many inputs may go at the same moment. */
const INPUT_BURST = 8;

export class HeldControls {
  /** How long a moving aim or stick waits between two inputs, in milliseconds. */
  gap = 0;
  /** Null while the game's controls are not known. @type {Map<string, ControlKind> | null} */
  #kinds = null;
  /** Those that the player has set. @type {Map<string, ControlValue>} */
  #values = new Map();
  /** What the server has, as text. @type {Map<string, string>} */
  #sent = new Map();
  /** The buttons whose press has not been sent. They may be up again. @type {Set<string>} */
  #presses = new Set();
  #sentAt = -Infinity;
  #stickSentAt = -Infinity;
  /** When the inputs so far would all have gone, if each had waited for its cost. */
  #paidAt = -Infinity;

  /**
   * Takes up a game's controls, and drops the values that do not fit them.
   * @param {Map<string, ControlKind> | null} kinds
   */
  declare(kinds) {
    this.#kinds = kinds;
    if (!kinds) return;
    for (const [name, value] of this.#values) {
      if (kinds.get(name) !== kindTaking(value)) this.#values.delete(name);
    }
  }

  /** Changes these values, or none of them if one does not fit. @param {Record<string, ControlValue>} values */
  set(values) {
    for (const [name, value] of checkedControls(values, this.#kinds)) {
      if (value === true && this.#values.get(name) !== true) this.#presses.add(name);
      this.#values.set(name, value);
    }
  }

  /** The present aim, or null if none has been set. */
  get aim() {
    return [...this.#values.values()].find((value) => typeof value === "number") ?? null;
  }

  /** Makes every value due, for a server that may have lost them. */
  sendAll() {
    this.#sent.clear();
    this.#presses.clear();
    this.#sentAt = -Infinity;
    this.#stickSentAt = -Infinity;
  }

  /** Makes due only what the player is holding. An aim that is left from earlier is no sign of life. */
  sendHeld() {
    this.sendAll();
    for (const [name, kind] of this.#kinds ?? []) {
      const value = this.#values.get(name);
      if (kind === "stick") this.#sent.set(name, STICK_AT_REST);
      else if (kind === "button") this.#sent.set(name, BUTTON_AT_REST);
      else if (value !== undefined) this.#sent.set(name, controlText(value));
    }
  }

  /** The time from which the next input may go. It is Infinity if nothing has changed. */
  get dueAt() {
    const times = [...this.#changes()].map(([name, value]) => this.#changeDueAt(name, value));
    const affordableAt = this.#paidAt - (INPUT_BURST - 1) * INPUT_COST_MS;
    return Math.max(Math.min(...times), affordableAt);
  }

  /** Gives the values that have changed, and counts them as sent. @param {number} now */
  take(now) {
    const changes = this.#changes();
    for (const [name, value] of changes) {
      this.#sent.set(name, controlText(value));
      if (value === true) this.#presses.delete(name);
      if (kindTaking(value) === "stick") this.#stickSentAt = now;
    }
    this.#sentAt = now;
    this.#paidAt = Math.max(this.#paidAt, now) + INPUT_COST_MS;
    return changes;
  }

  /** The values that the server lacks, in the game's order. */
  #changes() {
    /** @type {Map<string, ControlValue>} */
    const changes = new Map();
    for (const name of this.#kinds?.keys() ?? []) {
      const sent = this.#sent.get(name);
      // A press that waits goes next, unless the release before it has yet to go.
      const value = this.#presses.has(name) ? sent !== "1" : this.#values.get(name);
      if (value !== undefined && controlText(value) !== sent) changes.set(name, value);
    }
    return changes;
  }

  /**
   * @param {string} name
   * @param {ControlValue} value
   */
  #changeDueAt(name, value) {
    const kind = kindTaking(value);
    if (kind === "button") return -Infinity;
    if (kind === "aim") return this.#sentAt + this.gap;
    const startsOrStops = [this.#sent.get(name), controlText(value)].includes(STICK_AT_REST);
    return startsOrStops ? -Infinity : this.#stickSentAt + this.gap;
  }
}
