// A sharp canvas that is painted in its own units, whatever its size on the screen.

import { el } from "./dom.js";

/** Makes a canvas that calls `paint(pen, now)` on each frame, or with `isStill` on each resize. */
export function animatedCanvas(width, height, paint, signal, { isStill = false } = {}) {
  const canvas = el("canvas", { width, height });
  canvas.style.aspectRatio = `${width} / ${height}`;
  const pen = canvas.getContext("2d");

  function repaint(now) {
    pen.save();
    pen.scale(canvas.width / width, canvas.height / height);
    pen.clearRect(0, 0, width, height);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    pen.fillStyle = pen.strokeStyle = "#f4f2ff";
    paint(pen, now);
    pen.restore();
  }

  function animate(now) {
    if (signal.aborted) return;
    repaint(now);
    requestAnimationFrame(animate);
  }

  const sizes = new ResizeObserver(([{ contentRect }]) => {
    canvas.width = Math.round(contentRect.width * devicePixelRatio) || width;
    canvas.height = Math.round((canvas.width * height) / width);
    repaint(performance.now());
  });
  sizes.observe(canvas);
  signal.addEventListener("abort", () => sizes.disconnect());
  if (!isStill) requestAnimationFrame(animate);
  return canvas;
}
