// Shows the screen that a game describes in Python, at the largest size that fits.

import { el } from "./dom.js";
import { stack } from "./screen_parts.js";
import { Taps } from "./screen_taps.js";

const SMALLEST_CELL = 26;
const LARGEST_CELL = 240;
const MOST_LINES = 2;
// The frame may grow by this factor, as when a banner goes, before the cells are sized again.
const SPARE_HEIGHT = 1.1;
// Text that goes keeps its room, unless it was more than about three lines.
const MOST_SPARE_EMS = 4;

function textHeight(sheet) {
  const range = new Range();
  return [...sheet.querySelectorAll(".sheet-text")].reduce((sum, text) => {
    range.selectNodeContents(text);
    return sum + range.getBoundingClientRect().height;
  }, 0);
}

/**
 * Makes the drawing of a game's screen, in `root`.
 * `host` has `play(input)`, `asset(path)`, `isSeated()`, `isRunning()` and `hasTicks`.
 */
export function screenDrawing(root, host, signal) {
  const taps = new Taps(host, () => paint(), signal);
  const top = stack("column", { host, taps, signal, drafts: new Map() });
  const told = el("div.sheet-told.dim");
  const sheet = el("div.sheet", null, top.element, told);
  root.classList.add("sheet-frame");
  root.append(sheet);
  let screen = [];
  let cell = LARGEST_CELL;
  let mostText = 0;

  const overflows = () => sheet.offsetHeight > root.clientHeight;
  const setCell = (size) => sheet.style.setProperty("--cell", `${size}px`);

  // Cells only shrink and the sheet only grows, so that nothing moves to and fro between views.
  function fit() {
    if (overflows() && cell > SMALLEST_CELL) {
      sheet.style.minHeight = "";
      // A binary search for the largest cell that fits.
      let fitting = SMALLEST_CELL;
      while (fitting < cell) {
        const middle = Math.ceil((fitting + cell) / 2);
        setCell(middle);
        if (overflows()) cell = middle - 1;
        else fitting = middle;
      }
      setCell(cell);
    }
    sheet.style.minHeight = `${Math.min(sheet.offsetHeight, root.clientHeight)}px`;
  }

  function startAfresh() {
    for (const part of root.querySelectorAll("[style]")) part.style.minHeight = "";
    cell = LARGEST_CELL;
    setCell(cell);
    mostText = 0;
  }

  function paint() {
    top.show({ items: screen });
    if (!root.clientHeight) return;
    const text = textHeight(sheet);
    const em = parseFloat(getComputedStyle(sheet).fontSize);
    if (mostText - text > MOST_SPARE_EMS * em) startAfresh();
    mostText = Math.max(mostText, text);
    fit();
    for (const part of sheet.querySelectorAll(".sheet-column > :not(:has(.tile), .tiles)")) {
      if (part.offsetHeight) part.style.minHeight = `${part.offsetHeight}px`;
    }
  }

  let fittedWidth = 0;
  let fittedHeight = 0;
  const resizing = new ResizeObserver(() => {
    const { offsetWidth: width, offsetHeight: height } = root;
    const growth = height / fittedHeight;
    if (width === fittedWidth && growth >= 1 && growth <= SPARE_HEIGHT) return;
    fittedWidth = width;
    fittedHeight = height;
    startAfresh();
    paint();
  });
  resizing.observe(root, { box: "border-box" });
  signal.addEventListener("abort", () => resizing.disconnect());

  return {
    show(next) {
      if (!next) return;
      screen = next;
      taps.offer(screen);
      paint();
    },
    hear({ text }) {
      if (text) told.append(el("p", { dir: "auto" }, text));
      if (told.childElementCount > MOST_LINES) told.firstChild.remove();
    },
    refused: () => taps.takeBack(),
  };
}
