// Shows the picture that a game describes in Python, on a canvas that fills the stage.

import { fillingCanvas } from "./canvas.js";
import { el } from "./dom.js";
import { Camera, wayTo } from "./picture_camera.js";
import { Effects } from "./picture_effects.js";
import { Images } from "./picture_images.js";
import { partsByKind } from "./picture_looks.js";
import { pictureOverlay } from "./picture_overlay.js";
import { Painter } from "./picture_painter.js";
import { Sounds } from "./picture_sounds.js";
import { namesIn } from "./picture_values.js";

/** After so long without a frame, as in a hidden tab, what has appeared meanwhile is not news. */
const LONGEST_GAP_MS = 1000;
const OUT_OF_SIGHT = "Nothing is in sight from here.";

/**
 * Makes the drawing of a game's picture, in `root`. `host` has what a screen's has, and:
 * - `smoothView(now)`, the view to draw;
 * - `time(now)`, the seconds by which effects run;
 * - `guarded(action)`, which deals with an error in painting.
 */
export function pictureDrawing(root, game, host, signal) {
  const { looks, display } = game.picture;
  const camera = new Camera(display.reach);
  const images = new Images(host.asset);
  const sounds = new Sounds(host.asset);
  const effects = new Effects(partsByKind(looks), hear);
  const overlay = pictureOverlay(display.overlay, host, signal);
  const note = el("p.picture-note.dim", { hidden: true }, OUT_OF_SIGHT);
  let latest = null;
  let painted = null;
  let paintedAt = 0;
  let toCorner = 1;

  function hear(values, thing) {
    const { space, things, followed } = painted;
    const listener = things[followed] ?? camera;
    const across = wayTo(listener.x, thing.x, space.wraps ? space.width : 0);
    const down = wayTo(listener.y, thing.y, space.wraps ? space.height : 0);
    sounds.play(values, Math.hypot(across, down) / toCorner);
  }

  function paint(pen, now, { width, height }) {
    const view = latest && host.smoothView(now);
    if (!view?.space) return;
    if (now - paintedAt > LONGEST_GAP_MS) effects.forget();
    painted = view;
    paintedAt = now;
    camera.aim(view, width, height, overlay.coveredAtTop(), now / 1000);
    toCorner = Math.hypot(width, height) / 2 / camera.scale;
    const parts = effects.partsAt(view, latest.things, host.time(now));
    new Painter(pen, width, height, camera, view.space, images).paint(display, parts);
  }

  // An effect would be over before its image had come.
  for (const { kind, path } of Object.values(looks).flat()) {
    if (kind === "image" && !namesIn(path).length) images.get(path);
  }
  const guardedPaint = (...frame) => host.guarded(() => paint(...frame));
  const canvas = fillingCanvas(guardedPaint, signal, { isOpaque: true });
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `The picture of ${game.title}`);
  root.classList.add("picture");
  root.append(canvas, note, overlay.element);

  return {
    show(view, clock) {
      latest = view;
      overlay.show(view, clock);
      note.hidden = !view.space?.sight || view.followed !== null;
    },
    skip: () => effects.forget(),
    pointAt(clientX, clientY) {
      if (!painted) return null;
      const { left, top, width, height } = canvas.getBoundingClientRect();
      const x = camera.x + (clientX - left - width / 2) / camera.scale;
      const y = camera.y + (clientY - top - height / 2) / camera.scale;
      return { x, y };
    },
  };
}
