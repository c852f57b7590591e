// Paints each kind of part around the pen's origin, in the space's units.

import { glowAround, glowingDisc } from "./picture_glow.js";

const TURN = 2 * Math.PI;
const FONT = 'ui-rounded, system-ui, "Liberation Sans", sans-serif';
/** Text is set at this size and then scaled, since a browser is slow to change fonts. */
const FONT_SIZE = 16;
/** A label is enlarged by up to `MOST_ENLARGED`, to be this many pixels high on a small screen. */
const LEGIBLE_PIXELS = 11;
const MOST_ENLARGED = 1.5;
const SHADE = "#05060fb0";
/** A colour is dark if its brightness, from 0 to 255, is below this. */
const DARK_LUMA = 100;
/** The darkness of so many colours is remembered. */
const MOST_COLOURS = 1024;
const TRACK = "#3b4263d0";

/** Sets what all parts have in common. It must be called again after the canvas is resized. */
export function preparePen(pen) {
  pen.font = `700 ${FONT_SIZE}px ${FONT}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  pen.lineCap = "round";
}

/** Fills and strokes the pen's path. */
function finish(pen, { fill, stroke, stroke_width }) {
  if (fill || !stroke) {
    pen.fillStyle = fill ?? "white";
    pen.fill();
  }
  if (stroke && stroke_width > 0) {
    pen.strokeStyle = stroke;
    pen.lineWidth = stroke_width;
    pen.stroke();
  }
}

function finishWithGlow(pen, values) {
  const { fill, stroke, stroke_width, glow } = values;
  if (glow > 0) glowAround(pen, stroke ?? fill ?? "white", stroke ? stroke_width : 0, glow);
  finish(pen, values);
}

function circle(pen, values) {
  const { radius, fill, stroke, stroke_width, glow } = values;
  if (radius <= 0) return;
  pen.beginPath();
  pen.arc(0, 0, radius, 0, TURN);
  if (stroke && !fill) return finishWithGlow(pen, values);
  const outer = stroke ? radius + Math.max(0, stroke_width) / 2 : radius;
  if (glow > 0) glowingDisc(pen, stroke ?? fill ?? "white", outer, glow);
  finish(pen, values);
}

function box(pen, values) {
  const { width, height, corner } = values;
  pen.beginPath();
  if (corner > 0) pen.roundRect(-width / 2, -height / 2, width, height, corner);
  else pen.rect(-width / 2, -height / 2, width, height);
  finishWithGlow(pen, values);
}

function polygon(pen, values) {
  pen.beginPath();
  for (const [x, y] of values.points) pen.lineTo(x, y);
  pen.closePath();
  finishWithGlow(pen, values);
}

function line(pen, { length, fill, stroke, stroke_width, glow }) {
  if (stroke_width <= 0) return;
  const colour = stroke ?? fill ?? "white";
  pen.beginPath();
  pen.moveTo(0, 0);
  pen.lineTo(length, 0);
  if (glow > 0) glowAround(pen, colour, stroke_width, glow);
  pen.strokeStyle = colour;
  pen.lineWidth = stroke_width;
  pen.stroke();
  if (glow <= 0) return;
  // A pale core makes the line look like light.
  pen.strokeStyle = "#fffb";
  pen.lineWidth = stroke_width / 3;
  pen.stroke();
}

function image(pen, { path, width, height }, { images }) {
  const loaded = images.get(path);
  if (!loaded) return;
  // An SVG may have no size of its own.
  height ??= width * (loaded.naturalHeight / loaded.naturalWidth || 1);
  pen.drawImage(loaded, -width / 2, -height / 2, width, height);
}

const darkness = new Map();

/** Whether a colour is dark. It is painted to find out, since CSS has so many ways to write one. */
function isDark(colour) {
  if (!darkness.has(colour)) {
    if (darkness.size >= MOST_COLOURS) darkness.clear();
    const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
    darkness.set(colour, 0.3 * red + 0.59 * green + 0.11 * blue < DARK_LUMA);
  }
  return darkness.get(colour);
}

function label(pen, { text, size, fill }, { scale }) {
  const enlarged = Math.min(MOST_ENLARGED, Math.max(1, LEGIBLE_PIXELS / (size * scale)));
  const factor = (size * enlarged) / FONT_SIZE;
  pen.scale(factor, factor);
  // A shadow would smear dark letters.
  if (!isDark(fill ?? "white")) {
    pen.fillStyle = SHADE;
    pen.fillText(text, 0, 1.2);
  }
  pen.fillStyle = fill ?? "white";
  pen.fillText(text, 0, 0);
}

function bar(pen, { value, most, width, height, fill }) {
  if (height <= 0) return;
  const share = Math.max(0, Math.min(1, value / most || 0));
  const rim = height / 4;
  pen.beginPath();
  pen.roundRect(-width / 2 - rim, -height / 2 - rim, width + 2 * rim, height + 2 * rim, height);
  pen.fillStyle = TRACK;
  pen.fill();
  pen.beginPath();
  pen.roundRect(-width / 2, -height / 2, width * share, height, height / 2);
  pen.fillStyle = fill ?? "white";
  pen.fill();
}

/** A number from 0 to 1 that looks random, and is always the same for a seed. */
const scatter = (seed) => Math.abs(Math.sin(seed * 12.9898) * 43758.5453) % 1;

/** `progress` goes from 0 to 1 in the burst's life, and `seed` makes each burst different. */
function burst(pen, { radius, fill, count, progress, seed }) {
  if (radius <= 0) return;
  const colour = fill ?? "white";
  const left = 1 - progress;
  const reach = radius * (1 - left ** 3);
  const opacity = pen.globalAlpha;
  pen.globalAlpha = opacity * left ** 2;
  glowingDisc(pen, colour, radius * 0.25, radius * 0.6);
  glowingDisc(pen, "white", radius * 0.2 * left, radius * 0.25);
  pen.strokeStyle = colour;
  pen.lineWidth = radius * 0.05 * left;
  pen.beginPath();
  pen.arc(0, 0, reach * 0.8, 0, TURN);
  pen.stroke();
  pen.beginPath();
  for (let spark = 0; spark < count; spark++) {
    const angle = (TURN * (spark + scatter(seed + spark))) / count;
    const head = reach * (0.3 + 0.7 * scatter(seed - spark - 1));
    const tail = head * (1 - 0.35 * left);
    pen.moveTo(tail * Math.cos(angle), tail * Math.sin(angle));
    pen.lineTo(head * Math.cos(angle), head * Math.sin(angle));
  }
  pen.globalAlpha = opacity * Math.min(1, 2 * left);
  pen.lineWidth = (1 + radius * 0.035) * left;
  pen.stroke();
}

const farthest = (points) => points.reduce((most, [x, y]) => Math.max(most, Math.hypot(x, y)), 0);
const halfAround = ({ width, height }) => (Math.abs(width) + Math.abs(height ?? 4 * width)) / 2;

/**
 * For each kind of part: `paint(pen, values, {images, scale})`, and `extent(values)`, a distance
 * from its centre that it does not pass.
 */
export const SHAPES = {
  circle: { paint: circle, extent: ({ radius }) => radius },
  box: { paint: box, extent: halfAround },
  polygon: { paint: polygon, extent: ({ points }) => farthest(points) },
  line: { paint: line, extent: ({ length }) => Math.abs(length) },
  image: { paint: image, extent: halfAround },
  label: { paint: label, extent: ({ text, size }) => size * (text.length + 1) },
  bar: { paint: bar, extent: halfAround },
  burst: { paint: burst, extent: ({ radius }) => radius },
};
