// Hosts a game's drawing module, or its picture, screen or text when it has none or that one fails.

import { animatedCanvas, fillingCanvas } from "./canvas.js";
import { el, fill } from "./dom.js";
import { blurIfClicked, keyName } from "./keys.js";
import { pictureDrawing } from "./picture_drawing.js";
import { screenDrawing } from "./screen_drawing.js";
import { seatColour } from "./seat_colour.js";
import { playRecording, tone } from "./sound.js";
import { textDrawing } from "./text_drawing.js";

/** How often each drawing's URL has failed to load. */
const failures = new Map();

/** Imports a game's drawing module. Gives nothing if the game has none, or if the import fails. */
export async function loadDrawing({ drawing }) {
  const failed = failures.get(drawing) ?? 0;
  try {
    // A browser remembers each import that failed, so a new try needs a folder of its own.
    return drawing && (await import(failed ? drawing.replace(/[^/]+$/, `${failed}/$&`) : drawing));
  } catch (error) {
    failures.set(drawing, failed + 1);
    reportError(error);
  }
}

/** The address of one of a game's assets on the server. */
export const assetAddress = (game, path) =>
  `/assets/${[game.name, ...path.split("/")].map(encodeURIComponent).join("/")}`;

export class Stage {
  element = el("div.stage");
  seat = null;
  /** Whether the drawing has buttons of its own. */
  hasTargets = false;
  #narration = el("p.unseen", { "aria-live": "polite" });
  #game;
  #module;
  #picture;
  #host;
  #drawing;
  #view = null;
  #ending = null;
  /** Gives the point of a module's canvas that is under the pointer, if it has made one. */
  #onCanvas = null;

