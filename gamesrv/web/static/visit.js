// A stay in one world: getting in, getting back in, and what the server has said of it.

import { address, rename } from "./router.js";
import {
  claimMissedResult,
  claimResumedWorld,
  listen,
  me,
  request,
  send,
  whenOnline,
} from "./session.js";

export class Visit {
  /** As the latest roster gave it. */
  world;
  /** As the latest state gave it: null for a watcher, and before a match. */
  seat = null;
  result = null;
  isInside = false;
  /** Why we are outside: `{code, message}`. */
  obstacle = null;
  #mode;
  #password;
  #observer;

  /** `observer` has `changed()`, `hear(event)` and `wantsText()`. */
  constructor(world, mode, password, observer) {
    [this.world, this.#mode, this.#password, this.#observer] = [world, mode, password, observer];
  }

  begin(signal) {
    listen("event", (event) => this.#hear(event), signal);
    whenOnline(() => this.#arrive(), signal);
    signal.addEventListener("abort", () => this.#leave());
  }

  get isSeated() {
    return this.isInside && this.#mode === "play";
  }

  get mySeat() {
    const isMine = ({ seat, name }) => (this.seat === null ? name === me.name : seat === this.seat);
    return this.isSeated ? this.world.seats.find(isMine) : undefined;
  }

  get mustGetReady() {
    return ["starting", "paused"].includes(this.world.phase) && this.mySeat?.ready === false;
  }

  // Joining again would begin a new match, with no word of the last.
  #arrive() {
    const result = claimMissedResult(this.world.id);
    if (!result || this.#mode !== "play") return this.enter();
    this.world = { ...this.world, phase: "over", open: true };
    [this.isInside, this.obstacle, this.result] = [false, null, result];
    this.#observer.hear(result);
  }

  async enter(mode = this.#mode, password = this.#password) {
    this.#become(mode, password);
    [this.isInside, this.obstacle] = [false, null];
    claimResumedWorld();
    send("drawings", this.#observer.wantsText() ? "on" : "off");
    try {
      await request(mode === "play" ? "join" : "watch", this.world.id, password);
    } catch (error) {
      if (error.code !== "lost") this.#shutOut(error.code, error.message);
    }
  }

  #become(mode, password = this.#password) {
    [this.#mode, this.#password] = [mode, password];
    rename(address(mode, this.world.id, password));
  }

  #shutOut(code, message) {
    [this.isInside, this.obstacle] = [false, { code, message }];
    this.#observer.changed();
  }

  #hear(event) {
    const id = event.world?.id ?? event.world;
    const isOfTheServer = ["roster", "state", "start", "result", "closed"].includes(event.event);
    if (isOfTheServer && id !== this.world.id) return;
    switch (event.event) {
      case "roster":
        [this.world, this.isInside] = [event.world, true];
        if (this.world.phase !== "over") this.result = null;
        if (this.world.phase === "waiting") this.seat = null;
        break;
      case "state":
        this.seat = event.seat;
        break;
      case "result":
        this.result = event;
        break;
      case "ejected":
        this.seat = null;
        this.#become("watch");
        break;
      case "refused":
        // A watcher who is refused a seat is still inside, and gets rosters meanwhile.
        if (!this.obstacle && this.#mode === "play" && !this.mySeat) this.enter("watch");
        break;
      case "closed":
        request("world", id).then(
          () => this.#shutOut("moved", event.text),
          () => this.#shutOut("unknown_world", event.text),
        );
    }
    this.#observer.hear(event);
  }

  // An empty world of our own would only crowd the lobby and use up our allowance.
  #leave() {
    const { id, creator, seats, watchers } = this.world;
    const isAlone = this.isSeated && !watchers && seats.filter(({ bot }) => !bot).length === 1;
    if (isAlone && creator === me.name) request("kill", id).catch(() => send("leave"));
    else send("leave");
  }
}
