/** @import { Login } from "./login.js" */
/** @import { Shelf } from "./shelf.js" */

/**
 * Keeps the guests whom no tab is using, for a later tab to take up. A guest's token is the only way
 * back to their seats by correspondence, so one who has had such a seat is never crowded out.
 */
export class Parking {
  #allTabs;

  /** @param {Shelf} allTabs */
  constructor(allTabs) {
    this.#allTabs = allTabs;
  }

  /** The latest comes last. @returns {Login[]} */
  get #guests() {
    const parked = [this.#allTabs.get("parked") ?? []].flat();
    // One who has registered holds an account's token, which is no guest's to take.
    return parked.filter(({ registeredAs }) => !registeredAs);
  }

  /** @param {Login} guest */
  park(guest) {
    const others = this.#guests.filter((one) => one.hasMatches && one.token !== guest.token);
    this.#allTabs.set("parked", [...others, guest]);
  }

  /** The guest is in use again. @param {Login} guest */
  remove(guest) {
    const others = this.#guests.filter(({ token }) => token !== guest.token);
    this.#allTabs.set("parked", others);
  }

  /** Takes out the latest who has had a seat by correspondence, or else the latest of all. */
  take() {
    const guests = this.#guests.reverse();
    const guest = guests.find(({ hasMatches }) => hasMatches) ?? guests[0] ?? null;
    if (guest) this.remove(guest);
    return guest;
  }
}