  /**
   * `host` has `play(input, options)`, and `isRunning()`, and `needText()` for when the module
   * fails. It may have `smoothView(now)`, and for a live match the client's `smooth` and `predict`.
   * In a replay it may have `time(now)`, the seconds into the match. Without a server, it has
   * `asset(path)`.
   */
  constructor(game, module, host, signal) {
    this.#game = game;
    this.#module = module;
    this.#picture = game.picture;
    this.#host = host;
    signal.addEventListener("abort", () => this.#ending.abort());
    this.reset();
  }

  get isText() {
    return !this.#module && !this.#picture;
  }

  /** Whether the drawing takes any size and shape, and is best given the whole window. */
  get fillsWindow() {
    return Boolean(this.#module ? this.#module.fillsWindow : this.#picture);
  }

  get hasScreen() {
    return this.isText && this.#game.screen;
  }

  get hint() {
    return this.#drawing.hint;
  }

  get keys() {
    return this.#drawing.keys ?? {};
  }

  /** Starts a fresh drawing, as for a new match. */
  reset() {
    this.#ending?.abort();
    this.#ending = new AbortController();
    this.hasTargets = this.hasScreen && !this.#game.tick_rate;
    this.#onCanvas = null;
    const root = el(this.fillsWindow ? "div.surface.filling" : "div.surface");
    fill(this.element, root, this.#narration);
    if (this.hasScreen) this.#drawing = screenDrawing(root, this.#screenHost, this.#ending.signal);
    else if (this.isText) this.#drawing = textDrawing(root);
    else this.#guarded(() => (this.#drawing = this.#drawingOfViews(root)));
  }

  #drawingOfViews(root) {
    if (this.#module) return this.#module.default(this.#offer(root));
    const host = {
      ...this.#screenHost,
      smoothView: this.#smoothView,
      time: (now) => this.#host.time?.(now) ?? now / 1000,
      guarded: (action) => this.#guarded(action),
    };
    return pictureDrawing(root, this.#game, host, this.#ending.signal);
  }

  /** Says that the next view does not follow from the last, as after a jump in a replay. */
  skip() {
    if (this.isText) this.reset();
    else if (!this.#module) this.#drawing.skip();
  }

  /** The `{x, y}` of the space that is at this point of the window, or null if that is unknown. */
  pointAt(clientX, clientY) {
    let point = null;
    this.#guarded(() => {
      point = this.#drawing.pointAt?.(clientX, clientY, this.#onCanvas?.(clientX, clientY));
    });
    return point ?? null;
  }

  show({ view, text, screen, clock = null }) {
    this.#view = view;
    this.#guarded(() => {
      if (this.#module) this.#drawing.show(view);
      else if (this.#picture) this.#drawing.show(view, clock);
      else this.#drawing.show(this.hasScreen ? screen : text);
    });
  }

  /** Tells a screen that the game has refused the last input. */
  refused() {
    if (this.hasScreen) this.#drawing.refused();
  }

  hear(event) {
    if (event.text) this.#narration.textContent = event.text;
    this.#guarded(() => this.#drawing.hear?.(event));
  }

  press(input) {
    this.#guarded(() =>
      this.#drawing.press ? this.#drawing.press(input) : this.#host.play(input),
    );
  }

  hold(input) {
    this.#guarded(() => this.#drawing.hold?.(input));
  }

  /** Runs the drawing's code. If it throws, the game's next plainer drawing takes over. */
  #guarded(action) {
    try {
      action();
    } catch (error) {
      reportError(error);
      if (this.isText) return;
      if (this.#module) this.#module = null;
      else this.#picture = null;
      this.reset();
      if (!this.isText && this.#view) this.show({ view: this.#view });
      queueMicrotask(this.#host.needText);
    }
  }

  #asset = (path) => this.#host.asset?.(path) ?? assetAddress(this.#game, path);

  #smoothView = (now) => this.#host.smoothView?.(now) ?? this.#view;

  get #screenHost() {
    const { play, isRunning } = this.#host;
    const isSeated = () => this.seat !== null;
    return { play, isRunning, isSeated, asset: this.#asset, hasTicks: this.#game.tick_rate > 0 };
  }

  /** The object that a game's drawing module is called with. */
  #offer(root) {
    const self = this;
    const layer = el("div.targets", { onclick: blurIfClicked });
    let size = null;
    let laid = "";
    const asset = this.#asset;
    return {
      root,
      tone,
      asset,
      sound: (path) => void playRecording(asset(path)).catch(reportError),
      colour: seatColour,
      get seat() {
        return self.seat;
      },
      play: (input, options) => this.#host.play(input, options),
      smoothView: this.#smoothView,
      smooth: (pick, options) => this.#orOfView(this.#host.smooth?.(pick, options), pick),
      predict: (rule, options) =>
        this.#orOfView(this.#host.predict?.(rule, options), (view) => rule(view, [])),
      canvas: (width, height, paint) => {
        size = { width, height };
        const canvas = this.#canvas(width, height, paint);
        canvas.setAttribute("role", "img");
        canvas.setAttribute("aria-label", `The board of ${this.#game.title}`);
        root.style.setProperty("--ratio", width / height);
        root.append(canvas, layer);
      },
      targets: (list) => {
        this.hasTargets = true;
        // Buttons that stay keep their focus, and any press that is under way.
        const facts = JSON.stringify(list);
        if (facts === laid) return;
        laid = facts;
        fill(
          layer,
          list.map((target) => this.#target(target, size)),
        );
      },
    };
  }

  /**
   * Makes a module's canvas. One that fills the window is at least `width` by `height` units, and
   * longer along one axis. `paint` is told its size.
   */
  #canvas(width, height, paint) {
    const { signal } = this.#ending;
    let size = { width, height };
    const paintFixed = (pen, now) => this.#guarded(() => paint(pen, now, size));
    function paintFilling(pen, now, pixels) {
      const scale = Math.min(pixels.width / width, pixels.height / height);
      size = { width: pixels.width / scale, height: pixels.height / scale };
      pen.scale(scale, scale);
      paintFixed(pen, now);
    }
    const canvas = this.fillsWindow
      ? fillingCanvas(paintFilling, signal)
      : animatedCanvas(width, height, paintFixed, signal);
    this.#onCanvas = (clientX, clientY) => {
      const box = canvas.getBoundingClientRect();
      const x = ((clientX - box.left) * size.width) / box.width;
      const y = ((clientY - box.top) * size.height) / box.height;
      return { x, y };
    };
    return canvas;
  }

  /**
   * Makes a function that gives `live()`, or else `ofView` of the last view shown. The latter
   * serves in a replay, and while the client has no view for this drawing.
   */
  #orOfView(live, ofView) {
    return () => live?.() ?? (this.#view === null ? null : ofView(this.#view));
  }

  #target({ input, label = input, x, y, width, height }, size) {
    const target = el("button", { "aria-label": label, onclick: () => this.press(input) });
    // The page's own buttons, which would name the key, are hidden.
    const key = this.#game.controls.find((control) => control.input === input)?.key;
    if (key) target.append(el("kbd", null, keyName(key)));
    target.style.left = `${(100 * x) / size.width}%`;
    target.style.top = `${(100 * y) / size.height}%`;
    target.style.width = `${(100 * width) / size.width}%`;
    target.style.height = `${(100 * height) / size.height}%`;
    return target;
  }
}
