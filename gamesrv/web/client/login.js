import { Link } from "./link.js";
/** @import { Store } from "./store.js" */

/**
 * @typedef {object} Login
 * @property {string} name
 * @property {boolean} guest
 * @property {string} token
 * @property {string} [registeredAs] A guest who registers in a seat has the account's token at
 *   once, but goes by the seat's name until leaving it.
 * @property {number[]} [seats] The worlds in which they had a seat as they logged in.
 * @property {number} [issued] When a guest's token was issued, by `Date.now()`.
 * @property {boolean} [hasMatches] Whether a guest has had a seat by correspondence.
 */

/** A token expires, and a guest has no other way in, so theirs is replaced at this age. */
export const RENEWAL_MS = 24 * 3600 * 1000;

export const TOKEN_EXPIRED = {
  event: "notice",
  code: "token_expired",
  text: "Your login has expired, so you are logged out",
};

/** @param {Link} link */
export async function freshToken(link) {
  const { token } = await link.request("token");
  return { token: String(token), issued: Date.now() };
}

/**
 * Logs in on a connection of its own, so that a failure disturbs nothing.
 * @param {URL} server
 * @param {Store} store It is told of any notices.
 * @param {string[][]} steps The commands, each with its arguments. The first is the login.
 * @returns {Promise<Login>}
 */
export async function obtainLogin(server, store, steps) {
  const link = new Link(server);
  link.onevent = (event) => {
    if (event.event === "notice") store.tell(event);
  };
  try {
    const replies = [];
    for (const [cmd, ...args] of steps) replies.push(await link.request(cmd, args));
    const [{ name, guest, seats }] = replies;
    return { name, guest, seats, ...(await freshToken(link)) };
  } finally {
    link.close();
  }
}
