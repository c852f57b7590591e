// One player's field, eased from each view to the next. Columns and rows count from 1.

import { CELL, COLOURS, disc, paintPuyo, slab, write } from "./sprites.js";

const [COLUMNS, ROWS] = [6, 12];
export const [WIDTH, HEIGHT] = [COLUMNS * CELL, ROWS * CELL];
const QUARTERS = { up: 0, right: 1, down: 2, left: 3 };
// In rows a second, a second.
const GRAVITY = 190;
const SQUASH_SECONDS = 0.18;

const xOf = (column) => (column - 0.5) * CELL;
const yOf = (row) => HEIGHT - (row - 0.5) * CELL;
const kindsIn = (field, column) =>
  field
    .map((row) => row[column - 1])
    .filter((kind) => kind !== ".")
    .reverse();
const isAmong = (cells, column, row) => cells.some((cell) => cell[0] === column && cell[1] === row);

export class Well {
  side = null;
  #stacks = Array.from({ length: COLUMNS }, () => []);
  #pair = null;
  #locked = [];
  #sparks = [];
  #cheer = null;
  #shake = 0;

  show(side) {
    const popped = side.popping.length ? [] : (this.side?.popping ?? []);
    this.#stacks = this.#stacks.map((stack, index) =>
      this.#restack(stack, index + 1, side, popped),
    );
    if (side.turn !== this.side?.turn || !side.pair) this.#pair = null;
    if (side.pair) this.#pair ??= { ...side.pair, quarters: QUARTERS[side.pair.direction] };
    [this.side, this.#locked] = [side, []];
  }

  hear({ event, cells, step, count }) {
    if (event === "dropped") this.#locked = cells;
    if (event === "nuisance") this.#shake = Math.min(0.5, 0.2 + count / 60);
    if (event === "chain")
      this.#cheer = { text: `${step}-chain${step > 1 ? "!" : ""}`, size: 28 + 3 * step, age: 0 };
    if (event === "offset") this.#cheer &&= { ...this.#cheer, note: `offset ${count}` };
    if (event === "all_clear") this.#cheer = { text: "All clear!", size: 42, age: 0 };
  }

