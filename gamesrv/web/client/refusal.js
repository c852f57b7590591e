// Why a request fails.

/** Refusals that may be over at the next try. */
export const PASSING = ["lost", "unavailable", "busy", "overloaded", "rate_limited", "internal"];
export const VOID_LOGIN = ["bad_token", "revoked"];

/** What a request fails with. */
export class Refusal extends Error {
  /**
   * @param {string} code The server's, or one of "lost", "refused", "seated" and "has_matches".
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = "Refusal";
    this.code = code;
  }
}

export const lost = () => new Refusal("lost", "There is no connection to the server");
export const ignore = () => {};
