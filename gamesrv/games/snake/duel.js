// Snakes that glide from turn to turn, steered by keys, buttons or swipes.

import {
  CELL,
  COLOURS,
  paintArrow,
  paintGarden,
  paintLabel,
  paintRing,
  paintSnake,
} from "./paint.js";

const STEPS = { up: [-1, 0], right: [0, 1], down: [1, 0], left: [0, -1] };
const GLIDE_MS = 200;
// A crashed head stops at the edge of what it hit.
const CRASH_DEPTH = 0.35;
const SWIPE_PIXELS = 24;
// A move that no view has shown by then was lost with the connection.
const LOST_MS = 1000;
// While a rival thinks for longer, a press changes this step rather than adding another.
const RIVAL_MS = 500;

const between = (from, to, part) => from.map((value, axis) => value + (to[axis] - value) * part);
const stepped = (cell, direction) => cell.map((value, axis) => value + STEPS[direction][axis]);
const angleOf = (from, to) => Math.atan2(to[0] - from[0], to[1] - from[1]);

export function cover(pen) {
  pen.translate(-20, -22);
  pen.scale(0.82, 0.82);
  paintGarden(pen, [
    "###########",
    "#.......#.#",
    "#.#.......#",
    "#.....#...#",
    "#.........#",
    "###########",
  ]);
  paintSnake(
    pen,
    0,
    [
      [2, 5],
      [2, 3],
      [3, 3],
      [3, 1],
      [1, 1],
    ],
    0,
    false,
    0,
  );
  paintSnake(
    pen,
    1,
    [
      [2, 7],
      [4, 7],
      [4, 9],
      [2, 9],
    ],
    -Math.PI / 2,
    false,
    0,
  );
}

function onSwipe(element, act) {
  let from = null;
  element.style.touchAction = "none";
  element.onpointerdown = (event) => (from = event);
  element.onpointerup = element.onpointerleave = () => (from = null);
  element.onpointermove = (event) => {
    const [x, y] = from ? [event.clientX - from.clientX, event.clientY - from.clientY] : [0, 0];
    if (Math.hypot(x, y) < SWIPE_PIXELS) return;
    from = null;
    if (Math.abs(x) > Math.abs(y)) act(x > 0 ? "right" : "left");
    else act(y > 0 ? "down" : "up");
  };
}

export default function (stage) {
  let view = null;
  let earlier = null;
  let movedAt = -Infinity;
  // Presses that came after this turn's move, one for each turn to come.
  let queued = [];
  let sent = null;
  let latest = null;

  function paintOne(pen, seat, now) {
    const cells = view.snakes[seat];
    const progress = earlier ? Math.min(1, Math.max(0, now - movedAt) / GLIDE_MS) : 1;
    const hasCrashed = view.crashed[seat];
    const [head, neck] = cells;
    const part = hasCrashed ? Math.min(progress, CRASH_DEPTH) : progress;
    const path = neck ? [between(neck, head, part), ...cells.slice(1)] : cells;
    if (earlier?.[seat].length === cells.length) {
      path.push(between(earlier[seat].at(-1), cells.at(-1), progress));
    }
    paintSnake(pen, seat, path, neck ? angleOf(neck, head) : seat * Math.PI, hasCrashed, now);
    const blast = (now - movedAt) / 600;
    if (hasCrashed && blast < 1)
      paintRing(pen, path[0], 20 + 50 * blast, `rgb(255 201 77 / ${1 - blast})`);
  }

  stage.canvas(14 * CELL, 13 * CELL, (pen, now) => {
    if (!view) return;
    changeMind();
    paintGarden(pen, view.grid);
    const head = view.snakes[view.seat]?.[0];
    for (const direction of now - movedAt > GLIDE_MS ? view.safe : []) {
      const cell = stepped(head, direction);
      paintArrow(pen, cell, angleOf(head, cell), direction === view.move ? "#ffc94d" : "#ffffff55");
    }
    for (const seat of [0, 1]) paintOne(pen, seat, now);
    if (head && !view.turn) {
      paintRing(pen, head, 23 + 3 * Math.sin(now / 160), COLOURS[view.seat]);
      paintLabel(pen, head, "YOU", COLOURS[view.seat]);
    }
  });

  const hasMoved = () =>
    view.move || (sent?.turn === view.turn && performance.now() - sent.at < LOST_MS);

  function send(direction) {
    const [head, neck] = view.snakes[view.seat];
    // Doubling back is a slip of the finger, unless nothing better is left.
    if (view.safe.length && String(stepped(head, direction)) === String(neck)) return;
    if (!hasMoved()) sent = { turn: view.turn, at: performance.now() };
    stage.play(direction);
  }

  function press(direction) {
    if (!view || view.seat === null) return;
    latest = direction;
    if (hasMoved()) {
      queued.push(direction);
    } else {
      queued = [];
      send(direction);
    }
  }

  function changeMind() {
    const isWaiting = view.move && !view.moved[1 - view.seat];
    if (!queued.length || !isWaiting || performance.now() - sent?.at < RIVAL_MS) return;
    send(queued.at(-1));
    queued = [];
  }

  onSwipe(stage.root, press);

  return {
    keys: { w: "up", a: "left", s: "down", d: "right" },
    get hint() {
      if (view?.move && !view.moved[1 - view.seat]) return "Waiting for your rival’s move…";
      return "Arrows or a swipe take a step. Hold to keep going.";
    },
    press,
    hold(direction) {
      const isDue = view && !hasMoved() && performance.now() - movedAt > GLIDE_MS / 2;
      if (isDue && direction === latest && view.safe.includes(direction)) send(direction);
    },
    show(next) {
      const isNewTurn = next.turn !== view?.turn;
      if (isNewTurn) {
        earlier = next.turn === view?.turn + 1 ? view.snakes : null;
        movedAt = earlier ? performance.now() : -Infinity;
      }
      view = next;
      if (!isNewTurn || !earlier) return;
      if (view.crashed.includes(true))
        stage.tone({ pitch: 200, to: 40, seconds: 0.4, wave: "sawtooth" });
      else stage.tone({ pitch: view.turn % 2 ? 300 : 340, seconds: 0.05, volume: 0.5 });
      while (queued.length && !view.over && !hasMoved()) send(queued.shift());
    },
  };
}
