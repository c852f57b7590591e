import { RENEWAL_MS, TOKEN_EXPIRED, freshToken } from "./login.js";
/** @import { Link } from "./link.js" */
/** @import { Login } from "./login.js" */
/** @import { Parking } from "./parking.js" */
/** @import { Places } from "./places.js" */
/** @import { SharedAccount } from "./shared_account.js" */
/** @import { Shelf } from "./shelf.js" */
/** @import { Store } from "./store.js" */

/**
 * Who this tab is. Each change here also reaches the browser's storage and the client's state.
 *
 * An account is shared by all tabs. A guest belongs to one, so that two tabs can play each other.
 */
export class TabLogin {
  /** @type {Login | null} */
  #login = null;
  #account;
  #parking;
  #thisTab;
  #store;
  #places;

  /**
   * @param {{account: SharedAccount, parking: Parking, thisTab: Shelf}} stored
   * @param {{store: Store, places: Places}} parts
   */
  constructor({ account, parking, thisTab }, { store, places }) {
    this.#account = account;
    this.#parking = parking;
    this.#thisTab = thisTab;
    this.#store = store;
    this.#places = places;
  }

  get login() {
    return this.#login;
  }

  get token() {
    return this.#login?.token ?? null;
  }

  /** The tab's login if that is of a guest who has not registered, or else null. */
  get guest() {
    const login = this.#login;
    return login?.guest && !login.registeredAs ? login : null;
  }

  /** Takes up the login and the place that this tab had before its page was loaded again. */
  recall() {
    const guest = this.#thisTab.get("guest");
    const stay = this.#thisTab.get("place");
    this.#parking.use(guest);
    this.#login = guest;
    this.changeTo(this.fittingLogin(stay?.place === "playing"));
    if (stay && stay.name === this.#login?.name) this.#places.recall(stay);
  }

  /**
   * The login that this tab should have, given the account that all tabs share. That is the
   * account's, except that a guest goes on while they have a seat or there is no account.
   * @param {boolean} isSeated
   * @returns {Login | null}
   */
  fittingLogin(isSeated) {
    const login = this.#login;
    const account = this.#account.login;
    if (login?.registeredAs) {
      const keepsSeatName = isSeated && login.registeredAs === account?.name;
      return keepsSeatName ? { ...login, token: account.token } : account;
    }
    const staysGuest = login?.guest && (isSeated || !account);
    return staysGuest ? login : account;
  }

  /**
   * Changes to this login, and parks a guest who has matches by correspondence. With null, the tab
   * takes up a parked guest, if there is one.
   * @param {Login | null} login
   */
  changeTo(login) {
    if (login !== this.#login) this.#parking.setAside();
    this.become(login ?? this.#parking.next);
  }

  /** Leaves the tab with no login, and parks a guest who has matches by correspondence. */
  becomeNobody() {
    this.#parking.setAside();
    this.become(null);
  }

  /**
   * Makes this the tab's login. A guest whom it replaces is forgotten.
   * @param {Login | null} login
   */
  become(login) {
    const { me, place, worldId } = this.#store.state;
    this.#login = login;
    this.#thisTab.set("guest", login?.guest ? login : null);
    this.#parking.use(login);
    const isSamePerson = login && login.name === me?.name && login.guest === me.guest;
    if (isSamePerson) return;
    // A search or a watch carries over to a new person, but a seat only to its owner's new name.
    const ownsSeat = login?.seats?.includes(Number(worldId));
    if (place === "playing" && !ownsSeat) this.#places.loseSeat();
    this.#store.set({ me: login?.name ? { name: login.name, guest: login.guest } : null });
    this.#places.remember();
  }

  /**
   * Goes on as the same person, and in the same place, under a name that the server has given. That
   * happens when a site has renamed its user, or when another guest has this one's name.
   * @param {Login} renamed
   */
  takeName(renamed) {
    const { name, guest, token } = renamed;
    this.#login = renamed;
    if (guest) {
      this.#thisTab.set("guest", renamed);
    } else if (this.#account.login?.token === token) {
      this.#account.login = renamed;
    }
    this.#store.set({ me: { name, guest } });
    this.#places.remember();
  }

  /** Gives up a login that the server refuses, for any fresh one that another tab has stored. */
  dropLogin() {
    if (this.#account.login?.token === this.token) {
      this.#account.login = null;
      this.#store.tell(TOKEN_EXPIRED);
    }
    this.become(this.#account.login);
  }

  /** Notes that the guest has a seat by correspondence, so that the browser holds on to them. */
  keepGuest() {
    const { guest } = this;
    if (guest && !guest.hasMatches) this.become({ ...guest, hasMatches: true });
  }

  /**
   * Replaces a guest's token if it is old, since a guest has no other way back in.
   * @param {Link} link
   */
  async renewGuest(link) {
    const { guest } = this;
    if (!guest) return;
    const age = Date.now() - (guest.issued ?? 0);
    if (age < RENEWAL_MS) return;
    const fresh = await freshToken(link);
    // The tab may have become someone else meanwhile.
    const login = this.#login;
    if (login?.token === guest.token) this.become({ ...login, ...fresh });
  }
}
