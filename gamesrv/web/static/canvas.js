// Sharp canvases: one that has its own units and proportions, and one that covers its parent.

import { el } from "./dom.js";

/** How a pen is set when painting begins. */
const PEN = {
  textAlign: "center",
  textBaseline: "middle",
  lineJoin: "round",
  fillStyle: "#f4f2ff",
  strokeStyle: "#f4f2ff",
};

/** Calls `repaint(now)` on each of the display's frames, until the signal is aborted. */
function onEachFrame(repaint, signal) {
  requestAnimationFrame((now) => {
    if (signal.aborted) return;
    repaint(now);
    onEachFrame(repaint, signal);
  });
}

/** Makes a canvas that calls `paint(pen, now)` on each frame, or with `isStill` on each resize. */
export function animatedCanvas(width, height, paint, signal, { isStill = false } = {}) {
  const canvas = el("canvas", { width, height });
  canvas.style.aspectRatio = `${width} / ${height}`;
  const pen = canvas.getContext("2d");

  function repaint(now) {
    pen.save();
    pen.scale(canvas.width / width, canvas.height / height);
    pen.clearRect(0, 0, width, height);
    Object.assign(pen, PEN);
    paint(pen, now);
    pen.restore();
  }

  const sizes = new ResizeObserver(([{ contentRect }]) => {
    canvas.width = Math.round(contentRect.width * devicePixelRatio) || width;
    canvas.height = Math.round((canvas.width * height) / width);
    repaint(performance.now());
  });
  sizes.observe(canvas);
  signal.addEventListener("abort", () => sizes.disconnect());
  if (!isStill) onEachFrame(repaint, signal);
  return canvas;
}

/**
 * Makes a canvas that covers its parent, and has one pixel for each of the display's. It calls
 * `paint(pen, now, {width, height})` on each frame, or with `isStill` on each resize. The pen's
 * units and that size are CSS pixels. With `isOpaque`, `paint` must cover the whole canvas.
 */
export function fillingCanvas(paint, signal, { isStill = false, isOpaque = false } = {}) {
  const canvas = el("canvas.filling");
  const pen = canvas.getContext("2d", { alpha: !isOpaque });
  let size = { width: 0, height: 0 };
  let paintedAt = 0;

  function repaint(now) {
    if (!size.width || !size.height) return;
    paintedAt = now;
    // The ratio changes without a resize when the window moves to another display.
    const width = Math.ceil(size.width * devicePixelRatio);
    const height = Math.ceil(size.height * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    pen.save();
    pen.scale(width / size.width, height / size.height);
    if (!isOpaque) pen.clearRect(0, 0, size.width, size.height);
    Object.assign(pen, PEN);
    paint(pen, now, size);
    pen.restore();
  }

  const sizes = new ResizeObserver(([{ contentRect }]) => {
    size = { width: contentRect.width, height: contentRect.height };
    // A resize comes within a frame, whose time must not be passed.
    repaint(paintedAt || performance.now());
  });
  sizes.observe(canvas);
  signal.addEventListener("abort", () => sizes.disconnect());
  if (!isStill) onEachFrame(repaint, signal);
  return canvas;
}
