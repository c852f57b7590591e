// Draws coins.py in the browser. The server finds this file by its name.

const CELL = 30;
const SCORES_HEIGHT = 68;
const NAME_LETTERS = 12;
// As long as a step takes on the server, so that a runner glides without a pause.
const GLIDE_MILLISECONDS = 150;

function disc(pen, [x, y], radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc((x + 0.5) * CELL, (y + 0.5) * CELL, radius * CELL, 0, 2 * Math.PI);
  pen.fill();
}

export const scores = (view) =>
  Object.fromEntries(view.runners.map((one) => [one.seat, one.score]));

export default function (stage) {
  let view, before, shownAt;
  const coin = Object.assign(new Image(), { src: stage.asset("coin.svg") });

  function placeOf({ seat, cell: [x, y] }, now) {
    const [fromX, fromY] = before.runners.find((runner) => runner.seat === seat)?.cell ?? [x, y];
    const isStep = Math.abs(x - fromX) + Math.abs(y - fromY) === 1;
    const left = isStep ? Math.min(1, Math.max(0, 1 - (now - shownAt) / GLIDE_MILLISECONDS)) : 0;
    return [x + (fromX - x) * left, y + (fromY - y) * left];
  }

  function paint(pen, now) {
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
      const place = placeOf(runner, now);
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
      [before, view, shownAt] = [view ?? next, next, performance.now()];
      if (isFirst) stage.canvas(next.size[0] * CELL, next.size[1] * CELL + SCORES_HEIGHT, paint);
    },
    hear({ event, seat }) {
      if (event === "coin" && seat === stage.seat) stage.tone({ pitch: 880, to: 1320 });
    },
  };
}
