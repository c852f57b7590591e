import { Link } from "./link.js";
import { PASSING, VOID_LOGIN, lost, refusalFrom } from "./refusal.js";
/** @import { Refusal } from "./refusal.js" */
/** @import { ServerEvent } from "./state.js" */
/** @import { Store } from "./store.js" */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

/**
 * @typedef {object} LinkUser
 * @property {(link: Link) => Promise<void>} establish Logs in, and returns to the player's place.
 * @property {(link: Link) => void} established
 * @property {(link: Link, event: ServerEvent) => void} hear
 * @property {(milliseconds: number) => void} measured Takes a round trip.
 */

/** @typedef {{cmd: string, args: unknown[]}} Setting */

/** Keeps a link open, by making one after another. */
export class Connection {
  /** The requests that each new link makes, oldest first. @type {Map<string, Setting>} */
  #settings = new Map();
  #closing = new AbortController();
  /** It aborts when the client is closed for good. */
  signal = this.#closing.signal;
  /** @type {Link | null} */
  link = null;
  /** Settles when the present try to connect has come to something. */
  #attempt = Promise.resolve();
  #failures = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;
  #server;
  #store;
  #user;

  /**
   * @param {URL} server
   * @param {Store} store
   * @param {LinkUser} user
   */
  constructor(server, store, user) {
    this.#server = server;
    this.#store = store;
    this.#user = user;
    this.keepSetting("frames", ["compact"]);
    this.keepSetting("frames", ["things"]);
    this.keepSetting("acks", ["short"]);
  }

  /**
   * Has each later link make this request, in place of an earlier one for the same setting.
   * @param {string} cmd
   * @param {unknown[]} args
   */
  keepSetting(cmd, args) {
    // Several forms of frames can be on at once, and "whole" ends those that were asked for before.
    const key = cmd === "frames" ? `frames ${args}` : cmd;
    this.#settings.delete(key);
    this.#settings.set(key, { cmd, args });
  }

  reconnect() {
    if (!this.#closing.signal.aborted) this.#connect();
    return this.#attempt;
  }

  close() {
    this.#closing.abort();
    this.#disconnect();
    this.#store.set({ link: "closed", problem: null });
  }

  /** Gives the link once the present attempt to connect is over, or throws if there is none. */
  async online() {
    // Another attempt may begin while one is awaited.
    let attempt;
    do {
      attempt = this.#attempt;
      await attempt;
    } while (attempt !== this.#attempt);
    const { link, problem } = this.#store.state;
    const isTurnedAway =
      link === "closed" && ["banned", "invalid_name"].includes(problem?.code ?? "");
    if (!this.link) throw isTurnedAway ? problem : lost();
    return this.link;
  }

  #disconnect() {
    const link = this.link;
    this.link = null;
    clearTimeout(this.#retry);
    link?.close();
  }

  #connect() {
    this.#disconnect();
    const link = new Link(this.#server);
    this.link = link;
    link.onevent = (event) => {
      if (event.event === "goodbye") this.#connectLater(link, refusalFrom("goodbye", event));
      this.#user.hear(link, event);
    };
    link.onroundtrip = this.#user.measured;
    link.onclose = () => this.#connectLater(link, lost());
    link.onstall = (isStalled) => {
      if (this.#store.state.link === "connecting") return;
      this.#store.set({ link: isStalled ? "stalled" : "online" });
    };
    this.#attempt = this.#establish(link).catch((error) => this.#connectLater(link, error));
    this.#store.set({ link: "connecting" });
  }

  /** @param {Link} link */
  async #establish(link) {
    await this.#user.establish(link);
    if (link.isClosed) return;
    this.#failures = 0;
    this.#store.set({ link: "online", problem: null });
    this.#user.established(link);
  }

  /** @param {Link} link */
  restoreSettings(link) {
    return Promise.all([...this.#settings].map(([key, one]) => this.#restore(link, key, one)));
  }

  /**
   * @param {Link} link
   * @param {string} key
   * @param {Setting} setting
   */
  async #restore(link, key, { cmd, args }) {
    await link.request(cmd, args).catch((error) => {
      if (PASSING.includes(error.code)) throw error;
      this.#settings.delete(key);
    });
  }

  /**
   * @param {Link} link
   * @param {Refusal} problem
   */
  #connectLater(link, problem) {
    if (link !== this.link) return;
    if (VOID_LOGIN.includes(problem.code)) return this.#connect();
    this.#disconnect();
    if (["goodbye", "banned", "invalid_name", "login_closed"].includes(problem.code)) {
      return this.#store.set({ link: "closed", problem });
    }
    const pause = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures);
    this.#failures++;
    // The pause is cut at random, so that a restarted server is not met by everyone at once.
    this.#retry = setTimeout(() => this.#connect(), pause * (0.5 + Math.random() / 2));
    this.#store.set({ link: "connecting", problem });
  }
}
