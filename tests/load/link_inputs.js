// What the JavaScript client writes to its WebSocket for some inputs.

import { Link } from "../../gamesrv/web/client/link.js";

/** Each input is its text and its turn. */
export function sentFor(inputs) {
  const sent = [];
  globalThis.WebSocket = class {
    send(message) {
      sent.push(message);
    }

    close() {}
  };
  const link = new Link(new URL("http://127.0.0.1/"));
  for (const [text, turn] of inputs) link.play(text, turn);
  link.close();
  return sent;
}
