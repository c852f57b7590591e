import { Link } from "./link.js";
import { Refusal, VOID_LOGIN, ignore } from "./refusal.js";
/** @import { Connection } from "./connection.js" */
/** @import { Places } from "./places.js" */
/** @import { Shelf } from "./shelf.js" */
/** @import { Store } from "./store.js" */

/**
 * @typedef {object} Login
 * @property {string} name
 * @property {boolean} guest
 * @property {string} token
 * @property {string} [registeredAs] A guest who registers in a seat has the account's token at
 *   once, but goes by the seat's name until leaving it.
 */

/** Keeps the player logged in, as the same person in all of a browser's tabs. */
export class Logins {
  /** @type {Login | null} */
  login = null;
  /** Why there is no login, on a server that takes no guests. @type {Refusal | null} */
  #turnedAway = null;
  #server;
  #guestName;
  /** An account is shared by all tabs. A guest belongs to one, so that two can play each other. */
  #allTabs;
  #thisTab;
  #store;
  #places;
  #connection;

  /**
   * @param {URL} server
   * @param {string} guestName
   * @param {{allTabs: Shelf, thisTab: Shelf}} shelves
   * @param {{store: Store, places: Places, connection: Connection}} parts
   */
  constructor(server, guestName, { allTabs, thisTab }, { store, places, connection }) {
    this.#server = server;
    this.#guestName = guestName;
    this.#allTabs = allTabs;
    this.#thisTab = thisTab;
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
    this.#allTabs.set("account", { name: reply.name, guest: false, token });
    if (this.login === guest) this.#become({ ...guest, token, registeredAs: reply.name });
    await this.followAccount();
  }

