// Turns a tap on a game's screen into an input, the first half of a move, or a question.

import { button, dialog, el } from "./dom.js";

const leavesOf = (items) =>
  items.flatMap((item) => (item?.items ? leavesOf(item.items) : (item ?? [])));

export class Taps {
  /** The name of the tile where a move has begun. */
  chosen = null;
  #host;
  #changed;
  /** The moves on offer, by the name of the tile that they start at. */
  #moves = new Map();
  #inputs = new Set();
  #question = null;
  #undo = null;

  constructor(host, changed, signal) {
    this.#host = host;
    this.#changed = changed;
    const onKey = ({ key }) => key === "Escape" && this.chosen && this.#choose(null);
    addEventListener("keydown", onKey, { signal });
    signal.addEventListener("abort", () => this.#question?.box.close());
  }

  /** Takes a new screen. A begun move or an open question stays if that screen still allows it. */
  offer(screen) {
    const leaves = this.#host.isSeated() ? leavesOf(screen) : [];
    const moves = leaves.flatMap((leaf) => leaf.moves ?? []);
    this.#moves = new Map(moves.map(({ start }) => [start, []]));
    for (const move of moves) this.#moves.get(move.start).push(move);
    this.#inputs = new Set([...leaves, ...moves].map(({ input }) => input));
    if (!this.#moves.has(this.chosen)) this.chosen = null;
    if (this.#question?.choices.some(({ input }) => !this.#inputs.has(input))) {
      this.#question.box.close();
    }
  }

  startsAt(name) {
    return this.#moves.has(name);
  }

  movesTo(name) {
    return this.#moves.get(this.chosen)?.filter(({ end }) => end === name) ?? [];
  }

  tap(name, input) {
    const moves = this.movesTo(name);
    const beginsMove = !moves.length && name !== this.chosen && this.startsAt(name);
    this.#choose(beginsMove ? name : null);
    if (moves.length > 1) this.ask("Which one?", moves);
    else if (moves.length || input) this.send(moves[0]?.input ?? input);
  }

  /** Plays an input. `undo` is called if the game refuses it. */
  send(input, undo = null) {
    this.#undo = undo;
    if (this.#host.isSeated()) this.#host.play(input);
  }

  takeBack() {
    this.#undo?.();
    this.#undo = null;
  }

  ask(title, choices) {
    const answer = (input) => {
      box.close();
      this.send(input);
    };
    const buttons = choices.map(({ label, input }) =>
      button(label || input, () => answer(input), "primary"),
    );
    const cancel = button("Cancel", () => box.close());
    const box = dialog(title, el("div.sheet-choices", null, buttons, cancel));
    // A stray key must not resign.
    if (choices.length === 1) cancel.focus();
    this.#question = { box, choices };
  }

  #choose(name) {
    this.chosen = name;
    this.#changed();
  }
}
