// Paints the ground of a space, and parts at their places on it, as a camera sees them.

import { SHAPES, preparePen } from "./picture_shapes.js";
import { asColour } from "./picture_values.js";

/** Lines of a grid that are closer than so many pixels are left out. */
const FINEST_GRID = 6;
// Grey shows on a dark ground and on a light one.
const GRID_COLOUR = "#8c9bd028";
const BORDER_COLOUR = "#8fa2ff";
const BEYOND_COLOUR = "#03030c99";

/** The part of one axis that is shown: `from`, `to`, and the `lap` after which it repeats, or 0. */
function shownAlong(centre, span, length, wraps) {
  const [from, to] = [centre - span / 2, centre + span / 2];
  if (!wraps) return { from, to, lap: 0 };
  // No thing is shown twice.
  const spare = Math.max(0, span - length) / 2;
  return { from: from + spare, to: to - spare, lap: length };
}

/** Calls `visit` with each coordinate at which something that reaches `extent` is to be seen. */
function eachShown({ from, to, lap }, place, extent, visit) {
  if (!lap) {
    if (place + extent >= from && place - extent <= to) visit(place);
    return;
  }
  const reach = Math.min(extent, 2 * lap);
  const first = Math.ceil((from - reach - place) / lap);
  const last = Math.floor((to + reach - place) / lap);
  for (let laps = first; laps <= last; laps++) visit(place + laps * lap);
}

/** Paints one frame. `width` and `height` are in CSS pixels, and `images` gives loaded images. */
export class Painter {
  #pen;
  #space;
  #context;
  #across;
  #down;
  /** The canvas's pixels to a unit of the space, and the pixel at which the space begins. */
  #zoom;
  #left;
  #top;

  constructor(pen, width, height, camera, space, images) {
    const { x, y, scale } = camera;
    this.#pen = pen;
    this.#space = space;
    this.#context = { images, scale };
    this.#across = shownAlong(x, width / scale, space.width, space.wraps);
    this.#down = shownAlong(y, height / scale, space.height, space.wraps);
    this.#zoom = (scale * pen.canvas.width) / width;
    this.#left = pen.canvas.width / 2 - x * this.#zoom;
    this.#top = pen.canvas.height / 2 - y * this.#zoom;
  }

  /** Paints the ground, and then the parts, each `{kind, layer, x, y, values, opacity}`. */
  paint(display, parts) {
    const pen = this.#pen;
    pen.save();
    pen.resetTransform();
    preparePen(pen);
    this.#ground(display);
    for (const part of parts.sort((one, other) => one.layer - other.layer)) this.#part(part);
    pen.restore();
  }

  #ground({ background, grid }) {
    const pen = this.#pen;
    const { width, height } = pen.canvas;
    const { wraps } = this.#space;
    const across = wraps ? this.#across : { from: 0, to: this.#space.width };
    const down = wraps ? this.#down : { from: 0, to: this.#space.height };
    // The edges are kept near the canvas, since a browser draws far coordinates badly.
    const near = (pixel, size) => Math.round(Math.max(-50, Math.min(size + 50, pixel)));
    const left = near(this.#left + across.from * this.#zoom, width);
    const right = near(this.#left + across.to * this.#zoom, width);
    const top = near(this.#top + down.from * this.#zoom, height);
    const bottom = near(this.#top + down.to * this.#zoom, height);
    const area = [left, top, right - left, bottom - top];

    pen.fillStyle = asColour(background) ?? "black";
    pen.fillRect(0, 0, width, height);
    pen.fillStyle = BEYOND_COLOUR;
    pen.fillRect(0, 0, width, Math.max(0, top));
    pen.fillRect(0, bottom, width, Math.max(0, height - bottom));
    pen.fillRect(0, top, Math.max(0, left), bottom - top);
    pen.fillRect(right, top, Math.max(0, width - right), bottom - top);

    const pixel = this.#zoom / this.#context.scale;
    if (grid * this.#context.scale >= FINEST_GRID) {
      pen.fillStyle = GRID_COLOUR;
      for (const x of gridLines(this.#across, this.#space.width, grid)) {
        pen.fillRect(this.#left + x * this.#zoom - pixel / 2, top, pixel, bottom - top);
      }
      for (const y of gridLines(this.#down, this.#space.height, grid)) {
        pen.fillRect(left, this.#top + y * this.#zoom - pixel / 2, right - left, pixel);
      }
    }
    if (wraps) {
      pen.beginPath();
      pen.rect(...area);
      pen.clip();
    } else {
      this.#border(area, pixel);
    }
  }

  #border(area, pixel) {
    const pen = this.#pen;
    pen.strokeStyle = BORDER_COLOUR;
    pen.lineJoin = "miter";
    pen.globalAlpha = 0.12;
    pen.lineWidth = 8 * pixel;
    pen.strokeRect(...area);
    pen.globalAlpha = 0.7;
    pen.lineWidth = 2 * pixel;
    pen.strokeRect(...area);
    pen.lineJoin = "round";
  }

  #part({ kind, x, y, values, opacity }) {
    const pen = this.#pen;
    const { paint, extent } = SHAPES[kind];
    const cos = Math.cos(values.angle);
    const sin = Math.sin(values.angle);
    const centreX = x + values.x * cos - values.y * sin;
    const centreY = y + values.x * sin + values.y * cos;
    const reach = extent(values) + (values.glow ?? 0) + (values.stroke_width ?? 0);
    const zoom = this.#zoom;
    eachShown(this.#across, centreX, reach, (shownX) =>
      eachShown(this.#down, centreY, reach, (shownY) => {
        const left = this.#left + shownX * zoom;
        const top = this.#top + shownY * zoom;
        pen.setTransform(zoom * cos, zoom * sin, -zoom * sin, zoom * cos, left, top);
        pen.globalAlpha = Math.max(0, Math.min(1, opacity));
        paint(pen, values, this.#context);
      }),
    );
  }
}

/** The coordinates of the grid's lines along one axis. In a space that wraps, each lap has its own. */
function gridLines({ from, to, lap }, length, grid) {
  const lines = [];
  const starts = lap ? [0, 1].map((laps) => (Math.floor(from / lap) + laps) * lap) : [0];
  for (const start of starts) {
    const first = Math.max(0, Math.ceil((from - start) / grid));
    const end = Math.min(to - start, length);
    for (let line = first; line * grid < end; line++) lines.push(start + line * grid);
  }
  return lines;
}
