import { PASSING, Refusal, refusalFrom } from "./refusal.js";
import { LOBBY, NO_MATCH, NO_VIEW } from "./state.js";
/** @import { Link } from "./link.js" */
/** @import { Shelf } from "./shelf.js" */
/** @import { Ending, ServerEvent, World } from "./state.js" */
/** @import { Store } from "./store.js" */

/** Takes the player to a place and back to it, and follows what the server says of it. */
export class Places {
  /** Whether to take up a seat that nobody attends. A tab that merely reconnects leaves it be. */
  seeksSeat = true;
  /** @type {{worldId: number, place: "playing" | "watching", refusal: Refusal | null} | null} */
  #entering = null;
  #password = "";
  #store;
  #thisTab;

  /**
   * @param {Store} store
   * @param {Shelf} thisTab
   */
  constructor(store, thisTab) {
    this.#store = store;
    this.#thisTab = thisTab;
  }

  remember() {
    const { me, place, queue, worldId } = this.#store.state;
    this.#thisTab.set("place", { name: me?.name, place, queue, worldId, password: this.#password });
  }

  /** @param {any} stay What `remember` stored. */
  recall(stay) {
    this.#password = stay.password;
    this.#store.set({ place: stay.place, queue: stay.queue, worldId: stay.worldId });
  }

  /**
   * @param {Link} link
   * @param {number[]} seats The worlds in which this person has one.
   */
  async goBack(link, seats) {
    const { place, queue, worldId } = this.#store.state;
    const reason = queue ? "search_ended" : "gone";
    try {
      if (worldId && (place === "watching" || seats.includes(worldId))) {
        const role = place === "watching" ? place : "playing";
        return await this.enter(link, role, worldId, this.#password);
      }
      if (worldId) {
        return this.end(reason, {
          code: "seat_gone",
          text: `Your seat in world ${worldId} is gone`,
        });
      }
      const found = await this.#seatToTake(link, seats);
      if (found) await this.enter(link, "playing", found, "");
      else if (queue) await this.enqueue(link, queue);
    } catch (error) {
      // A world that is between nodes is "unavailable", and is tried again.
      if (!(error instanceof Refusal) || PASSING.includes(error.code)) throw error;
      const { code, message, fields } = error;
      if (code === "unknown_world" && worldId) {
        this.end("closed", { code, text: "The world has closed" });
      } else if (place !== "lobby") {
        this.end(reason, { code, text: message, fields });
      }
    }
  }

  /**
   * Gives the id of a world with a seat to take up, or null. That is a seat which the queue found
   * while the link was down, or which a closed tab has left behind.
   * @param {Link} link
   * @param {number[]} seats
   */
  async #seatToTake(link, seats) {
    const { me, queue } = this.#store.state;
    if (!seats.length || !(queue || this.seeksSeat)) return null;
    // Seats by correspondence can wait, and asking about them would wake their worlds.
    const lasting = /** @type {{world: number}[]} */ ((await link.request("seats")).seats);
    for (const id of [...seats].reverse()) {
      if (lasting.some(({ world }) => world === id)) continue;
      const world = /** @type {World} */ ((await link.request("world", [id])).world);
      const isFound = world.game === queue && !world.creator && world.phase !== "over";
      const own = world.seats.filter(({ name }) => name === me?.name);
      // A seat keeps the name under which it was taken, which its owner may no longer have.
      const isLeft = (own.length ? own : world.seats).some(({ connected }) => !connected);
      if (queue ? isFound : isLeft) return id;
    }
    return null;
  }

