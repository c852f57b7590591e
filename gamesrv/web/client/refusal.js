// Why a request fails.

/** Refusals that may be over at the next try. */
export const PASSING = ["lost", "unavailable", "busy", "overloaded", "rate_limited", "internal"];
export const VOID_LOGIN = ["bad_token", "revoked"];

/** What a request fails with. */
export class Refusal extends Error {
  /**
   * @param {string} code The server's, or one of "lost", "refused", "seated" and "has_matches".
   * @param {string} message
   * @param {Record<string, any>} [fields] The facts in the message. Its `cause` is a finer code.
   */
  constructor(code, message, fields = {}) {
    super(message);
    this.name = "Refusal";
    this.code = code;
    this.fields = fields;
  }
}

/**
 * The refusal that an event amounts to. The event's own code, if it has one, becomes the cause.
 * @param {"refused" | "goodbye"} code
 * @param {Record<string, any>} event
 */
export function refusalFrom(code, event) {
  const fields = event.code ? { cause: event.code, ...event.fields } : {};
  return new Refusal(code, event.text, fields);
}

export const lost = () => new Refusal("lost", "There is no connection to the server");
export const noGuests = () =>
  new Refusal("login_closed", "This server takes no guests. Log in to play", {
    cause: "no_guests",
  });
export const ignore = () => {};
