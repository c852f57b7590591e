import { RENEWAL_MS, TOKEN_EXPIRED, freshToken, obtainLogin } from "./login.js";
import { Refusal, VOID_LOGIN, ignore, noGuests } from "./refusal.js";
import { isInLiveSeat } from "./state.js";
/** @import { Connection } from "./connection.js" */
/** @import { Link } from "./link.js" */
/** @import { Login } from "./login.js" */
/** @import { Parking } from "./parking.js" */
/** @import { Places } from "./places.js" */
/** @import { SharedAccount } from "./shared_account.js" */
/** @import { Shelf } from "./shelf.js" */
/** @import { Store } from "./store.js" */

/** Keeps the player logged in, as the same person in all of a browser's tabs. */
export class Logins {
  /** @type {Login | null} */
  login = null;
  /** Why there is no login, on a server that takes no guests. @type {Refusal | null} */
  #turnedAway = null;
  /** Settles once no login is being obtained for an account. @type {Promise<unknown>} */
  #obtaining = Promise.resolve();
  #server;
  #guestName;
  /** An account is shared by all tabs. A guest belongs to one, so that two can play each other. */
  #account;
  #thisTab;
  #parking;
  #store;
  #places;
  #connection;

  /**
   * @param {URL} server
   * @param {string} guestName
   * @param {{account: SharedAccount, parking: Parking, thisTab: Shelf}} stored
   * @param {{store: Store, places: Places, connection: Connection}} parts
   */
  constructor(server, guestName, { account, parking, thisTab }, { store, places, connection }) {
    this.#server = server;
    this.#guestName = guestName;
    this.#account = account;
    this.#thisTab = thisTab;
    this.#parking = parking;
    this.#store = store;
    this.#places = places;
    this.#connection = connection;
  }

  get token() {
    return this.login?.token ?? null;
  }

