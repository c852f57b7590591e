// Puts the JavaScript client's link through the steps of one case in resending.json.

import { Link } from "../../gamesrv/web/client/link.js";

/** Gives the requests that the link sent, and whether it gave the connection up. */
export function follow(steps) {
  const requests = [];
  let socket;
  globalThis.WebSocket = class {
    constructor() {
      socket = this;
    }

    send(message) {
      requests.push(JSON.parse(message));
    }

    close() {}
  };
  const link = new Link(new URL("http://127.0.0.1/"));
  // In the client, places.js does this.
  link.onevent = ({ event }) => {
    if (event === "state") link.releaseInputs();
  };
  for (const step of steps) {
    if (step.play) link.play(step.play, null);
    else socket.onmessage({ data: JSON.stringify({ ref: null, ...step }) });
  }
  const givesUp = link.isClosed;
  link.close();
  return [requests, givesUp];
}