  /**
   * @param {Link} link
   * @param {"playing" | "watching"} place
   * @param {number} worldId
   * @param {string} password
   */
  async enter(link, place, worldId, password) {
    const entering = { worldId, place, refusal: null };
    this.#entering = entering;
    try {
      const cmd = place === "playing" ? "join" : "watch";
      await link.request(cmd, password ? [worldId, password] : [worldId]);
      // The events that say what came of the request follow its reply, and precede the next one.
      await link.request("id");
    } finally {
      if (this.#entering === entering) this.#entering = null;
    }
    const isInside = this.#store.state.worldId === worldId;
    if (entering.refusal && !(isInside && this.#store.state.place === place)) {
      throw entering.refusal;
    }
    if (!isInside) return;
    this.#password = password;
    // While a world waits, no state names the seat.
    if (place === "watching" || this.#store.state.world?.phase === "waiting") {
      this.#store.set({ place });
    }
    this.remember();
  }

  /**
   * @param {Link} link
   * @param {string} game
   */
  async enqueue(link, game) {
    const before = this.#store.state.worldId;
    await link.request("match", [game]);
    // The queue may find a rival before it replies.
    if ([null, before].includes(this.#store.state.worldId)) {
      this.#store.set({ ...LOBBY, place: "queue", queue: game.toLowerCase() });
    }
  }

  /**
   * A seat that has come since the player asked to leave, or comes at this very moment, is kept.
   * @param {Link} link
   * @param {string} asked The place that the player was in then.
   */
  async leave(link, asked) {
    const { place } = this.#store.state;
    if (place === "playing" && ["queue", "watching"].includes(asked)) return;
    await link.request(place === "queue" ? "unmatch" : "leave");
    if (this.#store.state.place === place) this.#store.set(LOBBY);
  }

  /**
   * @param {Ending["reason"]} reason
   * @param {Record<string, any>} why Its `text`, and any `code` and `fields`.
   */
  end(reason, { text, code = "", fields = {} }) {
    const { worldId, result } = this.#store.state;
    this.#store.set({ ...LOBBY, result, ended: { reason, text, code, fields, worldId } });
  }

  /** The seat stays with the person as whom the client was logged in. */
  loseSeat() {
    this.end("gone", { code: "logged_out", text: "You are no longer logged in as its player" });
  }

  /**
   * Applies an event to the state, and gives whether listeners should be told of it.
   * @param {Link} link
   * @param {ServerEvent} event
   */
  hear(link, event) {
    const isAnswered = event.event === "state" && link.isHeldUp && this.#isShown(event);
    // The server sends a state when play goes on after an outage.
    if (event.event === "state") link.releaseInputs();
    if (!isAnswered) return this.#apply(event);
    // A program that was told of this state would answer it a second time.
    this.#store.set({ clock: clockOf(event) });
    return false;
  }

  /** @param {ServerEvent} event */
  #isShown(event) {
    const { turn, view } = this.#store.state;
    return event.turn === turn && JSON.stringify(viewOf(event).view) === JSON.stringify(view);
  }

  /**
   * Gives whether the event is news, which a last word from a world that was left is not.
   * @param {ServerEvent} event
   */
  #apply(event) {
    const { worldId, world, result, place } = this.#store.state;
    const isOfWorld = ["state", "start", "result", "closed", "chat_hearers"].includes(event.event);
    if (isOfWorld && event.world !== worldId) return false;
    switch (event.event) {
      case "frame":
        if (!world) return false;
        this.#store.set(viewOf(event));
        break;
      case "state":
        this.#store.set({
          ...viewOf(event),
          action: event.action ?? null,
          seat: event.seat,
          clock: clockOf(event),
          place: event.seat === null ? place : "playing",
        });
        break;
      case "roster":
        return this.#applyRoster(event);
      case "start":
        this.#store.set({ ...NO_VIEW, result: null });
        break;
      case "result":
        // It is repeated to someone who returns.
        if (event.record === result?.record) return false;
        this.#store.set({ result: /** @type {any} */ (event), hearers: null });
        break;
      case "chat_hearers":
        this.#store.set({ hearers: /** @type {any} */ (event) });
        break;
      case "matched":
        this.#password = "";
        this.#store.set({ ...LOBBY, place: "playing", worldId: event.world });
        break;
      case "search_ended":
        if (place === "queue") this.end("search_ended", event);
        break;
      case "ejected":
        if (worldId) this.#store.set({ place: "watching", seat: null, moves: [] });
        break;
      case "closed":
        this.end(event.reason, event);
        break;
      case "refused":
        if (!this.#entering) break;
        this.#entering.refusal = refusalFrom("refused", event);
        return false;
    }
    return true;
  }

  /** @param {ServerEvent} event */
  #applyRoster(event) {
    const world = { ...event.world, since: performance.now() };
    const told = { world, clock: clockOf(event) };
    const before = this.#store.state;
    const entering = this.#entering;
    if (world.id === before.worldId) {
      const isCleared = world.phase === "waiting" && before.world?.phase !== "waiting";
      const result = world.phase === "over" ? before.result : null;
      const isOutdated = before.world && before.world.version !== world.version;
      this.#store.set({ result, ...(isOutdated && NO_VIEW), ...(isCleared && NO_MATCH), ...told });
    } else if (entering && world.id === entering.worldId) {
      this.#store.set({ ...LOBBY, place: entering.place, worldId: world.id, ...told });
    }
    return world.id === this.#store.state.worldId;
  }
}

/** @param {ServerEvent} event A state or a frame. */
function viewOf(event) {
  const {
    data,
    things,
    followed,
    space,
    tick,
    turn = null,
    text = "",
    moves = [],
    screen = null,
  } = event;
  // In a game with a space, the view has the form that the game's own `draw` and `bot` get.
  const view = things ? { data, things, followed, space } : data;
  return { view, tick, turn, text, moves, screen };
}

/** @param {ServerEvent} event A state or a roster. */
function clockOf({ clock }) {
  return clock === null ? null : { seconds: clock, since: performance.now() };
}
