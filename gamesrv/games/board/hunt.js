// The grid of gems, hopping pawns and the player's hand. A lit cell or a card is a move.

import { COLOURS, paintCard, paintGem, paintPawn, slab, write } from "./paint.js";

const [CELL, LEFT, TOP] = [72, 12, 68];
const [WIDTH, HEIGHT] = [528, 690];
const HOP_MS = 420;
const PRIZE_MS = 900;

const place = ([row, column]) => {
  return {
    x: LEFT + column * CELL + 3,
    y: TOP + row * CELL + 3,
    width: CELL - 6,
    height: CELL - 6,
  };
};
const centre = ([row, column]) => [LEFT + (column + 0.5) * CELL, TOP + (row + 0.5) * CELL];
const cardPlace = (index) => ({ x: 138 + index * 88, y: 598, width: 76, height: 86 });
const isJump = ({ input }) => !input.startsWith("pass");

export function cover(pen) {
  slab(pen, { x: 0, y: 0, width: 320, height: 150 }, "#1d3b66", 0);
  for (let cell = 0; cell < 15; cell++) {
    const [x, y] = [(cell % 5) * 64 + 3, Math.floor(cell / 5) * 64 - 18];
    slab(pen, { x, y, width: 58, height: 58 }, cell % 2 ? "#ffffff10" : "#ffffff1c");
  }
  paintPawn(pen, 0, 32, 75, 0.9);
  paintPawn(pen, 1, 288, 75, 0.9);
  [2, 5, 3].forEach((value, index) => paintGem(pen, value, 96 + index * 64, 75));
}

function targetsOf({ legal, hand }) {
  const jumps = legal.filter(isJump).map(({ input, position, gem }) => {
    return { input, label: gem ? `${input}, for a gem worth ${gem}` : input, ...place(position) };
  });
  const swaps = (legal.length ? hand : []).map((card, index) => {
    return { input: `pass ${card}`, label: `Swap the ${card}`, ...cardPlace(index) };
  });
  return [...jumps, ...swaps];
}

export default function (stage) {
  let view = null;
  let hop = null;

  function paintScores(pen) {
    const width = Math.min(130, WIDTH / view.scores.length);
    view.scores.forEach((score, seat) => {
      // In a duel the player is on the left, as on the page.
      const slot = view.scores.length === 2 && view.seat === 1 ? 1 - seat : seat;
      const x = (WIDTH - width * view.scores.length) / 2 + slot * width;
      const colour = seat === view.current ? `${COLOURS[seat]}55` : "#1e1c42";
      pen.globalAlpha = view.pawns[seat] ? 1 : 0.35;
      slab(pen, { x: x + 3, y: 0, width: width - 6, height: 48 }, colour, 24);
      paintPawn(pen, seat, x + width / 2 - 18, 24, 0.62);
      write(pen, score, x + width / 2 + 17, 26, 25);
    });
    pen.globalAlpha = 1;
  }

  function paintGrid(pen, now) {
    slab(pen, { x: 2, y: TOP - 10, width: WIDTH - 4, height: 7 * CELL + 20 }, "#1a2750", 20);
    const lit = new Set(view.legal.filter(isJump).map(({ position }) => String(position)));
    view.gems.forEach((values, row) => {
      values.forEach((value, column) => {
        const cell = [row, column];
        slab(pen, place(cell), (row + column) % 2 ? "#ffffff0d" : "#ffffff17");
        if (lit.has(String(cell))) {
          slab(pen, place(cell), `rgb(255 201 77 / ${0.2 + 0.08 * Math.sin(now / 250)})`);
          Object.assign(pen, { strokeStyle: "#ffc94d", lineWidth: 3 });
          pen.stroke();
        }
        if (value) paintGem(pen, value, ...centre(cell));
      });
    });
  }

  function paintPawns(pen, now) {
    const age = hop ? Math.max(0, now - hop.at) : Infinity;
    if (age < HOP_MS && hop.gem) paintGem(pen, hop.gem, ...centre(hop.to));
    view.pawns.forEach((cell, seat) => {
      if (!cell) return;
      const part = hop?.seat === seat ? Math.min(1, age / HOP_MS) : 1;
      const [x, y] = centre(
        part < 1 ? hop.from.map((from, axis) => from + (cell[axis] - from) * part) : cell,
      );
      const lift = Math.sin(part * Math.PI);
      const bob = seat === view.current ? 3 * Math.abs(Math.sin(now / 260)) : 0;
      paintPawn(pen, seat, x, y - 40 * lift - bob, 1 + 0.25 * lift);
    });
    const prize = (age - HOP_MS) / PRIZE_MS;
    if (prize > 0 && prize < 1 && hop.gem) {
      const [x, y] = centre(hop.to);
      write(pen, `+${hop.gem}`, x, y - 35 - 30 * prize, 34, `rgb(255 216 77 / ${1 - prize ** 3})`);
    }
  }

  stage.canvas(WIDTH, HEIGHT, (pen, now) => {
    if (!view) return;
    paintScores(pen);
    paintGrid(pen, now);
    paintPawns(pen, now);
    view.hand?.forEach((card, index) =>
      paintCard(pen, card, cardPlace(index), view.legal.length > 0),
    );
    const x = view.hand ? 64 : WIDTH / 2;
    write(pen, "ROUND", x, 624, 14, "#aeaad6");
    write(pen, `${view.round} / ${view.rounds}`, x, 652, 26);
    if (view.hand) {
      write(pen, "YOU", WIDTH - 64, 612, 14, "#aeaad6");
      paintPawn(pen, view.seat, WIDTH - 64, 652, 0.85);
    }
  });

  return {
    get hint() {
      if (!view || view.current === null) return "";
      if (view.legal.length) return "Your turn: pick a lit cell, or swap a card.";
      return `It is ${view.names[view.current]}’s turn.`;
    },
    hear({ event, seat, position, gem }) {
      if (event === "moved" && view) {
        hop = { seat, gem, from: view.pawns[seat], to: position, at: performance.now() };
        stage.tone({ pitch: 260, to: 520, seconds: 0.15 });
        if (gem)
          stage.tone({ pitch: 700 + 120 * gem, delay: HOP_MS / 1000, seconds: 0.3, wave: "sine" });
      } else if (event === "passed") {
        stage.tone({ pitch: 330, to: 220 });
      }
    },
    show(next) {
      view = next;
      stage.targets(targetsOf(view));
    },
  };
}
