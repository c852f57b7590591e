// What a game of one person shows while it stands still, and the button that pauses it.

import { slab, write } from "./sprites.js";
import { HEIGHT, WIDTH } from "./well.js";

/** Whether a pause or a lost connection holds the game, so that its fields are hidden. */
export const isHeld = (view) => ["paused", "away"].includes(view?.standstill?.reason);

const asClock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

function notesOn({ reason, seconds_left, ranked_seconds }) {
  if (reason === "away") return ["Waiting for the", "player to come back"];
  const limit = ["Play goes on by", `itself in ${asClock(seconds_left)}`];
  if (!ranked_seconds) return limit;
  return [...limit, "", `After ${ranked_seconds} s, further`, "points make no", "high score"];
}

export function paintCountdown(pen, count) {
  write(pen, count, WIDTH / 2, HEIGHT / 3, 130, "#ffd23f");
}

/** Paints a hidden field. Only the one that `hasNotes` says for how long it may stay hidden. */
export function paintCover(pen, standstill, colour, hasNotes) {
  slab(pen, -5, -5, WIDTH + 10, HEIGHT + 10, 15, colour);
  slab(pen, -2, -2, WIDTH + 4, HEIGHT + 4, 12, "#1e1c42");
  write(pen, "PAUSED", WIDTH / 2, HEIGHT / 3, 46, "#ffd23f");
  if (!hasNotes) return;
  notesOn(standstill).forEach((line, index) =>
    write(pen, line, WIDTH / 2, HEIGHT / 2 + 29 * index, 22),
  );
}

/** A button between the fields. It is no declared control, since a duel has no use for it. */
export function pauseButton(press) {
  const element = document.createElement("button");
  element.hidden = true;
  element.title = "Key: P";
  Object.assign(element.style, {
    position: "absolute",
    left: "50%",
    top: "72%",
    translate: "-50%",
    width: "16%",
    minWidth: "0",
    padding: "0",
    fontSize: "0.75rem",
  });
  element.onclick = (event) => {
    // If a clicked button kept the focus, it would take Space from the hard drop.
    if (event.detail) element.blur();
    press();
  };
  function show(standstill) {
    element.hidden = !standstill;
    const label = standstill?.reason === "paused" ? "Go on" : "Pause";
    if (element.textContent !== label) element.textContent = label;
  }
  return { element, show };
}
