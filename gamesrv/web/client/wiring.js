import { ActionPlayer } from "./action.js";
import { Connection } from "./connection.js";
import { Logins } from "./logins.js";
import { Moves } from "./moves.js";
import { Parking } from "./parking.js";
import { Places } from "./places.js";
import { ignore } from "./refusal.js";
import { SharedAccount } from "./shared_account.js";
import { Shelf } from "./shelf.js";
import { Store } from "./store.js";
import { Timeline } from "./timeline.js";
/** @import { Link } from "./link.js" */
/** @import { ServerEvent, State } from "./state.js" */

/** Makes the parts of a client, and passes news from one to another. */
export class Wiring {
  store = new Store((state, before) => this.#changed(state, before));
  timeline = new Timeline();
  action = new ActionPlayer(this.timeline);
  /** @type {Moves} */
  moves = new Moves(() => this.logins.online());
  /** @type {Places} */
  places;
  /** @type {Connection} */
  connection;
  /** @type {Logins} */
  logins;
  #account;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #controlsTimer;

  /**
   * @param {URL} address That of the server's page.
   * @param {string} name What to be called as a guest.
   * @param {string | undefined} token
   * @param {string | null} prefix For keys in the browser's storage, or null to store nothing.
   */
  constructor(address, name, token, prefix) {
    const allTabs = new Shelf("localStorage", prefix);
    const thisTab = new Shelf("sessionStorage", prefix);
    this.#account = new SharedAccount(allTabs);
    if (token) this.#account.login = { name: "", guest: false, token, issued: Date.now() };
    this.places = new Places(this.store, thisTab);
    this.connection = new Connection(address, this.store, {
      establish: (link) => this.#establish(link),
      established: (link) => this.#tendTokens(link),
      hear: (link, event) => this.#hear(link, event),
      measured: (milliseconds) => this.timeline.measured(milliseconds),
    });
    const stored = { account: this.#account, parking: new Parking(allTabs), thisTab };
    const parts = { store: this.store, places: this.places, connection: this.connection };
    this.logins = new Logins(address, name, stored, parts);
  }

  /** Takes up the stored login and place, and connects. */
  start() {
    this.logins.recall();
    if (globalThis.document) this.logins.watchPage();
    this.connection.reconnect();
  }

  /** Sends the changes of the controls that are due, and comes back for those that are not. */
  sendControls() {
    const { action } = this;
    const { link } = this.connection;
    clearTimeout(this.#controlsTimer);
    action.follow(this.store.state, link?.isHeldUp ?? false);
    if (!link) return;
    const now = performance.now();
    while (action.dueAt <= now) link.play(action.takeInput(link.lastInput + 1, now), null);
    if (action.dueAt === Infinity) return;
    this.#controlsTimer = setTimeout(() => this.sendControls(), Math.ceil(action.dueAt - now));
  }

  /** Logs in on a new link, and returns to the player's place. @param {Link} link */
  async #establish(link) {
    const { seats, results, admin } = await this.logins.logInOn(link);
    this.store.set({ admin });
    // Results are told now, since the server gives each only once, and this attempt may yet fail.
    for (const result of results) {
      if (!seats.includes(result.world)) this.#hear(link, { ...result, event: "result" });
    }
    await this.connection.restoreSettings(link);
    await this.places.goBack(link, seats);
    if (!link.isClosed) this.places.seeksSeat = false;
  }

  /** What fails here is tried again on the next link. @param {Link} link */
  #tendTokens(link) {
    this.#account.revokeDiscarded(link).catch(ignore);
    this.logins.renewGuest(link).catch(ignore);
  }

  /**
   * @param {Link} link
   * @param {ServerEvent} event
   */
  #hear(link, event) {
    if (event.event === "ack") {
      // The time for which the server held the ack is no part of the round trip.
      const unheld = performance.now() - (event.held ?? 0);
      this.timeline.acknowledged(event.input, event.tick, unheld);
      this.action.acknowledged(event.input, event.tick, unheld);
      return;
    }
    const isNews = this.places.hear(link, event);
    // A state ends an outage, even one that changes nothing in ours.
    if (event.event === "state") this.sendControls();
    if (!isNews) return;
    if (event.event === "refused") this.timeline.refused();
    this.store.tell(event);
  }

  /**
   * @param {State} state
   * @param {State} before
   */
  #changed(state, before) {
    this.timeline.follow(state, performance.now());
    this.sendControls();
    const { place, queue, worldId } = state;
    if (place === "playing" && state.world?.lasting) this.logins.keepGuest();
    const hasMoved = place !== before.place || queue !== before.queue || worldId !== before.worldId;
    if (!hasMoved) return;
    this.places.remember();
    // A guest who kept their seat while another tab logged in may now become that account.
    if (before.place === "playing") queueMicrotask(() => this.logins.followAccount());
  }
}
