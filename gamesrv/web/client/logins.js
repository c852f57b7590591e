import { LinkLogin } from "./link_login.js";
import { obtainLogin } from "./login.js";
import { Refusal, ignore } from "./refusal.js";
import { isInLiveSeat } from "./state.js";
import { TabLogin } from "./tab_login.js";
/** @import { Connection } from "./connection.js" */
/** @import { Link } from "./link.js" */
/** @import { Parking } from "./parking.js" */
/** @import { Places } from "./places.js" */
/** @import { SharedAccount } from "./shared_account.js" */
/** @import { Shelf } from "./shelf.js" */
/** @import { Store } from "./store.js" */

/**
 * Changes who the player is, when they ask for that here or in another of the browser's tabs.
 *
 * `TabLogin` holds who this tab is, and `LinkLogin` logs each new link in as that person. So a change
 * has two steps: the tab gets its new login, and then the client connects again.
 */
export class Logins {
  #server;
  #account;
  #parking;
  #store;
  #places;
  #connection;
  #tab;
  #linkLogin;

  /**
   * @param {URL} server
   * @param {string} guestName
   * @param {{account: SharedAccount, parking: Parking, thisTab: Shelf}} stored
   * @param {{store: Store, places: Places, connection: Connection}} parts
   */
  constructor(server, guestName, stored, parts) {
    this.#server = server;
    this.#account = stored.account;
    this.#parking = stored.parking;
    this.#store = parts.store;
    this.#places = parts.places;
    this.#connection = parts.connection;
    this.#tab = new TabLogin(stored, parts);
    this.#linkLogin = new LinkLogin(guestName, this.#tab, stored.account, parts.store);
  }

  // Who the player is.

  get login() {
    return this.#tab.login;
  }

  get token() {
    return this.#tab.token;
  }

  recall() {
    this.#tab.recall();
  }

  keepGuest() {
    this.#tab.keepGuest();
  }

  /** @param {Link} link */
  renewGuest(link) {
    return this.#tab.renewGuest(link);
  }

  /** @param {Link} link */
  logInOn(link) {
    return this.#linkLogin.logIn(link);
  }

  /** Gives the link once it is logged in, or throws the reason why there is none. */
  online() {
    return this.#connection.online().catch((error) => {
      throw this.#linkLogin.turnedAway ?? error;
    });
  }

  // What the player asks for.

  /**
   * Logs in to an account, for all tabs.
   * @param {string[][]} steps The commands, each with its arguments. The first is the login.
   */
  async useAccount(...steps) {
    const obtained = obtainLogin(this.#server, this.#store, steps);
    const stored = obtained.then((login) => this.#account.logIn(login));
    this.#linkLogin.expectLogin(stored);
    await stored;
    this.#places.seeksSeat = true;
    await this.followAccount();
  }

  /**
   * Makes an account for all tabs. If this tab is a guest, the account keeps all that they have.
   * @param {string} name
   * @param {string} password
   */
  async register(name, password) {
    // A first connection that is under way may be making the guest.
    await this.#connection.online().catch(ignore);
    const { guest } = this.#tab;
    if (!guest) return this.useAccount(["register", name, password]);
    // The guest's own connection is used, since the server ends their others.
    const link = await this.#connection.online();
    const reply = await link.request("register", [name, password]);
    const { token } = await link.request("token");
    this.#account.logIn({ name: reply.name, guest: false, token, seats: reply.seats });
    const isStillThatGuest = this.#tab.token === guest.token;
    if (isStillThatGuest) this.#tab.become({ ...guest, token, registeredAs: reply.name });
    await this.followAccount();
  }

  logOut() {
    this.#account.logOut();
    this.followAccount();
  }

  /** @param {string} password */
  async deleteAccount(password) {
    const link = await this.online();
    await link.request("delete", [this.#tab.login?.name, password]);
    this.#account.login = null;
    await this.followAccount();
  }

  /**
   * Replaces this tab's guest by a new one of that name.
   * @param {string} name
   */
  async rename(name) {
    // The new guest comes first, so that nobody gives up a seat for a name that is then refused.
    const login = await obtainLogin(this.#server, this.#store, [["guest", name]]);
    try {
      await this.#requireNothingToLose();
    } catch (error) {
      this.#connection.link?.request("forget", [login.token]).catch(ignore);
      throw error;
    }
    this.#linkLogin.guestName = name;
    this.#tab.become(login);
    await this.#connection.reconnect();
  }

  /** Throws if the player has an account or a seat, to which a new guest could never return. */
  async #requireNothingToLose() {
    const hasLastingSeats = await this.#guestHasLastingSeats();
    if (this.#account.login) throw new Refusal("already_authenticated", "Log out first");
    if (hasLastingSeats) {
      throw new Refusal("has_matches", "A new guest could not return to your matches");
    }
    if (this.#store.state.place === "playing") throw new Refusal("seated", "Leave your seat first");
  }

  /** Asks the server whether this tab is a guest with seats by correspondence. */
  async #guestHasLastingSeats() {
    if (!this.#tab.guest) return false;
    try {
      const link = await this.online();
      const { seats } = await link.request("seats");
      return seats.length > 0;
    } catch (error) {
      // A guest whom the server turns away for good cannot ask, so the browser's own note decides.
      const isTurnedAway = this.#store.state.link === "closed";
      if (isTurnedAway && !this.#tab.login?.hasMatches) return false;
      throw error;
    }
  }

  // Following the other tabs.

  /** Listens for what other tabs store, and for signs that a lost connection may be had again. */
  watchPage() {
    const { signal } = this.#connection;
    this.#parking.watchPage(signal);
    addEventListener("storage", () => this.followAccount(), { signal });
    addEventListener("pageshow", () => this.followAccount(), { signal });
    addEventListener("online", () => this.#retryNow(), { signal });
    // A hidden tab's timers may run only once a minute.
    document.addEventListener("visibilitychange", () => this.#retryNow(), { signal });
  }

  /** Connects at once, if the client is in the pause between two tries. */
  #retryNow() {
    const isPausing = !this.#connection.link && this.#store.state.link === "connecting";
    if (isPausing) this.#connection.reconnect();
  }

  /** Brings this tab into line with the account that all tabs share. */
  async followAccount() {
    if (this.#hasFittingLogin || this.#connection.signal.aborted) return;
    if (this.#tab.login?.guest && this.#store.state.place === "queue") {
      await this.#connection.link?.request("unmatch").catch(ignore);
      // A match may have been found just before the search ended, and the guest then plays it.
      if (this.#hasFittingLogin) return;
    }
    const hasAccountsToken = this.#tab.login && !this.#tab.guest;
    if (hasAccountsToken && this.#account.isLoggedOut) {
      // At `quit`, the server gives up a live match at once, and keeps one by correspondence.
      this.#connection.link?.request("quit").catch(ignore);
    }
    this.#tab.changeTo(this.#fittingLogin);
    await this.#connection.reconnect();
  }

  get #fittingLogin() {
    return this.#tab.fittingLogin(isInLiveSeat(this.#store.state));
  }

  get #hasFittingLogin() {
    const { login } = this.#tab;
    const fitting = this.#fittingLogin;
    return fitting?.token === login?.token && fitting?.guest === login?.guest;
  }
}