  /** @param {string} name */
  async rename(name) {
    const login = await this.#obtainLogin(["guest", name]);
    if (this.#store.state.place === "playing") throw new Refusal("seated", "Leave your seat first");
    if (this.#allTabs.get("account")) throw new Refusal("already_authenticated", "Log out first");
    this.#guestName = name;
    this.#become(login);
    await this.#connection.reconnect();
  }

  logOut() {
    const account = this.#allTabs.get("account");
    if (!account) return;
    const keepsSeat = this.#isGuest || this.#store.state.world?.lasting;
    if (!keepsSeat) this.#connection.link?.request("leave").catch(ignore);
    this.#allTabs.set("account", null);
    this.#allTabs.set("discarded", [...(this.#allTabs.get("discarded") ?? []), account.token]);
    this.followAccount();
  }

  /** @param {string} password */
  async deleteAccount(password) {
    await (await this.online()).request("delete", [this.login?.name, password]);
    this.#allTabs.set("account", null);
    await this.followAccount();
  }

  recall() {
    this.#unpark();
    const [guest, stay] = [this.#thisTab.get("guest"), this.#thisTab.get("place")];
    this.#become(this.#fitting(guest, stay?.place === "playing"));
    if (stay && stay.name === this.login?.name) this.#places.recall(stay);
  }

  /**
   * Who a tab with this login should be, given the account that all tabs share.
   * @param {Login | null} login
   * @param {boolean} isSeated
   * @returns {Login | null}
   */
  #fitting(login, isSeated) {
    const account = this.#allTabs.get("account");
    if (login?.registeredAs) {
      const staysOn = isSeated && login.registeredAs === account?.name;
      return staysOn ? { ...login, token: account.token } : account;
    }
    return login?.guest && (!account || isSeated) ? login : account;
  }

  // A guest is parked when its tab closes, for the next tab to take up.
  #unpark() {
    const [own, parked] = [this.#thisTab.get("guest"), this.#allTabs.get("parked")];
    if (!parked || (own && own.token !== parked.token)) return;
    this.#thisTab.set("guest", parked);
    this.#allTabs.set("parked", null);
  }

  watchPage() {
    const options = { signal: this.#connection.signal };
    const park = () => this.login?.guest && this.#allTabs.set("parked", this.login);
    // A hidden tab's timers may run only once a minute.
    const hurry = () =>
      !this.#connection.link &&
      this.#store.state.link === "connecting" &&
      this.#connection.reconnect();
    const wake = () => {
      if (this.login?.guest) this.#unpark();
      this.followAccount();
    };
    addEventListener("storage", () => this.followAccount(), options);
    addEventListener("pagehide", park, options);
    addEventListener("pageshow", wake, options);
    addEventListener("online", hurry, options);
    document.addEventListener("visibilitychange", hurry, options);
  }

  /** @param {Login | null} login */
  #become(login) {
    const { me, place } = this.#store.state;
    const isSame = login && login.name === me?.name && login.guest === me.guest;
    this.login = login;
    this.#thisTab.set("guest", login?.guest ? login : null);
    if (isSame) return;
    // A search or a watch carries over to the new person, but a seat cannot.
    if (place === "playing") this.#places.end("gone", "You are no longer logged in as its player");
    this.#store.set({ me: login?.name ? { name: login.name, guest: login.guest } : null });
    this.#places.remember();
  }

  /** Brings this tab into line with the account that all tabs share. */
  async followAccount() {
    const fitting = () => this.#fitting(this.login, this.#store.state.place === "playing");
    const isInLine = () =>
      fitting()?.token === this.login?.token && fitting()?.guest === this.login?.guest;
    if (isInLine() || this.#connection.signal.aborted) return;
    // A match may have been found for the guest just now.
    if (this.login?.guest && this.#store.state.place === "queue") {
      await this.#connection.link?.request("unmatch").catch(ignore);
      if (isInLine()) return;
    }
    this.#become(fitting());
    await this.#connection.reconnect();
  }

  /** On a connection of its own, so that a failure disturbs nothing. @param {string[][]} steps */
  async #obtainLogin(...steps) {
    const link = new Link(this.#server);
    link.onevent = (event) => event.event === "notice" && this.#store.tell(event);
    try {
      const replies = [];
      for (const [cmd, ...args] of steps) replies.push(await link.request(cmd, args));
      const [{ name, guest }] = replies;
      return { name, guest, token: (await link.request("token")).token };
    } finally {
      link.close();
    }
  }

  /** @param {string[][]} steps */
  async useAccount(...steps) {
    this.#allTabs.set("account", await this.#obtainLogin(...steps));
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
      this.#become(null);
      this.#turnedAway = new Refusal(error.code, "This server takes no guests. Log in to play");
      throw this.#turnedAway;
    }
  }

  /** @param {Link} link */
  async #logInOn(link) {
    if (!this.login) {
      const reply = await link.request("guest", [this.#guestName]);
      this.#become({ name: reply.name, guest: true, token: (await link.request("token")).token });
      return reply;
    }
    const { token } = this.login;
    try {
      // Without "stay", it would take a seat from whichever tab is playing.
      const reply = await link.request("resume", [token, "stay"]);
      if (!this.#store.state.me) this.#become({ name: reply.name, guest: reply.guest, token });
      else if (reply.guest === this.login.guest && reply.name !== this.login.name)
        this.#takeName(reply.name, reply.guest);
      if (reply.guest && this.#allTabs.get("account")?.token === token) {
        this.#allTabs.set("account", null);
      }
      return reply;
    } catch (error) {
      if (error instanceof Refusal && VOID_LOGIN.includes(error.code)) this.#dropLogin();
      throw error;
    }
  }

  /**
   * The site has renamed its user, or another guest has the name. They keep their place.
   * @param {string} name
   * @param {boolean} guest
   */
  #takeName(name, guest) {
    this.login = { name, guest, token: String(this.token) };
    if (guest) this.#thisTab.set("guest", this.login);
    else if (this.#allTabs.get("account")?.token === this.token)
      this.#allTabs.set("account", this.login);
    this.#store.set({ me: { name, guest } });
    this.#places.remember();
  }

  /** Another tab may have stored a fresh login meanwhile. */
  #dropLogin() {
    if (this.#allTabs.get("account")?.token === this.token) {
      this.#allTabs.set("account", null);
      this.#store.tell({ event: "notice", text: "Your login has expired, so you are logged out" });
    }
    this.#become(this.#allTabs.get("account"));
  }

  /** Those of logins that ended, perhaps while the server was out of reach. @param {Link} link */
  async revokeDiscarded(link) {
    const tokens = this.#allTabs.get("discarded") ?? [];
    for (const token of tokens) await link.request("forget", [token]);
    if (tokens.length) this.#allTabs.set("discarded", null);
  }
}
