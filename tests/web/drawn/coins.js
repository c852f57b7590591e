// Draws coins.py in the browser. The server finds this file by its name.

const CELL = 30;
const SCORES_HEIGHT = 68;
const NAME_LETTERS = 12;
const TICKS_A_STEP = 3;
const STEPS = { up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] };

/** Where a seat's runner is after these ticks, by the rules of coins.py. */
export function run({ runners, size }, steps, seat) {
  const runner = runners.find((one) => one.seat === seat);
  if (!runner) return null;
  let { cell, heading } = runner;
  function ahead() {
    const next = cell.map((at, axis) => at + (STEPS[heading]?.[axis] ?? 0));
    const isInside = next.every((at, axis) => at >= 0 && at < size[axis]);
    const isTaken = runners.some((one) => one !== runner && `${one.cell}` === `${next}`);
    return isInside && !isTaken ? next : cell;
  }
  for (const { tick, inputs } of steps) {
    heading = inputs.at(-1) ?? heading;
    if (tick % TICKS_A_STEP === 0) cell = ahead();
  }
  // Between two steps, it is drawn on its way to the next cell.
  const share = ((steps.at(-1)?.tick ?? 0) % TICKS_A_STEP) / TICKS_A_STEP;
  return ahead().map((to, axis) => cell[axis] + (to - cell[axis]) * share);
}

function disc(pen, [x, y], radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc((x + 0.5) * CELL, (y + 0.5) * CELL, radius * CELL, 0, 2 * Math.PI);
  pen.fill();
}

export const scores = (view) =>
  Object.fromEntries(view.runners.map((one) => [one.seat, one.score]));

export default function (stage) {
  let view;
  const own = stage.predict((next, steps) => run(next, steps, stage.seat));
  const cells = stage.smooth(({ runners }) =>
    Object.fromEntries(runners.map(({ seat, cell }) => [seat, cell])),
  );
  const coin = Object.assign(new Image(), { src: stage.asset("coin.svg") });

  function paint(pen) {
    const [width, height] = view.size.map((cells) => cells * CELL);
    pen.fillStyle = "#1b2333";
    pen.fillRect(0, 0, width, height);
    for (const [x, y] of view.coins) {
      // A picture has no size until it has loaded.
      if (coin.naturalWidth) pen.drawImage(coin, x * CELL + 5, y * CELL + 5, CELL - 10, CELL - 10);
      else disc(pen, [x, y], 0.25, "gold");
    }
    pen.font = "24px sans-serif";
    view.runners.forEach((runner, index) => {
      const place = (runner.seat === stage.seat ? own() : cells()[runner.seat]) ?? runner.cell;
      if (runner.seat === stage.seat) disc(pen, place, 0.5, "white");
      disc(pen, place, 0.4, stage.colour(runner.seat));
      const x = ((index % 4) + 0.5) * (width / 4);
      const y = height + 20 + Math.floor(index / 4) * 30;
      const name = [...runner.name].slice(0, NAME_LETTERS).join("");
      pen.fillText(`${name}: ${runner.score}`, x, y, width / 4 - 8);
    });
  }

  return {
    hint: "You have the white ring. Steer with the arrow keys.",
    show(next) {
      const isFirst = !view;
      view = next;
      if (isFirst) stage.canvas(next.size[0] * CELL, next.size[1] * CELL + SCORES_HEIGHT, paint);
    },
    hear({ event, seat }) {
      if (event === "coin" && seat === stage.seat) stage.tone({ pitch: 880, to: 1320 });
    },
  };
}