  /** The link, once it is logged in. */
  online() {
    return this.#connection.online().catch((error) => {
      throw this.#turnedAway ?? error;
    });
  }

  get #isGuest() {
    return Boolean(this.login?.guest && !this.login.registeredAs);
  }

  /**
   * @param {string} name
   * @param {string} password
   */
  async register(name, password) {
    // A first connection that is under way may be making the guest.
    await this.#connection.online().catch(ignore);
    const guest = this.login;
    if (!guest || !this.#isGuest) return this.useAccount(["register", name, password]);
    // On the guest's own connection, since the server ends the others.
    const link = await this.#connection.online();
    const reply = await link.request("register", [name, password]);
    const { token } = await link.request("token");
    this.#account.logIn({ name: reply.name, guest: false, token, seats: reply.seats });
    if (this.token === guest.token) this.#become({ ...guest, token, registeredAs: reply.name });
    await this.followAccount();
  }

  /** @param {string} name */
  async rename(name) {
    // The new guest comes first, so that nobody gives up a seat for a name that is then refused.
    const login = await obtainLogin(this.#server, this.#store, [["guest", name]]);
    try {
      await this.#requireNothingToLose();
    } catch (error) {
      this.#connection.link?.request("forget", [login.token]).catch(ignore);
      throw error;
    }
    this.#guestName = name;
    this.#become(login);
    await this.#connection.reconnect();
  }

  /** A guest who is replaced by a new one can never return to a seat. */
  async #requireNothingToLose() {
    const lasting = await this.#lastingSeatsOfGuest();
    if (this.#account.login) throw new Refusal("already_authenticated", "Log out first");
    if (lasting.length) {
      throw new Refusal("has_matches", "A new guest could not return to your matches");
    }
    if (this.#store.state.place === "playing") throw new Refusal("seated", "Leave your seat first");
  }

  async #lastingSeatsOfGuest() {
    try {
      return this.#isGuest ? (await (await this.online()).request("seats")).seats : [];
    } catch (error) {
      // A guest whom the server turns away for good has no way back as it is.
      if (this.#store.state.link === "closed" && !this.login?.hasMatches) return [];
      throw error;
    }
  }

  /** The guest has a seat by correspondence, so this browser must hold on to them. */
  keepGuest() {
    if (this.login && this.#isGuest && !this.login.hasMatches) {
      this.#become({ ...this.login, hasMatches: true });
    }
  }

  /** @param {Link} link */
  async renewGuest(link) {
    const { login } = this;
    if (!login || !this.#isGuest || Date.now() - (login.issued ?? 0) < RENEWAL_MS) return;
    const fresh = await freshToken(link);
    if (this.login?.token === login.token) this.#become({ ...this.login, ...fresh });
  }

  logOut() {
    this.#account.logOut();
    this.followAccount();
  }

  /** @param {string} password */
  async deleteAccount(password) {
    await (await this.online()).request("delete", [this.login?.name, password]);
    this.#account.login = null;
    await this.followAccount();
  }

  recall() {
    const guest = this.#thisTab.get("guest");
    const stay = this.#thisTab.get("place");
    this.#parking.use(guest);
    this.login = guest;
    this.#changeTo(this.#fitting(guest, stay?.place === "playing"));
    if (stay && stay.name === this.login?.name) this.#places.recall(stay);
  }

  /**
   * Who a tab with this login should be, given the account that all tabs share.
   * @param {Login | null} login
   * @param {boolean} isSeated
   * @returns {Login | null}
   */
  #fitting(login, isSeated) {
    const account = this.#account.login;
    if (login?.registeredAs) {
      const staysOn = isSeated && login.registeredAs === account?.name;
      return staysOn ? { ...login, token: account.token } : account;
    }
    return login?.guest && (!account || isSeated) ? login : account;
  }

  /**
   * A guest with matches is parked while the tab is an account's. A tab that would be nobody takes
   * up a parked guest, if there is one.
   * @param {Login | null} login
   */
  #changeTo(login) {
    if (login !== this.login) this.#parking.setAside();
    this.#become(login ?? this.#parking.next);
  }

  watchPage() {
    const options = { signal: this.#connection.signal };
    // A hidden tab's timers may run only once a minute.
    const hurry = () =>
      !this.#connection.link &&
      this.#store.state.link === "connecting" &&
      this.#connection.reconnect();
    this.#parking.watchPage(options.signal);
    addEventListener("storage", () => this.followAccount(), options);
    addEventListener("pageshow", () => this.followAccount(), options);
    addEventListener("online", hurry, options);
    document.addEventListener("visibilitychange", hurry, options);
  }

  /** @param {Login | null} login */
  #become(login) {
    const { me, place, worldId } = this.#store.state;
    const isSame = login && login.name === me?.name && login.guest === me.guest;
    this.login = login;
    this.#thisTab.set("guest", login?.guest ? login : null);
    this.#parking.use(login);
    if (isSame) return;
    // A search or a watch carries over to a new person, but a seat only to its owner's new name.
    const losesSeat = place === "playing" && !login?.seats?.includes(Number(worldId));
    if (losesSeat) this.#places.loseSeat();
    this.#store.set({ me: login?.name ? { name: login.name, guest: login.guest } : null });
    this.#places.remember();
  }

  /** Brings this tab into line with the account that all tabs share. */
  async followAccount() {
    const fitting = () => this.#fitting(this.login, isInLiveSeat(this.#store.state));
    const isInLine = () =>
      fitting()?.token === this.login?.token && fitting()?.guest === this.login?.guest;
    if (isInLine() || this.#connection.signal.aborted) return;
    // A match may have been found for the guest just now.
    if (this.login?.guest && this.#store.state.place === "queue") {
      await this.#connection.link?.request("unmatch").catch(ignore);
      if (isInLine()) return;
    }
    const isLoggedOut = this.login && !this.#isGuest && this.#account.isLoggedOut;
    // The server then gives up a live match at once, and keeps one by correspondence.
    if (isLoggedOut) this.#connection.link?.request("quit").catch(ignore);
    this.#changeTo(fitting());
    await this.#connection.reconnect();
  }

  /** @param {string[][]} steps */
  async useAccount(...steps) {
    const obtained = obtainLogin(this.#server, this.#store, steps);
    const stored = obtained.then((login) => this.#account.logIn(login));
    this.#obtaining = stored.catch(ignore);
    await stored;
    this.#places.seeksSeat = true;
    await this.followAccount();
  }

  /** @param {Link} link */
  async logInOn(link) {
    this.#turnedAway = null;
    try {
      return await this.#logInOn(link);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "login_closed")) throw error;
      // An admin may let guests in again.
      this.#parking.setAside();
      this.#become(null);
      const refusal = noGuests();
      this.#turnedAway = refusal;
      // This link is never established, which is when a logout's token is otherwise revoked.
      await this.#account.revokeDiscarded(link).catch(ignore);
      throw refusal;
    }
  }

  /** @param {Link} link */
  async #logInOn(link) {
    if (!this.login) {
      const reply = await link.request("guest", [this.#guestName]);
      this.#become({ name: reply.name, guest: true, ...(await freshToken(link)) });
      return reply;
    }
    const { token } = this.login;
    try {
      // Without "stay", resuming would take a seat from whichever tab is playing.
      const reply = await link.request("resume", [token, "stay"]);
      if (!this.#store.state.me)
        this.#become({ ...this.login, name: reply.name, guest: reply.guest });
      else if (reply.guest === this.login.guest && reply.name !== this.login.name)
        this.#takeName(reply.name, reply.guest);
      if (reply.guest && this.#account.login?.token === token) this.#account.login = null;
      return reply;
    } catch (error) {
      if (error instanceof Refusal && VOID_LOGIN.includes(error.code)) {
        // A site's page logs in afresh as it loads, and its user must keep their place.
        await this.#obtaining;
        if (this.token === token) this.#dropLogin();
      }
      throw error;
    }
  }

  /**
   * The site has renamed its user, or another guest has the name. They keep their place.
   * @param {string} name
   * @param {boolean} guest
   */
  #takeName(name, guest) {
    this.login = { ...this.login, name, guest, token: String(this.token) };
    if (guest) this.#thisTab.set("guest", this.login);
    else if (this.#account.login?.token === this.token) this.#account.login = this.login;
    this.#store.set({ me: { name, guest } });
    this.#places.remember();
  }

  /** Gives up a login that the server refuses, for any fresh one that another tab has stored. */
  #dropLogin() {
    if (this.#account.login?.token === this.token) {
      this.#account.login = null;
      this.#store.tell(TOKEN_EXPIRED);
    }
    this.#become(this.#account.login);
  }
}
