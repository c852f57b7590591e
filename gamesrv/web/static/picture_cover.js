// A cover for the lobby, made of a game's looks with values that are made up.

import { fillingCanvas } from "./canvas.js";
import { Images } from "./picture_images.js";
import { partsByKind } from "./picture_looks.js";
import { Painter } from "./picture_painter.js";
import { SHAPES } from "./picture_shapes.js";
import { onlyName } from "./picture_values.js";

const WIDTH = 320;
const HEIGHT = 150;
/** What stands in for a field, by the value of a part that names it. */
const SAMPLES = {
  radius: 14,
  width: 56,
  height: 16,
  length: 60,
  size: 16,
  opacity: 1,
  stroke_width: 3,
  glow: 8,
  value: 70,
  most: 100,
};
/** The x, y and angle of each thing of the main kind, and then of the others, which take turns. */
const MAIN_SPOTS = [
  [92, 92, -0.35],
  [232, 56, 2.85],
];
const OTHER_SPOTS = [
  [160, 126, 0],
  [142, 73, -0.35],
  [30, 40, -0.4],
  [290, 104, 2.7],
  [166, 24, 0],
  [30, 124, -0.4],
  [296, 26, 2.4],
];
/** How large the main kind is shown, and the most that any other is. */
const MAIN_EXTENT = 32;
const MOST_EXTENT = 100;
const BURST_RADIUS = 28;

function sampleThing(look, seat, angle) {
  const thing = {};
  const samples = { ...SAMPLES, fill: seat, stroke: seat, angle, x: 0, y: 0, corner: 0 };
  for (const [key, value] of look.flatMap(Object.entries)) {
    const field = onlyName(value);
    if (field && key in samples) thing[field] ??= samples[key];
    if (key === "when" && typeof value === "string" && value.startsWith("not ")) {
      thing[onlyName(value.slice("not ".length))] ??= false;
    }
  }
  return thing;
}

/** The parts of a made-up thing, as a painter takes them, without their place. */
function sampleParts(look, parts, seat, angle) {
  const thing = sampleThing(look, seat, angle);
  return parts.flatMap((part) => {
    const values = part.kind !== "sound" && part.valuesFor(thing);
    if (!values) return [];
    const { kind, layer } = part;
    const midway = kind === "burst" && { progress: 0.3, seed: seat, radius: BURST_RADIUS };
    return { kind, layer, values: { ...values, ...midway }, opacity: values.opacity };
  });
}

const extentOf = (parts) =>
  Math.max(...parts.map(({ kind, values }) => SHAPES[kind].extent(values)));

/** Gives the `parts` of the cover, and the `zoom` at which they suit it. It is null if none do. */
function arrange(looks) {
  const samplers = [...partsByKind(looks)]
    .map(([kind, parts]) => sampleParts.bind(null, looks[kind], parts))
    .filter((sample) => sample(0, 0).length);
  // The look with the most parts is likely to be the players'.
  const [main, ...rest] = samplers.sort((one, other) => other(0, 0).length - one(0, 0).length);
  if (!main) return null;
  const zoom = MAIN_EXTENT / (extentOf(main(0, 0)) || MAIN_EXTENT);
  const others = rest.filter((sample) => extentOf(sample(0, 0)) * zoom <= MOST_EXTENT);
  const place = (sample, [x, y, angle], seat) =>
    sample(seat, angle).map((part) => ({ ...part, x: x / zoom, y: y / zoom }));
  const behind = others.length
    ? OTHER_SPOTS.flatMap((spot, index) => place(others[index % others.length], spot, index))
    : [];
  const parts = [...behind, ...MAIN_SPOTS.flatMap((spot, seat) => place(main, spot, seat))];
  return { parts, zoom };
}

/** Makes the canvas of a cover, or gives null if no look can be shown without a match. */
export function pictureCover({ looks, display }, asset, signal) {
  const arranged = arrange(looks);
  if (!arranged) return null;
  const { parts, zoom } = arranged;
  let repaint = null;
  const images = new Images(asset, () => repaint());

  function paint(pen, now, size) {
    const { width, height } = size;
    const scale = zoom * Math.min(width / WIDTH, height / HEIGHT);
    const camera = { x: WIDTH / 2 / zoom, y: HEIGHT / 2 / zoom, scale };
    // A vast space that wraps has ground everywhere, and no border.
    const space = { width: 1e6 / zoom, height: 1e6 / zoom, wraps: true };
    const ground = { ...display, grid: display.grid && 40 / zoom };
    new Painter(pen, width, height, camera, space, images).paint(ground, parts);
    repaint = () => paint(pen, now, size);
  }

  return fillingCanvas(paint, signal, { isStill: true, isOpaque: true });
}
