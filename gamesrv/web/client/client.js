import { OWNED, STANDING } from "./commands.js";
import { needsConfirming } from "./confirming.js";
import { inputText } from "./link.js";
import { predictor } from "./prediction.js";
import { smoother } from "./smoothing.js";
import { Wiring } from "./wiring.js";
/** @import { Blend } from "./blend.js" */
/** @import { Step } from "./prediction.js" */
/** @import { ControlValue, Reply, ServerEvent, State } from "./state.js" */
/** @import { SentInput } from "./timeline.js" */

/**
 * A player who outlasts their connections. It connects at once, and is a guest until it logs in.
 * @template [View=any]
 */
export class Client {
  #store;
  #timeline;
  #places;
  #connection;
  #logins;
  #moves;
  #action;
  #sendControls;

  /**
   * @param {string | URL} server The address of the server's page.
   * @param {object} [options]
   * @param {string} [options.name] What to be called as a guest.
   * @param {string} [options.token] A `token` to log in with. Nothing is then stored.
   * @param {string | null} [options.storage] A prefix for keys in the browser's storage, or null.
   */
  constructor(server, { name = "Guest", token, storage = `gamesrv ${server} ` } = {}) {
    const address = new URL(String(server).replace(/\/?$/, "/"));
    const wiring = new Wiring(address, name, token, token ? null : storage);
    this.#store = wiring.store;
    this.#timeline = wiring.timeline;
    this.#places = wiring.places;
    this.#connection = wiring.connection;
    this.#logins = wiring.logins;
    this.#moves = wiring.moves;
    this.#action = wiring.action;
    this.#sendControls = () => wiring.sendControls();
    wiring.start();
  }

  /** The state never changes; a new one takes its place. @returns {Readonly<State<View>>} */
  get state() {
    return this.#store.state;
  }

  /** The secret that logs in as `state.me`, and that the HTTP API takes. */
  get token() {
    return this.#logins.token;
  }

  /**
   * Calls the listener now, and with each new state. Gives a function that ends that.
   * @param {(state: Readonly<State<View>>, before: Readonly<State<View>> | null) => void} listener
   * @param {{signal?: AbortSignal}} [options]
   * @returns {() => void}
   */
  subscribe(listener, { signal } = {}) {
    return this.#store.subscribe(listener, signal);
  }

  /**
   * Calls the listener with each event, once the state shows it. Gives a function that ends that.
   * @param {(event: ServerEvent) => void} listener
   * @param {{signal?: AbortSignal}} [options]
   * @returns {() => void}
   */
  listen(listener, { signal } = {}) {
    return this.#store.listen(listener, signal);
  }

  /**
   * Runs any command that has no method here, and gives its reply.
   * @param {string} command
   * @param {...(string | number)} args
   * @returns {Promise<Reply>}
   */
  async request(command, ...args) {
    const cmd = command.toLowerCase();
    if (OWNED.test(cmd)) throw new TypeError(`Use the client's own method in place of "${cmd}"`);
    if (STANDING.includes(cmd)) this.#connection.keepSetting(cmd, args);
    const link = await this.#logins.online();
    return link.request(cmd, args);
  }

  /**
   * Sends an input, unless you have no seat or no connection: a late one would do harm.
   * @param {string} input
   * @param {{turn?: number | null}} [options] The turn that it answers, or null for any. By default
   *   it is the present one, except for the input of a button that asks first, such as Resign.
   * @returns {boolean} Whether it is on its way.
   */
  play(input, { turn } = {}) {
    const text = inputText(input);
    const { state } = this;
    if (turn === undefined) turn = needsConfirming(state.screen, text) ? null : state.turn;
    if (turn !== null && !Number.isSafeInteger(turn)) throw new TypeError("A turn is an integer");
    const { link } = this.#connection;
    if (!link || state.link === "connecting" || state.place !== "playing") return false;
    if (!link.isHeldUp) this.#timeline.sent(link.lastInput + 1, text, performance.now());
    return link.play(text, turn);
  }

  /**
   * Chats. It is refused unless you are still where the words are meant for, with the same hearers.
   * @param {string} text
   * @param {number} [world] A world's id, or 0 for the lobby.
   * @param {string} [circle] That of `state.hearers` when the line was begun, or "everyone".
   */
  async say(text, world = this.state.worldId ?? 0, circle = this.state.hearers?.circle) {
    const link = await this.#logins.online();
    await link.request("say", [text], { world, circle });
  }

  // Real time.

  /** The time to the server and back in seconds, or null until anything has been answered. */
  get roundTrip() {
    return this.#timeline.roundTrip;
  }

