/** @import { Login } from "./login.js" */
/** @import { Shelf } from "./shelf.js" */

const CLAIM_EVERY_MS = 30_000;
/** A hidden tab's timers may run only once a minute. */
const CLAIM_LASTS_MS = 120_000;

/**
 * Keeps the guests whom no tab is using, for a later tab to take up. A guest's token is the only way
 * back to their seats by correspondence, so one who has had such a seat is never crowded out. A tab
 * may be killed without warning, so it leaves such a guest here all along, under a claim that lapses.
 */
export class Parking {
  #allTabs;
  /** This tab's guest. @type {Login | null} */
  #own = null;

  /** @param {Shelf} allTabs */
  constructor(allTabs) {
    this.#allTabs = allTabs;
  }

  /**
   * The parked guests, with the latest last.
   * @returns {(Login & {claimedUntil?: number})[]}
   */
  get #guests() {
    const parked = [this.#allTabs.get("parked") ?? []].flat();
    // One who has registered holds an account's token, which is no guest's to take.
    return parked.filter(({ registeredAs }) => !registeredAs);
  }

  get #others() {
    return this.#guests.filter(({ token }) => token !== this.#own?.token);
  }

  /** The tab goes on with this login, and its last guest is forgotten. @param {Login | null} login */
  use(login) {
    if (this.#own) this.#allTabs.set("parked", this.#others);
    this.#own = login?.guest && !login.registeredAs ? login : null;
    this.#claim();
  }

  /** The tab is about to be someone else, but a guest with matches must not be forgotten. */
  setAside() {
    if (!this.#own?.hasMatches) return;
    this.#park();
    this.#own = null;
  }

  /** The latest free guest who has had a seat by correspondence, or else the latest of all. */
  get next() {
    const free = this.#guests.filter(({ claimedUntil = 0 }) => claimedUntil < Date.now());
    const latestFirst = free.reverse();
    return latestFirst.find(({ hasMatches }) => hasMatches) ?? latestFirst[0] ?? null;
  }

  /** @param {AbortSignal} signal */
  watchPage(signal) {
    addEventListener("pagehide", () => this.#park(), { signal });
    addEventListener("pageshow", () => this.#claim(), { signal });
    const timer = setInterval(() => this.#claim(), CLAIM_EVERY_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  #park() {
    if (!this.#own) return;
    const kept = this.#others.filter(({ hasMatches }) => hasMatches);
    this.#allTabs.set("parked", [...kept, { ...this.#own, claimedUntil: 0 }]);
  }

  #claim() {
    if (!this.#own) return;
    const claimed = { ...this.#own, claimedUntil: Date.now() + CLAIM_LASTS_MS };
    this.#allTabs.set("parked", claimed.hasMatches ? [...this.#others, claimed] : this.#others);
  }
}
