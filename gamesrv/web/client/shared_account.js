/** @import { Link } from "./link.js" */
/** @import { Login } from "./login.js" */
/** @import { Shelf } from "./shelf.js" */

/** The account that all of a browser's tabs follow, and the tokens that they have done with. */
export class SharedAccount {
  #allTabs;

  /** @param {Shelf} allTabs */
  constructor(allTabs) {
    this.#allTabs = allTabs;
  }

  /** @returns {Login | null} */
  get login() {
    // A tab that has not yet heard of a logout may write the ended login back.
    return this.isLoggedOut ? null : this.#allTabs.get("account");
  }

  set login(login) {
    this.#allTabs.set("account", login);
  }

  /** Whether there is no account because the player has logged out, in any tab. */
  get isLoggedOut() {
    return Boolean(this.#allTabs.get("loggedOut"));
  }

  /** @param {Login} login */
  logIn(login) {
    const replaced = this.login;
    this.login = login;
    // Only now, or other tabs could take up an ended login that was written back.
    this.#allTabs.set("loggedOut", false);
    // The replaced token goes, or a page that logs in at each load would pile tokens up. One without
    // a name was given to the client, whose caller may have other uses for it.
    if (replaced?.name) this.#discard(replaced.token);
  }

  logOut() {
    const { login } = this;
    if (!login) return;
    this.#allTabs.set("loggedOut", true);
    this.login = null;
    this.#discard(login.token);
  }

  /**
   * Revokes the tokens of logins that have ended, perhaps while the server was out of reach.
   * @param {Link} link
   */
  async revokeDiscarded(link) {
    for (const token of this.#discarded) {
      await link.request("forget", [token]);
      // Another tab may have added to the list meanwhile.
      const others = this.#discarded.filter((other) => other !== token);
      this.#allTabs.set("discarded", others);
    }
  }

  /** @returns {string[]} */
  get #discarded() {
    return this.#allTabs.get("discarded") ?? [];
  }

  /** @param {string} token */
  #discard(token) {
    this.#allTabs.set("discarded", [...this.#discarded, token]);
  }
}
