// Shows a game as a telnet player would see it.

import { el } from "./dom.js";

const MOST_LINES = 6;
// Room for a hint that the first view lacks.
const FEWEST_COLUMNS = 32;

export function textDrawing(root) {
  const picture = el("pre", { "aria-label": "The board" });
  const told = el("div.told.dim");
  root.classList.add("text");
  root.append(picture, told);
  // The picture's room only grows, so that a line that comes and goes does not move the board.
  let rows = 1;
  let columns = FEWEST_COLUMNS;
  return {
    show(text = "") {
      const lines = text.split("\n");
      rows = Math.max(rows, lines.length);
      columns = Math.max(columns, ...lines.map((line) => line.length));
      picture.textContent = text;
      picture.style.setProperty("--rows", rows);
      picture.style.setProperty("--columns", columns);
    },
    hear({ text }) {
      if (text) told.append(el("p", null, text));
      if (told.childElementCount > MOST_LINES) told.firstChild.remove();
    },
  };
}
