// Both fields, with the player's own on the left, and what is coming between them.

import { SOUNDS } from "./sounds.js";
import { CELL, paintPuyo, paintTray, slab, write } from "./sprites.js";
import { isHeld, paintCountdown, paintCover, pauseButton } from "./standstill.js";
import { steered } from "./steering.js";
import { HEIGHT, WIDTH, Well } from "./well.js";

const [MARGIN, GAP, TOP] = [6, 124, 48];
const WHOLE = 2 * (MARGIN + WIDTH) + GAP;
const SEAT_COLOURS = ["#4fe0b0", "#ff7597"];
const RIVAL_VOLUME = 0.35;

export function cover(pen) {
  slab(pen, 0, 0, 320, 150, 0, "#2b1d5e");
  ["...Y....", "R..B...G", "RGGBYO.G", "BBRYYRRB"].forEach((kinds, row) => {
    [...kinds].forEach((kind, column) => {
      if (kind !== ".")
        paintPuyo(
          pen,
          kind,
          (column + 0.5) * CELL,
          row * CELL + (row < 2 && column === 3 ? 4 : 10),
        );
    });
  });
}

function paintComing(pen, pairs, x) {
  slab(pen, x - 25, TOP + 26, 50, 168, 14, "#1e1c42");
  pairs.forEach((colours, index) => {
    const [scale, y] = index ? [0.7, TOP + 142] : [1, TOP + 54];
    paintPuyo(pen, colours[1], x, y, { scale });
    paintPuyo(pen, colours[0], x, y + CELL * scale, { scale });
  });
}

export const scores = (view) => view.sides.map((side) => side.score);

export default function (stage) {
  const wells = [new Well(), new Well()];
  // A well eases its pair by itself.
  const ownPair = stage.predict(
    ({ sides, standstill }, steps) => steered(sides[stage.seat], standstill?.reason ? [] : steps),
    { glide: false },
  );
  let view = null;
  let paintedAt = 0;

  function paintSide(pen, seat, isLeft, seconds, now) {
    const [side, x] = [view.sides[seat], isLeft ? MARGIN : MARGIN + WIDTH + GAP];
    paintComing(pen, side.next, WHOLE / 2 + (isLeft ? -27 : 27));
    paintTray(pen, side.queued, x, 21);
    write(pen, side.score.toLocaleString(), x + WIDTH / 2, TOP + HEIGHT + 28, 28);
    write(
      pen,
      seat === stage.seat ? "You" : view.names[seat],
      x + WIDTH / 2,
      TOP + HEIGHT + 56,
      18,
      SEAT_COLOURS[seat],
    );
    pen.save();
    pen.translate(x, TOP);
    if (isHeld(view)) {
      paintCover(pen, view.standstill, SEAT_COLOURS[seat], isLeft);
    } else {
      wells[seat].paint(pen, seconds, now, SEAT_COLOURS[seat], seat === stage.seat && ownPair());
      if (view.standstill?.reason) paintCountdown(pen, view.standstill.count);
    }
    pen.restore();
  }

  stage.canvas(WHOLE, TOP + HEIGHT + 70, (pen, now) => {
    const seconds = Math.min(0.05, Math.max(0, now - paintedAt) / 1000);
    paintedAt = now;
    if (!view) return;
    const left = stage.seat ?? 0;
    write(pen, "NEXT", WHOLE / 2, TOP + 10, 15, "#aeaad6");
    if (view.stage) {
      write(pen, "STAGE", WHOLE / 2, TOP + 250, 15, "#aeaad6");
      write(pen, view.stage, WHOLE / 2, TOP + 286, 44, "#ffd23f");
    }
    paintSide(pen, left, true, seconds, now);
    paintSide(pen, 1 - left, false, seconds, now);
  });

  const pause = pauseButton(() => stage.play("P"));
  stage.root.append(pause.element);

  return {
    get keys() {
      return view?.standstill ? { ArrowUp: "X", p: "P" } : { ArrowUp: "X" };
    },
    get hint() {
      if (view?.standstill?.ranked_seconds === 0)
        return "After so much pausing, further points make no high score.";
      const isCleared = view?.stage && !view.over && view.sides[0].phase === "won";
      return isCleared
        ? "Stage cleared! A stronger rival is coming."
        : "Join four of a colour to pop them.";
    },
    hold(input) {
      if (isHeld(view)) return;
      if (input === "L" || input === "R") stage.play(input);
    },
    hear(event) {
      wells[event.seat]?.hear(event);
      const isRivals = stage.seat !== null && event.seat === 1 - stage.seat;
      for (const { volume = 1, ...note } of SOUNDS[event.event]?.(event) ?? []) {
        stage.tone({ ...note, volume: volume * (isRivals ? RIVAL_VOLUME : 1) });
      }
    },
    show(next) {
      view = next;
      pause.show(stage.seat === null ? null : view.standstill);
      // A held game's view has empty fields, which the wells would take for a change.
      if (isHeld(view)) return;
      wells.forEach((well, seat) => well.show(view.sides[seat]));
    },
  };
}
