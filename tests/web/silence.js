// Plays out a silent server by a link's own timer, so that the machine's speed does not count.

import { Link } from "../../gamesrv/web/client/link.js";

export function millisecondsUntilStalled() {
  let [beat, period, isStalled, passed] = [null, 0, false, 0];
  globalThis.WebSocket = class {};
  globalThis.setInterval = (...args) => ([beat, period] = args);
  new Link(new URL("http://localhost")).onstall = () => (isStalled = true);
  for (; !isStalled; passed += period) beat();
  return passed;
}