  // Puyos that are still there keep their height, and so fall. Anything unforeseen just appears.
  #restack(stack, column, side, popped) {
    const kept = stack.filter((puyo, index) => {
      if (!isAmong(popped, column, index + 1)) return true;
      this.#burst(puyo.kind, column, index + 1);
      return false;
    });
    const locked = this.#locked
      .filter((cell) => cell[0] === column)
      .map((cell) => cell[1])
      .sort((a, b) => a - b);
    return kindsIn(side.field, column).map((kind, index) => {
      if (kept[index]?.kind === kind) return kept[index];
      const isFalling = this.side && side.phase === "nuisance" && kind === "O";
      const from = isFalling ? ROWS + 1 + index - kept.length : locked.shift();
      return { kind, row: from === undefined ? index + 1 : from + 0.01, speed: 0, squash: 0 };
    });
  }

  #burst(kind, column, row) {
    for (let count = 0; count < 7; count++) {
      const [dx, dy] = [(Math.random() - 0.5) * 320, -Math.random() * 300];
      this.#sparks.push({ x: xOf(column), y: yOf(row), dx, dy, life: 0.55, colour: COLOURS[kind] });
    }
  }

  /** A pair that is foreseen is painted in place of the view's. */
  paint(pen, seconds, now, colour, foreseen) {
    pen.save();
    this.#shake = Math.max(0, this.#shake - seconds);
    pen.translate(0, Math.sin(now / 18) * this.#shake * 14);
    slab(pen, -5, -5, WIDTH + 10, HEIGHT + 10, 15, colour);
    slab(pen, -2, -2, WIDTH + 4, HEIGHT + 4, 12, "#0c0b22");
    pen.clip();
    for (let column = 0; column < COLUMNS; column += 2)
      slab(pen, column * CELL, 0, CELL, HEIGHT, 0, "#ffffff07");
    write(pen, "×", xOf(3), yOf(ROWS), 40, "#ff5d7399");
    if (this.side.all_clear) write(pen, "ALL CLEAR", WIDTH / 2, 110, 26, "#ffd23f88");
    this.#paintStacks(pen, seconds, now);
    if (this.#pair) this.#paintPair(pen, seconds, now, foreseen || this.side.pair);
    if (this.side.phase === "lost") slab(pen, 0, 0, WIDTH, HEIGHT, 0, "#0c0b22aa");
    pen.restore();
    this.#paintEffects(pen, seconds);
  }

  #paintStacks(pen, seconds, now) {
    this.#each((puyo, column, row) => {
      puyo.squash = Math.max(0, puyo.squash - seconds);
      if (puyo.row === row) return;
      puyo.speed += GRAVITY * seconds;
      puyo.row = Math.max(row, puyo.row - puyo.speed * seconds);
      if (puyo.row === row) [puyo.speed, puyo.squash] = [0, SQUASH_SECONDS];
    });
    this.#each((puyo, column, row) => {
      const joins = (other, at) =>
        puyo.kind !== "O" && puyo.row === row && other?.kind === puyo.kind && other.row === at;
      const [x, y, colour] = [xOf(column), yOf(row), COLOURS[puyo.kind]];
      if (joins(this.#stacks[column]?.[row - 1], row)) slab(pen, x, y - 7, CELL, 16, 0, colour);
      if (row < ROWS && joins(this.#stacks[column - 1][row], row + 1))
        slab(pen, x - 8, y - CELL, 16, CELL, 0, colour);
    });
    this.#each((puyo, column, row) => {
      const isLit = isAmong(this.side.popping, column, row) && now % 280 < 140;
      const squash = 0.22 * Math.sin((Math.PI * puyo.squash) / SQUASH_SECONDS);
      paintPuyo(pen, puyo.kind, xOf(column), yOf(puyo.row), { squash, isLit });
    });
  }

  #each(visit) {
    this.#stacks.forEach((stack, left) =>
      stack.forEach((puyo, below) => visit(puyo, left + 1, below + 1)),
    );
  }

  #paintPair(pen, seconds, now, { colours, column, row, direction }) {
    const eased = this.#pair;
    const part = 1 - Math.exp(-32 * seconds);
    const turn = ((((QUARTERS[direction] - eased.quarters) % 4) + 6) % 4) - 2;
    eased.column += (column - eased.column) * part;
    eased.row += (row - eased.row) * part;
    eased.quarters += turn * part;
    const columns = [column, column + ({ left: -1, right: 1 }[direction] ?? 0)];
    columns.forEach((landing, half) => {
      const isOnTop = direction === (half ? "up" : "down");
      disc(
        pen,
        xOf(landing),
        yOf(this.#stacks[landing - 1].length + 1 + isOnTop),
        6,
        `${COLOURS[colours[half]]}aa`,
      );
    });
    const [x, y, angle] = [xOf(eased.column), yOf(eased.row), (eased.quarters * Math.PI) / 2];
    disc(pen, x, y, 22, `rgb(255 255 255 / ${0.25 + 0.12 * Math.sin(now / 130)})`);
    paintPuyo(pen, colours[1], x + CELL * Math.sin(angle), y - CELL * Math.cos(angle));
    paintPuyo(pen, colours[0], x, y);
  }

  #paintEffects(pen, seconds) {
    this.#sparks = this.#sparks.filter((spark) => (spark.life -= seconds) > 0);
    for (const spark of this.#sparks) {
      spark.dy += 900 * seconds;
      disc(
        pen,
        (spark.x += spark.dx * seconds),
        (spark.y += spark.dy * seconds),
        13 * spark.life,
        spark.colour,
      );
    }
    const cheer = this.#cheer;
    if (cheer && (cheer.age += seconds) < 1.1) {
      const y = 190 - 30 * cheer.age;
      write(
        pen,
        cheer.text,
        WIDTH / 2,
        y,
        cheer.size * Math.min(1, 0.4 + cheer.age * 6),
        "#ffd23f",
      );
      if (cheer.note) write(pen, cheer.note, WIDTH / 2, y + 42, 22, "#8fd0ff");
    }
    const verdict = { won: "WIN!", lost: "OUT" }[this.side.phase];
    if (verdict)
      write(pen, verdict, WIDTH / 2, 90, 56, this.side.phase === "won" ? "#ffd23f" : "#aeaad6");
  }
}
