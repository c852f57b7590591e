// A table's drawing and controls: shows them the client's views, and sends their inputs.

import { ActionControls } from "./action_controls.js";
import { gameOf } from "./api.js";
import { isRunning } from "./clock.js";
import { controls } from "./controls.js";
import { complain, el, fill } from "./dom.js";
import { keyOf } from "./keys.js";
import { client, switchSetting } from "./player.js";
import { Stage, loadDrawing } from "./stage.js";
import { mustGetReady } from "./waits.js";

export class Board {
  game;
  stage;
  pad;
  /** Holds the sticks and buttons for touch, and lies over the stage. */
  touchLayer = el("div.touch-layer");
  /** The devices for the game's stick, aim and buttons, or null if it declares none. */
  #action = null;
  #module;
  #worldId;
  #signal;
  #table;
  /** An AbortController that ends the present version's drawing and keys. */
  #ending = null;
  #versionAsked = null;
  #turnClicked = null;

  /**
   * `table.changed()` is called when another version of the game, another drawing or another device
   * is in use. `table.isCovered()` says whether a result is open, and `table.confirm()` presses the
   * main button of any panel.
   */
  constructor(worldId, game, module, signal, table) {
    this.#worldId = worldId;
    this.#signal = signal;
    this.#table = table;
    this.#use(game, module);
    signal.addEventListener("abort", () => this.#ending.abort());
    client.subscribe((state, before) => this.#follow(state, before), { signal });
    client.listen(({ event }) => event === "start" && this.#isCurrent && this.stage.reset(), {
      signal,
    });
    client.listen(({ event }) => event === "refused" && this.stage.refused(), { signal });
  }

  /** The scores by seat, if the game has any. */
  get scores() {
    const { view } = client.state;
    if (!this.#isCurrent || !view) return null;
    const data = this.game.space ? view.data : view;
    try {
      return this.#module?.scores?.(view) ?? data?.scores;
    } catch (error) {
      reportError(error);
      return null;
    }
  }

  /** Whether the game has a use for this key, as `keyOf` names it. */
  usesKey(key) {
    const buttons = this.game.action?.controls?.buttons ?? [];
    const isBound = ({ keys }) => keys.some((one) => keyOf({ key: one }) === key);
    return buttons.some(isBound) || this.#isInputKey(key);
  }

  /** The game's stick, aim and buttons, as pairs of what to press and what that does. */
  get legend() {
    return this.#action?.legend ?? [];
  }

  /** Tells a match that waits for the player to go ahead. */
  getReady() {
    if (this.#isSeated && mustGetReady(client.state)) client.request("ready").catch(complain);
  }

  hear(event) {
    if (this.#isCurrent) this.stage.hear(event);
  }

  /**
   * Whether the client is in this world, and the drawing is of the world's version of the game.
   * Another version's views and events would make no sense to the drawing.
   */
  get #isCurrent() {
    const { world } = client.state;
    return world?.id === this.#worldId && world.version === this.game.version;
  }

  get #isSeated() {
    return this.#isCurrent && client.state.place === "playing";
  }

  /** Whether the key sends an ordinary input. */
  #isInputKey(key) {
    return this.game.controls.some((control) => keyOf(control) === key) || key in this.stage.keys;
  }

  #actionControls(game, stage, signal) {
    if (!game.action?.controls) return null;
    const { changed, confirm, isCovered } = this.#table;
    const isInMatch = () => !["waiting", "over"].includes(client.state.world.phase);
    const host = {
      mayPlay: () => this.#isSeated && isInMatch() && !isCovered(),
      isTaken: (key) => this.#isInputKey(key),
      isRunning: () => isRunning(client.state),
      setControls: (values) => this.#isCurrent && client.setControls(values),
      changed,
      confirm,
    };
    return new ActionControls(game.action.controls, stage, host, signal);
  }

  #use(game, module) {
    this.#ending?.abort();
    this.#ending = new AbortController();
    const { signal } = this.#ending;
    const ifCurrent = (read) => () => (this.#isCurrent ? read() : null);
    const host = {
      play: (input, options) => this.#play(input, options),
      isRunning: () => isRunning(client.state),
      needText: () => {
        this.#askForView();
        // The text does not fill the window, as the failed drawing may have.
        this.#table.changed();
      },
      smoothView: (now) => (this.#isCurrent ? client.smoothView(now) : null),
      smooth: (pick, options) => ifCurrent(client.smooth(pick, options)),
      predict: (rule, options) => ifCurrent(client.predict(rule, options)),
    };
    const stage = new Stage(game, module, host, signal);
    const pad = controls(game, stage, () => this.#isSeated, signal);
    stage.element.addEventListener("click", (event) => this.#screenClick(event), { capture: true });
    this.stage?.element.replaceWith(stage.element);
    this.pad?.element.replaceWith(pad.element);
    this.game = game;
    this.#module = module;
    this.stage = stage;
    this.pad = pad;
    this.#action = this.#actionControls(game, stage, signal);
    fill(this.touchLayer, this.#action?.element);
    this.#askForView();
  }

  /** Asks for a new view if the client's may lack the text drawing, or if the client has none. */
  async #askForView() {
    await switchSetting("drawings", this.stage.isText);
    const isLacking = this.stage.isText || client.state.view === null;
    if (isLacking && this.#isCurrent) client.request("look").catch(() => {});
  }

  #follow(state, before) {
    if (state.world?.id === this.#worldId) this.#followVersion(state.world);
    if (state.link === "online" && before && before.link !== "online") this.#retryDrawing();
    if (this.#isCurrent) {
      this.stage.seat = state.seat;
      if (
        state.view !== null &&
        ["view", "text", "screen", "turn", "tick"].some((key) => state[key] !== before?.[key])
      ) {
        this.stage.show(state);
        if (this.stage.isText) this.pad.offer(state.moves);
      }
    }
    this.pad.element.hidden = !this.#isSeated || state.seat === null || this.stage.hasTargets;
  }

  async #followVersion(world) {
    if (world.version === (this.#versionAsked ?? this.game.version)) return;
    this.#versionAsked = world.version;
    const game = await gameOf(world).catch(complain);
    const module = game && (await loadDrawing(game));
    if (this.#signal.aborted || this.#versionAsked !== world.version) return;
    // After a failure, the next change tries again.
    this.#versionAsked = null;
    if (game) this.#switchTo(game, module);
  }

  /** Loads a missing drawing again, since the server may only have been out of reach. */
  async #retryDrawing() {
    const { game } = this;
    const module = !this.#module && (await loadDrawing(game));
    if (module && game === this.game && !this.#signal.aborted) this.#switchTo(game, module);
  }

  #switchTo(game, module) {
    this.#use(game, module);
    this.#follow(client.state, null);
    this.#table.changed();
  }

  #play(input, options) {
    const { state } = client;
    if (!this.#isSeated || state.result || ["waiting", "over"].includes(state.world.phase)) return;
    if (this.game.tick_rate && state.world.phase !== "playing") {
      this.getReady();
    } else if (String(input).trim()) {
      try {
        client.play(input, this.game.tick_rate ? { turn: null } : options);
      } catch (error) {
        this.stage.refused();
        complain(error);
      }
    }
  }

  /** Drops the second click of a double click if a new turn has begun since the first. */
  #screenClick(event) {
    const { turn } = client.state;
    if (event.detail === 2 && turn !== this.#turnClicked && !this.game.tick_rate)
      event.stopPropagation();
    this.#turnClicked = turn;
  }
}
