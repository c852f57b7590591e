import { freshToken } from "./login.js";
import { Refusal, VOID_LOGIN, ignore, noGuests } from "./refusal.js";
/** @import { Link } from "./link.js" */
/** @import { SharedAccount } from "./shared_account.js" */
/** @import { Reply } from "./state.js" */
/** @import { Store } from "./store.js" */
/** @import { TabLogin } from "./tab_login.js" */

/** Logs each new link in: with the tab's token, or as a new guest if the tab has none. */
export class LinkLogin {
  /** Why the last link had no login, on a server that takes no guests. @type {Refusal | null} */
  turnedAway = null;
  /** What a new guest asks to be called. */
  guestName;
  /** Settles once no login is on its way for an account. @type {Promise<unknown>} */
  #comingLogin = Promise.resolve();
  #tab;
  #account;
  #store;

  /**
   * @param {string} guestName
   * @param {TabLogin} tab
   * @param {SharedAccount} account
   * @param {Store} store
   */
  constructor(guestName, tab, account, store) {
    this.guestName = guestName;
    this.#tab = tab;
    this.#account = account;
    this.#store = store;
  }

  /**
   * Notes that an account's login is on its way. Until it has come, a refused token is not given up.
   * A site's page logs in afresh each time that it loads, and its user must keep their place.
   * @param {Promise<unknown>} stored It settles when the login has been stored, or has failed.
   */
  expectLogin(stored) {
    this.#comingLogin = stored.catch(ignore);
  }

  /**
   * Logs this link in, and gives the server's reply.
   * @param {Link} link
   */
  async logIn(link) {
    this.turnedAway = null;
    const { login } = this.#tab;
    try {
      return await (login ? this.#resume(link, login.token) : this.#beGuest(link));
    } catch (error) {
      const takesNoGuests = error instanceof Refusal && error.code === "login_closed";
      if (!takesNoGuests) throw error;
      // A guest with matches is parked and not forgotten, since an admin may let guests in again.
      this.#tab.becomeNobody();
      const refusal = noGuests();
      this.turnedAway = refusal;
      // A logout's token is usually revoked once a link is established, which this one never is.
      await this.#account.revokeDiscarded(link).catch(ignore);
      throw refusal;
    }
  }

  /** @param {Link} link */
  async #beGuest(link) {
    const reply = await link.request("guest", [this.guestName]);
    const fresh = await freshToken(link);
    this.#tab.become({ name: reply.name, guest: true, ...fresh });
    return reply;
  }

  /**
   * @param {Link} link
   * @param {string} token
   */
  async #resume(link, token) {
    try {
      // Without "stay", resuming would take a seat from whichever tab is playing.
      const reply = await link.request("resume", [token, "stay"]);
      this.#learnName(reply);
      // A guest's token that was given to the client is no account's, though it was taken for one.
      if (reply.guest && this.#account.login?.token === token) this.#account.login = null;
      return reply;
    } catch (error) {
      if (error instanceof Refusal && VOID_LOGIN.includes(error.code)) {
        await this.#comingLogin;
        if (this.#tab.token === token) this.#tab.dropLogin();
      }
      throw error;
    }
  }

  /**
   * Has the tab take the name under which its token has logged in.
   * @param {Reply} reply
   */
  #learnName({ name, guest }) {
    const { login } = this.#tab;
    if (!login) return;
    if (!this.#store.state.me) {
      // The client was given a bare token, and only now learns whose it is.
      this.#tab.become({ ...login, name, guest });
    } else if (guest === login.guest && name !== login.name) {
      this.#tab.takeName({ ...login, name });
    }
  }
}
