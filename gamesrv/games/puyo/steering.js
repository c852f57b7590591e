// Foresees the player's own pair, by the rules of pair.py.

const [COLUMNS, ROWS] = [6, 13];
const SWAP_TICKS = 10;
const OFFSETS = { up: [0, 1], right: [1, 0], down: [0, -1], left: [-1, 0] };
const CLOCKWISE = Object.keys(OFFSETS);

const turned = (direction, quarters) => CLOCKWISE.at((CLOCKWISE.indexOf(direction) + quarters) % 4);

/** A view does not say when a slow fall or a lock is due, so those are left to the server. */
export function steered(side, steps) {
  if (!side?.pair) return null;
  const pair = { ...side.pair };
  let jammedAt = null;

  const heightOf = (column) =>
    column < 1 || column > COLUMNS
      ? Infinity
      : side.field.filter((row) => row[column - 1] !== ".").length;

  function move(column, row, direction) {
    const [across, up] = OFFSETS[direction];
    const fits = heightOf(column) < row && row <= ROWS && heightOf(column + across) < row + up;
    return fits && Object.assign(pair, { column, row, direction });
  }

  /** Gives whether the pair has moved. */
  function press(key, tick) {
    const { column, row, direction } = pair;
    if (key === "P") return false;
    if (key === "D") return void (pair.fast = true);
    if (key === "L" || key === "R") return move(column + (key === "R" ? 1 : -1), row, direction);
    const wanted = turned(direction, key === "X" ? 1 : -1);
    const [across, up] = OFFSETS[wanted];
    if (move(column, row, wanted) || move(column - across, row - up, wanted)) return true;
    if (!across) return false;
    if (jammedAt === null || tick - jammedAt > SWAP_TICKS) return void (jammedAt = tick);
    return move(column, row + OFFSETS[direction][1], turned(direction, 2));
  }

  /** Gives the pair after a hard drop, which no later key can move. */
  function landed() {
    let isFalling = true;
    while (isFalling) isFalling = move(pair.column, pair.row - 1, pair.direction);
    return { ...pair, fast: true };
  }

  for (const { tick, inputs } of steps) {
    for (const key of inputs.join("")) {
      if (key === "H") return landed();
      if (press(key, tick)) jammedAt = null;
    }
    if (pair.fast) move(pair.column, pair.row - 1, pair.direction);
  }
  return pair;
}