  /** An estimate of how far a running match with ticks has got on the server. */
  get serverTick() {
    return this.#timeline.rate ? this.#timeline.serverTick(performance.now()) : null;
  }

  /** Your inputs to a running match that `state.view` does not show yet. @returns {SentInput[]} */
  get unshown() {
    return this.#timeline.unshown.map(({ number, text, tick }) => ({ number, text, tick }));
  }

  /**
   * Gives a function for a part of the view, whose numbers glide from frame to frame.
   * @template T
   * @param {(view: View) => T} pick
   * @param {{blends?: Record<string, Blend>}} [options] How the numbers under each key glide.
   * @returns {() => T | null}
   */
  smooth(pick, { blends } = {}) {
    return smoother(this.#timeline, pick, blends);
  }

  /**
   * Gives a function for what the rule makes of the view and the ticks that it does not show yet.
   * @template T
   * @param {(view: View, steps: Step[]) => T} rule It must change neither.
   * @param {{glide?: boolean}} [options] Whether numbers glide between ticks and to corrections.
   * @returns {() => T | null}
   */
  predict(rule, { glide = true } = {}) {
    return predictor(this.#timeline, rule, glide);
  }

  // Action games.

  /**
   * Sets some of the game's controls, by name. They hold until they are set again.
   * @param {Record<string, ControlValue>} values
   */
  setControls(values) {
    this.#action.setControls(values);
    this.#sendControls();
  }

  /**
   * Gives the view to draw, in which the thing that you steer is predicted and the others glide.
   * @returns {View | null}
   */
  smoothView(now = performance.now()) {
    return this.#action.smoothView(now);
  }

  /**
   * Gives the aim from your thing to a point of the space, or null if you follow nothing.
   * @param {number} x
   * @param {number} y
   */
  angleTo(x, y) {
    return this.#action.angleTo(x, y, performance.now());
  }

  // Where you are.

  /**
   * Takes a seat. If that is refused, you stay where you were.
   * @param {number} world
   */
  join(world, password = "") {
    return this.#moves.make((link) => this.#places.enter(link, "playing", Number(world), password));
  }

  /** @param {number} world */
  watch(world, password = "") {
    return this.#moves.make((link) =>
      this.#places.enter(link, "watching", Number(world), password),
    );
  }

  /**
   * Looks for a rival. When one is found, `state.place` turns to "playing".
   * @param {string} game
   */
  queue(game) {
    return this.#moves.make((link) => this.#places.enqueue(link, game));
  }

  /** Leaves the world or the queue, giving up a running match. */
  leave() {
    const { place } = this.#store.state;
    return this.#moves.make((link) => this.#places.leave(link, place));
  }

  // Who you are.

  /**
   * Logs every tab in. A guest in a live match plays on, and becomes the account on leaving.
   * @param {string} name
   * @param {string} password
   */
  logIn(name, password) {
    return this.#logins.useAccount(["auth", name, password]);
  }

  /** Goes on as `logIn` does, with a token from your site's own logins. @param {string} jwt */
  logInWithJwt(jwt) {
    // A page calls this as it loads, and its first move is meant for the account.
    return this.#moves.waitFor(this.#logins.useAccount(["login", jwt]));
  }

  /**
   * Makes an account, which keeps all that the guest has, and goes on as `logIn` does.
   * @param {string} name
   * @param {string} password
   */
  register(name, password) {
    return this.#logins.register(name, password);
  }

  /**
   * Changes the password. Other browsers are logged out, and this one's tabs keep their places.
   * @param {string} present
   * @param {string} fresh
   */
  changePassword(present, fresh) {
    return this.#logins.useAccount(
      ["auth", this.#logins.login?.name ?? "", present],
      ["password", fresh],
    );
  }

  /** Deletes the account, and every tab goes on as a guest. A site's account has no password. */
  deleteAccount(password = "") {
    return this.#logins.deleteAccount(password);
  }

  /** Turns a guest who has no seat into a new one, with no history. @param {string} name */
  rename(name) {
    return this.#logins.rename(name);
  }

  /** Turns every tab into a guest at once, even with no connection. Their live matches are given up. */
  logOut() {
    this.#logins.logOut();
  }

  // The connection.

  /** Connects again now, as is needed after the server has closed the link on purpose. */
  reconnect() {
    return this.#connection.reconnect();
  }

  /** Disconnects for good. A seat is kept for a while, as after any drop, unless you `leave`. */
  close() {
    this.#connection.close();
  }
}
