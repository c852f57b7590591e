// Hosts a game's drawing module, or its screen or text when it has none or that one fails.

import { animatedCanvas } from "./canvas.js";
import { el, fill } from "./dom.js";
import { blurIfClicked, keyName } from "./keys.js";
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

export class Stage {
  element = el("div.stage");
  seat = null;
  /** Whether the drawing has buttons of its own. */
  hasTargets = false;
  #narration = el("p.unseen", { "aria-live": "polite" });
  #game;
  #module;
  #host;
  #drawing;
  #view = null;
  #ending = null;

  /**
   * `host` has `play(input, options)`, and `isRunning()`, and `needText()` for when the module
   * fails. For a live match, it has the client's `smooth` and `predict` too. Without a server, it
   * has `asset(path)`.
   */
  constructor(game, module, host, signal) {
    this.#game = game;
    this.#module = module;
    this.#host = host;
    signal.addEventListener("abort", () => this.#ending.abort());
    this.reset();
  }

  get isText() {
    return !this.#module;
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
    const root = el("div.surface");
    fill(this.element, root, this.#narration);
    if (this.hasScreen) this.#drawing = screenDrawing(root, this.#screenHost, this.#ending.signal);
    else if (this.isText) this.#drawing = textDrawing(root);
    else this.#guarded(() => (this.#drawing = this.#module.default(this.#offer(root))));
  }

  show({ view, text, screen }) {
    this.#view = view;
    let shown = view;
    if (this.hasScreen) shown = screen;
    else if (this.isText) shown = text;
    this.#guarded(() => this.#drawing.show(shown));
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

  /** Runs the drawing's code. If a game's module throws, its screen or text takes over. */
  #guarded(action) {
    try {
      action();
    } catch (error) {
      reportError(error);
      if (this.isText) return;
      this.#module = null;
      this.reset();
      queueMicrotask(this.#host.needText);
    }
  }

  #asset = (path) =>
    this.#host.asset?.(path) ??
    `/assets/${[this.#game.name, ...path.split("/")].map(encodeURIComponent).join("/")}`;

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
      smooth: (pick) => this.#orOfView(this.#host.smooth?.(pick), pick),
      predict: (rule, options) =>
        this.#orOfView(this.#host.predict?.(rule, options), (view) => rule(view, [])),
      canvas: (width, height, paint) => {
        size = { width, height };
        const guarded = (pen, now) => this.#guarded(() => paint(pen, now));
        const canvas = animatedCanvas(width, height, guarded, this.#ending.signal);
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
