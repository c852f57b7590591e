// A snake bot that heads for the safe cell from which it can reach the most others.

import { stdin } from "node:process";
import { createInterface } from "node:readline";

const STEPS = { up: [-1, 0], right: [0, 1], down: [1, 0], left: [0, -1] };

function room(grid, row, column, seen = new Set()) {
  if (seen.has(`${row},${column}`)) return 0;
  seen.add(`${row},${column}`);
  const free = Object.values(STEPS).filter(([r, c]) => grid[row + r][column + c] === ".");
  return free.reduce((sum, [r, c]) => sum + room(grid, row + r, column + c, seen), 1);
}

for await (const line of createInterface({ input: stdin })) {
  const { view } = JSON.parse(line);
  const [row, column] = view.snakes[view.seat][0];
  const after = (way) => room(view.grid, row + STEPS[way][0], column + STEPS[way][1]);
  console.log(view.safe.sort((one, other) => after(other) - after(one))[0] ?? "up");
}
