// The client of gamesrv, for browsers and Node. It is one module with no dependencies, so that a
// page can import it straight from a server. docs/javascript.md is its manual.

/**
 * @typedef {object} Seat
 * @property {number} seat
 * @property {string} name
 * @property {string | null} bot The level, if it is a bot.
 * @property {boolean} connected
 * @property {boolean} ready
 * @property {boolean} rematch Whether it has asked for one.
 * @property {number | null} expires Seconds until an absent person loses it.
 */

/**
 * @typedef {object} World
 * @property {number} id
 * @property {string} game
 * @property {string} version
 * @property {"waiting" | "starting" | "playing" | "paused" | "over"} phase
 * @property {readonly Seat[]} seats
 * @property {number} players
 * @property {number} wanted
 * @property {number} watchers
 * @property {boolean} open
 * @property {boolean} private
 * @property {boolean} rated
 * @property {boolean} seeded
 * @property {string | null} creator
 * @property {Record<string, unknown>} options
 * @property {number | null} deadline Seconds until it stops waiting.
 * @property {number} since When this roster came, by `performance.now()`.
 */

/**
 * @typedef {object} Result
 * @property {number} world
 * @property {readonly string[]} players
 * @property {readonly number[]} winners None for a draw.
 * @property {readonly number[]} places
 * @property {string} reason
 * @property {number} record
 * @property {readonly [number, number][]} ratings Before and after, if the match was rated.
 */

/**
 * @typedef {object} Ending
 * @property {"closed" | "moved" | "called_off" | "gone" | "unmatched"} reason
 * @property {string} text
 * @property {number | null} worldId
 */

/**
 * @template [View=any]
 * @typedef {object} State
 * @property {"connecting" | "online" | "stalled" | "closed"} link
 * @property {Refusal | null} problem Why the last connection ended or failed.
 * @property {{name: string, guest: boolean} | null} me
 * @property {"lobby" | "queue" | "playing" | "watching"} place
 * @property {string | null} queue The game that you are queued for.
 * @property {number | null} worldId
 * @property {Readonly<World> | null} world The roster, which may come a moment after `worldId`.
 * @property {number | null} seat Null for a watcher, and while the world waits for players.
 * @property {View | null} view
 * @property {number | null} turn The turn that the view is for. A frame has none.
 * @property {number} tick
 * @property {string} text The game's text drawing, after the request `drawings on`.
 * @property {readonly string[]} moves The inputs that make sense now, likewise.
 * @property {readonly any[] | null} screen The elements of the game's screen, if it has one, likewise.
 * @property {{seconds: number, since: number} | null} clock What the turn clock had left, and when.
 * @property {Readonly<Result> | null} result
 * @property {Ending | null} ended Why you are in the lobby, if you did not ask to be.
 */

/** @typedef {{event: string, [key: string]: any}} ServerEvent */
/** @typedef {Record<string, any>} Reply */

const PULSE_MS = 200;
// Silence is counted in pulses rather than timed, so that a page that was frozen or throttled does
// not take its own absence for the server's.
const PULSES = { probe: 5, stalled: 9, dead: 30, deadBehindRequest: 100 };
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
const MOST_KEPT_INPUTS = 64;
const MOST_INPUT_BYTES = 900;
/** No server's limit on a line is lower. */
const LEAST_LINE_BYTES = 128;

/** Refusals that may be over at the next try. */
const PASSING = ["lost", "unavailable", "busy", "overloaded", "rate_limited", "internal"];
const VOID_LOGIN = ["bad_token", "banned", "revoked"];
/** Commands whose setting each new connection gets again. */
const STANDING = ["drawings", "lobby"];
/** Commands that would make the state untrue, since it is their methods that keep it. */
const OWNED = /^(join|watch|match|unmatch|leave|quit|play|guest|auth|register|resume|password)$/;

const NO_VIEW = { view: null, turn: null, tick: 0, text: "", moves: [], screen: null };
const NO_MATCH = { ...NO_VIEW, seat: null, clock: null, result: null };
const LOBBY = /** @type {const} */ ({
  ...NO_MATCH,
  place: "lobby",
  queue: null,
  worldId: null,
  world: null,
  ended: null,
});

/** What a request fails with. */
export class Refusal extends Error {
  /**
   * @param {string} code The server's, or one of "lost", "refused" and "seated".
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = "Refusal";
    this.code = code;
  }
}

const lost = () => new Refusal("lost", "There is no connection to the server");
const ignore = () => {};
const bytesOf = (/** @type {string} */ text) => new TextEncoder().encode(text).length;

/** One WebSocket: requests with their replies, numbered inputs, events and a pulse. */
class Link {
  /** @type {(event: ServerEvent) => void} */
  onevent = ignore;
  /** @type {(isStalled: boolean) => void} */
  onstall = ignore;
  onclose = ignore;
  isClosed = false;
  /** Whether an outage has refused inputs, which wait to be sent again. */
  isHeldUp = false;
  #socket;
  /** @type {Map<number, {cmd: string, line: string, settle: (reply: Reply) => void}>} */
  #awaited = new Map();
  #lastRef = 0;
  #silence = 0;
  #pulse;
  /** @type {Promise<Reply>} */
  #greeting;
  /** @type {string[]} */
  #keptInputs = [];
  #lastInput = 0;
  #heldInputs = 0;
  /** Sent behind a refused input, so many may be out of order without being lost. */
  #stragglers = 0;

  /** @param {URL} server */
  constructor(server) {
    this.#socket = new WebSocket(new URL("ws", server).href.replace("http", "ws"));
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = this.#socket.onerror = () => this.close();
    this.#pulse = setInterval(() => this.#beat(), PULSE_MS);
    this.#greeting = this.#await(0, "id", "");
    // The first request switches the session to JSON, unless it is too long to be read.
    this.request("id").catch(ignore);
  }

  /**
   * @param {string} cmd
   * @param {unknown[]} args
   */
  async request(cmd, args = [], keys = {}) {
    if (this.#awaited.has(0)) await this.#greeting;
    if (this.isClosed) throw lost();
    const ref = ++this.#lastRef;
    const line = JSON.stringify({ ref, cmd, args: args.map(String), ...keys });
    this.#socket.send(line);
    return this.#await(ref, cmd, line);
  }

  /**
   * Every input leaves from here. It has no `ref`, since that reply would wait for the disk.
   * @param {string} input
   * @param {number | null} turn
   */
  play(input, turn) {
    if (this.isHeldUp && ++this.#heldInputs > MOST_KEPT_INPUTS / 2) return false;
    const line = JSON.stringify({ cmd: "play", args: [input], turn, number: ++this.#lastInput });
    if (this.#keptInputs.push(line) > MOST_KEPT_INPUTS) this.#keptInputs.shift();
    if (!this.isHeldUp) this.#socket.send(line);
    return true;
  }

  /** A refusal names no input, so all go again. The server ignores the numbers that it has had. */
  releaseInputs() {
    if (this.isHeldUp) this.#keptInputs.forEach((line) => this.#socket.send(line));
    this.isHeldUp = false;
    this.#heldInputs = 0;
  }

  close() {
    if (this.isClosed) return;
    this.isClosed = true;
    clearInterval(this.#pulse);
    this.#socket.onmessage = null;
    this.#socket.close();
    const { code: error, message } = lost();
    for (const { settle } of this.#awaited.values()) settle({ error, message });
    this.onclose();
  }

  /**
   * @param {number} ref
   * @param {string} cmd
   * @param {string} line
   * @returns {Promise<Reply>}
   */
  #await(ref, cmd, line) {
    return new Promise((resolve, reject) => {
      const settle = (/** @type {Reply} */ reply) => {
        this.#awaited.delete(ref);
        if (reply.ok) resolve(reply);
        else reject(new Refusal(reply.error, reply.message));
      };
      this.#awaited.set(ref, { cmd, line, settle });
    });
  }

  /** Every message arrives here. @param {string} data */
  #receive(data) {
    const wasStalled = this.#silence >= PULSES.stalled;
    this.#silence = 0;
    if (wasStalled) this.onstall(false);
    if (!data.startsWith("{")) {
      const message = data.slice("err ".length).replaceAll("_", " ").trim();
      return this.#awaited.get(0)?.settle({ ok: data.startsWith("id "), error: "busy", message });
    }
    const message = JSON.parse(data);
    if (message.event) this.onevent(message);
    else if (message.ref === null) this.#refused(message);
    else this.#awaited.get(message.ref)?.settle(message);
  }

  /** Of an input, or of a line that was too long to be read for its `ref`. @param {Reply} reply */
  #refused(reply) {
    const [oldest] = this.#awaited.values();
    if (reply.error === "line_too_long" && oldest && bytesOf(oldest.line) > LEAST_LINE_BYTES) {
      oldest.settle(reply);
    } else if (reply.error === "out_of_order") {
      // The server has turned one away uncounted. Only a new session counts afresh.
      if (--this.#stragglers < 0) this.close();
    } else if (reply.error === "unavailable") {
      this.isHeldUp = true;
      this.#stragglers = this.#keptInputs.length;
    } else {
      this.onevent({ event: "refused", message: reply.message, text: reply.message });
    }
  }

  // A page cannot see the server's pings, so it asks for a sign of life itself. Replies come in
  // order, so behind a slow request the silence proves less.
  #beat() {
    const silence = ++this.#silence;
    const isBehind = [...this.#awaited.values()].some(({ cmd }) => cmd !== "id");
    if (silence >= (isBehind ? PULSES.deadBehindRequest : PULSES.dead)) this.close();
    else if (silence === PULSES.stalled) this.onstall(true);
    else if (silence === PULSES.probe && !this.#awaited.size) this.request("id").catch(ignore);
  }
}

/** A browser's storage. Without it, or where it is forbidden, values last as long as the client. */
class Shelf {
  #kind;
  #prefix;
  /** @type {Map<string, any> | null} */
  #memory;

  /**
   * @param {"localStorage" | "sessionStorage"} kind
   * @param {string | null} prefix
   */
  constructor(kind, prefix) {
    this.#kind = kind;
    this.#prefix = prefix;
    this.#memory = prefix === null || !globalThis.document ? new Map() : null;
  }

  /** @param {string} key */
  get(key) {
    if (this.#memory) return this.#memory.get(key) ?? null;
    try {
      return JSON.parse(globalThis[this.#kind].getItem(this.#prefix + key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  set(key, value) {
    try {
      if (!this.#memory) globalThis[this.#kind].setItem(this.#prefix + key, JSON.stringify(value));
    } catch {
      this.#memory = new Map();
    }
    this.#memory?.set(key, value);
  }
}

/**
 * A player who outlasts their connections. It connects at once, and is a guest until it logs in.
 * @template [View=any]
 */
export class Client {
  /** @type {Readonly<State<View>>} */
  #state = Object.freeze({ ...LOBBY, link: "connecting", problem: null, me: null });
  #bus = new EventTarget();
  #closing = new AbortController();
  #server;
  #guestName;
  /** An account is shared by all tabs. A guest belongs to one, so that two can play each other. */
  #allTabs;
  #thisTab;
  /** @type {{name: string, guest: boolean, token: string} | null} */
  #login = null;
  /** @type {Link | null} */
  #link = null;
  /** Settles when the present try to connect has come to something. */
  #attempt = Promise.resolve();
  #failures = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;
  /** Whether to take up a seat that nobody attends. A tab that merely reconnects leaves it be. */
  #seeksSeat = true;
  /** @type {Map<string, unknown[]>} */
  #settings = new Map();
  /** Moves are made one at a time. @type {Promise<unknown>} */
  #moves = Promise.resolve();
  /** @type {{worldId: number, place: "playing" | "watching", refusal?: string} | null} */
  #entering = null;
  #password = "";

  /**
   * @param {string | URL} server The address of the server's page.
   * @param {object} [options]
   * @param {string} [options.name] What to be called as a guest.
   * @param {string} [options.token] A `token` to log in with. Nothing is then stored.
   * @param {string | null} [options.storage] A prefix for keys in the browser's storage, or null.
   */
  constructor(server, { name = "Guest", token, storage = `gamesrv ${server} ` } = {}) {
    this.#server = new URL(String(server).replace(/\/?$/, "/"));
    this.#guestName = name;
    const prefix = token ? null : storage;
    this.#allTabs = new Shelf("localStorage", prefix);
    this.#thisTab = new Shelf("sessionStorage", prefix);
    if (token) this.#allTabs.set("account", { name: "", guest: false, token });
    this.#recall();
    if (globalThis.document) this.#watchPage();
    this.#connect();
  }

  /** It never changes; a new one takes its place. */
  get state() {
    return this.#state;
  }

  /** The secret that logs in as `state.me`, and that the HTTP API takes. */
  get token() {
    return this.#login?.token ?? null;
  }

  /**
   * Calls the listener now, and with each new state. Gives a function that ends that.
   * @param {(state: Readonly<State<View>>, before: Readonly<State<View>> | null) => void} listener
   * @param {{signal?: AbortSignal}} [options]
   * @returns {() => void}
   */
  subscribe(listener, { signal } = {}) {
    let seen = this.#state;
    const tell = () => {
      const before = seen;
      seen = this.#state;
      if (seen !== before) listener(seen, before);
    };
    this.#bus.addEventListener("state", tell, { signal });
    if (!signal?.aborted) listener(seen, null);
    return () => this.#bus.removeEventListener("state", tell);
  }

  /**
   * Calls the listener with each event, once the state shows it. Gives a function that ends that.
   * @param {(event: ServerEvent) => void} listener
   * @param {{signal?: AbortSignal}} [options]
   * @returns {() => void}
   */
  listen(listener, { signal } = {}) {
    const tell = (/** @type {Event} */ event) =>
      listener(/** @type {CustomEvent} */ (event).detail);
    this.#bus.addEventListener("event", tell, { signal });
    return () => this.#bus.removeEventListener("event", tell);
  }

  /**
   * Runs any command that has no method here, and gives its reply.
   * @param {string} command
   * @param {...(string | number)} args
   * @returns {Promise<Reply>}
   */
  async request(command, ...args) {
    const cmd = command.toLowerCase();
    if (OWNED.test(cmd)) throw new TypeError(`Use the client's own method in place of "${cmd}"`);
    if (STANDING.includes(cmd)) this.#settings.set(cmd, args);
    return (await this.#online()).request(cmd, args);
  }

  /**
   * Sends an input, unless you have no seat or no connection: a late one would do harm.
   * @param {string} input
   * @param {{turn?: number | null}} [options] The turn that it answers, or null for any.
   * @returns {boolean} Whether it is on its way.
   */
  play(input, { turn = this.#state.turn } = {}) {
    const text = String(input).trim();
    if (!text || /[\p{Cc}\p{Cs}]/u.test(text) || bytesOf(JSON.stringify(text)) > MOST_INPUT_BYTES) {
      throw new RangeError(`An input is one line of text, of ${MOST_INPUT_BYTES} bytes at most`);
    }
    const { link, place } = this.#state;
    if (!this.#link || link === "connecting" || place !== "playing") return false;
    return this.#link.play(text, turn);
  }

  /**
   * It is refused unless you are still where the words are meant for.
   * @param {string} text
   * @param {number} [world] A world's id, or 0 for the lobby.
   */
  async say(text, world = this.#state.worldId ?? 0) {
    await (await this.#online()).request("say", [text], { world });
  }

  // Where you are.

  /**
   * Takes a seat. If that is refused, you stay where you were.
   * @param {number} world
   */
  join(world, password = "") {
    return this.#move((link) => this.#enter(link, "playing", Number(world), password));
  }

  /** @param {number} world */
  watch(world, password = "") {
    return this.#move((link) => this.#enter(link, "watching", Number(world), password));
  }

  /**
   * Looks for a rival. When one is found, `state.place` turns to "playing".
   * @param {string} game
   */
  queue(game) {
    return this.#move((link) => this.#enqueue(link, game));
  }

  /** Leaves the world or the queue, giving up a running match. */
  leave() {
    return this.#move(async (link) => {
      // A match that is found at this very moment is not called off.
      const { place } = this.#state;
      await link.request(place === "queue" ? "unmatch" : "leave");
      if (this.#state.place === place) this.#set(LOBBY);
    });
  }

  // Who you are.

  /**
   * Logs every tab in. A guest who has a seat keeps it, and becomes the account on leaving.
   * @param {string} name
   * @param {string} password
   */
  logIn(name, password) {
    return this.#useAccount(["auth", name, password]);
  }

  /**
   * Makes an account, and goes on as `logIn` does.
   * @param {string} name
   * @param {string} password
   */
  register(name, password) {
    return this.#useAccount(["register", name, password]);
  }

  /**
   * Other browsers are logged out. This one's tabs keep their places.
   * @param {string} present
   * @param {string} fresh
   */
  changePassword(present, fresh) {
    return this.#useAccount(["auth", this.#login?.name ?? "", present], ["password", fresh]);
  }

  /**
   * Turns a guest into a new one, with no history.
   * @param {string} name
   */
  async rename(name) {
    const login = await this.#obtainLogin(["guest", name]);
    if (this.#state.place === "playing") throw new Refusal("seated", "Leave your seat first");
    if (this.#allTabs.get("account")) throw new Refusal("already_authenticated", "Log out first");
    this.#guestName = name;
    this.#become(login);
    await this.reconnect();
  }

  /** Turns every tab into a guest at once, even with no connection. This tab's seat is given up. */
  logOut() {
    const account = this.#allTabs.get("account");
    if (!account) return;
    if (!this.#login?.guest) this.#link?.request("leave").catch(ignore);
    this.#allTabs.set("account", null);
    this.#allTabs.set("discarded", [...(this.#allTabs.get("discarded") ?? []), account.token]);
    this.#followAccount();
  }

  // The connection.

  /** Connects again now, as is needed after the server has closed the link on purpose. */
  reconnect() {
    if (!this.#closing.signal.aborted) this.#connect();
    return this.#attempt;
  }

  /** Disconnects for good. A seat is kept for a while, as after any drop, unless you `leave`. */
  close() {
    this.#closing.abort();
    this.#disconnect();
    this.#set({ link: "closed", problem: null });
  }

  /** @param {Partial<State<View>>} changes */
  #set(changes) {
    const before = this.#state;
    const keys = /** @type {(keyof State)[]} */ (Object.keys(changes));
    if (keys.every((key) => changes[key] === before[key])) return;
    const { place, queue, worldId } = (this.#state = Object.freeze({ ...before, ...changes }));
    if (place !== before.place || queue !== before.queue || worldId !== before.worldId) {
      this.#rememberPlace();
      if (before.place === "playing") queueMicrotask(() => this.#followAccount());
    }
    this.#bus.dispatchEvent(new Event("state"));
  }

  /** @param {ServerEvent} event */
  #tell(event) {
    this.#bus.dispatchEvent(new CustomEvent("event", { detail: event }));
  }

  // Keeping a login.

  #recall() {
    this.#unpark();
    const [guest, stay] = [this.#thisTab.get("guest"), this.#thisTab.get("place")];
    const account = this.#allTabs.get("account");
    this.#become(guest && (!account || stay?.place === "playing") ? guest : account);
    if (!stay || stay.name !== this.#login?.name) return;
    this.#password = stay.password;
    this.#set({ place: stay.place, queue: stay.queue, worldId: stay.worldId });
  }

  #rememberPlace() {
    const { me, place, queue, worldId } = this.#state;
    this.#thisTab.set("place", { name: me?.name, place, queue, worldId, password: this.#password });
  }

  // A guest is parked when its tab closes, for the next tab to take up.
  #unpark() {
    const [own, parked] = [this.#thisTab.get("guest"), this.#allTabs.get("parked")];
    if (!parked || (own && own.token !== parked.token)) return;
    this.#thisTab.set("guest", parked);
    this.#allTabs.set("parked", null);
  }

  #watchPage() {
    const options = { signal: this.#closing.signal };
    const park = () => this.#login?.guest && this.#allTabs.set("parked", this.#login);
    // A hidden tab's timers may run only once a minute.
    const hurry = () => !this.#link && this.#state.link === "connecting" && this.#connect();
    const wake = () => {
      if (this.#login?.guest) this.#unpark();
      this.#followAccount();
    };
    addEventListener("storage", () => this.#followAccount(), options);
    addEventListener("pagehide", park, options);
    addEventListener("pageshow", wake, options);
    addEventListener("online", hurry, options);
    document.addEventListener("visibilitychange", hurry, options);
  }

  /** @param {{name: string, guest: boolean, token: string} | null} login */
  #become(login) {
    const { me, place } = this.#state;
    const isSame = login && login.name === me?.name && login.guest === me.guest;
    this.#login = login;
    this.#thisTab.set("guest", login?.guest ? login : null);
    if (isSame) return;
    // A search or a watch carries over to the new person, but a seat cannot.
    if (place === "playing") this.#end("gone", "You are no longer logged in as its player");
    this.#set({ me: login?.name ? { name: login.name, guest: login.guest } : null });
    this.#rememberPlace();
  }

  /** Brings this tab into line with the account that all tabs share. */
  async #followAccount() {
    const isInLine = () => {
      const account = this.#allTabs.get("account");
      if (this.#login?.guest) return !account || this.#state.place === "playing";
      return account?.token === this.#login?.token;
    };
    if (isInLine() || this.#closing.signal.aborted) return;
    // A match may have been found for the guest just now.
    if (this.#login?.guest && this.#state.place === "queue") {
      await this.#link?.request("unmatch").catch(ignore);
      if (isInLine()) return;
    }
    this.#become(this.#allTabs.get("account"));
    await this.reconnect();
  }

  /** On a connection of its own, so that a failure disturbs nothing. @param {string[][]} steps */
  async #obtainLogin(...steps) {
    const link = new Link(this.#server);
    link.onevent = (event) => event.event === "notice" && this.#tell(event);
    try {
      const replies = [];
      for (const [cmd, ...args] of steps) replies.push(await link.request(cmd, args));
      const [{ name, guest }] = replies;
      return { name, guest, token: (await link.request("token")).token };
    } finally {
      link.close();
    }
  }

  /** @param {string[][]} steps */
  async #useAccount(...steps) {
    this.#allTabs.set("account", await this.#obtainLogin(...steps));
    this.#seeksSeat = true;
    await this.#followAccount();
  }

  /** @param {Link} link */
  async #logInOn(link) {
    if (!this.#login) {
      const reply = await link.request("guest", [this.#guestName]);
      this.#become({ name: reply.name, guest: true, token: (await link.request("token")).token });
      return reply;
    }
    const { token } = this.#login;
    try {
      // Without "stay", it would take a seat from whichever tab is playing.
      const reply = await link.request("resume", [token, "stay"]);
      if (!this.#state.me) this.#become({ name: reply.name, guest: reply.guest, token });
      if (reply.guest && this.#allTabs.get("account")?.token === token) {
        this.#allTabs.set("account", null);
      }
      return reply;
    } catch (error) {
      if (error instanceof Refusal && VOID_LOGIN.includes(error.code)) this.#dropLogin(error);
      throw error;
    }
  }

  /** Another tab may have stored a fresh login meanwhile. @param {Refusal} refusal */
  #dropLogin({ code, message }) {
    if (this.#allTabs.get("account")?.token === this.token) {
      this.#allTabs.set("account", null);
      const text = code === "banned" ? message : "Your login has expired, so you are a guest now";
      this.#tell({ event: "notice", text });
    }
    this.#become(this.#allTabs.get("account"));
  }

  /** Those of logins that ended, perhaps while the server was out of reach. @param {Link} link */
  async #revokeDiscarded(link) {
    const tokens = this.#allTabs.get("discarded") ?? [];
    for (const token of tokens) await link.request("forget", [token]);
    if (tokens.length) this.#allTabs.set("discarded", null);
  }

  // Keeping a connection.

  async #online() {
    for (let attempt; attempt !== this.#attempt;) await (attempt = this.#attempt);
    if (!this.#link) throw lost();
    return this.#link;
  }

  #disconnect() {
    const link = this.#link;
    this.#link = null;
    clearTimeout(this.#retry);
    link?.close();
  }

  #connect() {
    this.#disconnect();
    const link = (this.#link = new Link(this.#server));
    link.onevent = (event) => this.#hear(link, event);
    link.onclose = () => this.#connectLater(link, lost());
    link.onstall = (isStalled) => {
      if (this.#state.link !== "connecting") this.#set({ link: isStalled ? "stalled" : "online" });
    };
    this.#attempt = this.#establish(link).catch((error) => this.#connectLater(link, error));
    this.#set({ link: "connecting" });
  }

  /** @param {Link} link */
  async #establish(link) {
    const { seats, results } = await this.#logInOn(link);
    // At once, since the server gives each only once, and this attempt may yet fail.
    for (const result of results) {
      if (!seats.includes(result.world)) this.#hear(link, { ...result, event: "result" });
    }
    await Promise.all([...this.#settings].map(([cmd, args]) => this.#restore(link, cmd, args)));
    await this.#return(link, seats);
    if (link.isClosed) return;
    this.#failures = 0;
    this.#seeksSeat = false;
    this.#set({ link: "online", problem: null });
    this.#revokeDiscarded(link).catch(ignore);
  }

  /**
   * @param {Link} link
   * @param {string} cmd
   * @param {unknown[]} args
   */
  async #restore(link, cmd, args) {
    await link.request(cmd, args).catch((error) => {
      if (PASSING.includes(error.code)) throw error;
      this.#settings.delete(cmd);
    });
  }

  /**
   * @param {Link} link
   * @param {Refusal} problem
   */
  #connectLater(link, problem) {
    if (link !== this.#link) return;
    if (VOID_LOGIN.includes(problem.code)) return this.#connect();
    this.#disconnect();
    if (["goodbye", "invalid_name"].includes(problem.code)) {
      return this.#set({ link: "closed", problem });
    }
    // At random, so that a restarted server is not met by everyone at once.
    const pause = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    this.#retry = setTimeout(() => this.#connect(), pause * (0.5 + Math.random() / 2));
    this.#set({ link: "connecting", problem });
  }

  // Keeping a place.

  /**
   * @param {Link} link
   * @param {number[]} seats The worlds in which this person has one.
   */
  async #return(link, seats) {
    const { place, queue, worldId } = this.#state;
    const reason = queue ? "unmatched" : "gone";
    try {
      if (worldId && (place === "watching" || seats.includes(worldId))) {
        const role = place === "watching" ? place : "playing";
        return await this.#enter(link, role, worldId, this.#password);
      }
      if (worldId) return this.#end(reason, `Your seat in world ${worldId} is gone`);
      const found = await this.#seatToTake(link, seats);
      if (found) await this.#enter(link, "playing", found, "");
      else if (queue) await this.#enqueue(link, queue);
    } catch (error) {
      // A world that is between nodes is "unavailable", and is tried again.
      if (!(error instanceof Refusal) || PASSING.includes(error.code)) throw error;
      if (error.code === "unknown_world" && worldId) this.#end("closed", "The world has closed");
      else if (place !== "lobby") this.#end(reason, error.message);
    }
  }

  /**
   * One that the queue found while the link was down, or that a closed tab has left behind.
   * @param {Link} link
   * @param {number[]} seats
   */
  async #seatToTake(link, seats) {
    const { me, queue } = this.#state;
    for (const id of queue || this.#seeksSeat ? [...seats].reverse() : []) {
      const world = /** @type {World} */ ((await link.request("world", [id])).world);
      const isFound = world.game === queue && !world.creator && world.phase !== "over";
      const isLeft = world.seats.some(({ name, connected }) => name === me?.name && !connected);
      if (queue ? isFound : isLeft) return id;
    }
    return null;
  }

  /** @param {(link: Link) => Promise<void>} step */
  #move(step) {
    const moved = this.#moves.then(async () => {
      const link = await this.#online();
      // Or they would be played in the next world.
      link.releaseInputs();
      await step(link);
    });
    this.#moves = moved.catch(ignore);
    return moved;
  }

  /**
   * @param {Link} link
   * @param {"playing" | "watching"} place
   * @param {number} worldId
   * @param {string} password
   */
  async #enter(link, place, worldId, password) {
    const entering = (this.#entering = { worldId, place, refusal: "" });
    try {
      const cmd = place === "playing" ? "join" : "watch";
      await link.request(cmd, password ? [worldId, password] : [worldId]);
      // What came of it follows the reply.
      await link.request("id");
    } finally {
      if (this.#entering === entering) this.#entering = null;
    }
    const isInside = this.#state.worldId === worldId;
    if (entering.refusal && !(isInside && this.#state.place === place)) {
      throw new Refusal("refused", entering.refusal);
    }
    if (!isInside) return;
    this.#password = password;
    // While a world waits, no state names the seat.
    if (place === "watching" || this.#state.world?.phase === "waiting") this.#set({ place });
    this.#rememberPlace();
  }

  /**
   * @param {Link} link
   * @param {string} game
   */
  async #enqueue(link, game) {
    const before = this.#state.worldId;
    await link.request("match", [game]);
    // The queue may find a rival before it replies.
    if ([null, before].includes(this.#state.worldId))
      this.#set({ ...LOBBY, place: "queue", queue: game.toLowerCase() });
  }

  /**
   * @param {Ending["reason"]} reason
   * @param {string} text
   */
  #end(reason, text) {
    const { worldId, result } = this.#state;
    this.#set({ ...LOBBY, result, ended: { reason, text, worldId } });
  }

  /**
   * @param {Link} link
   * @param {ServerEvent} event
   */
  #hear(link, event) {
    if (event.event === "goodbye") this.#connectLater(link, new Refusal("goodbye", event.text));
    const isAnswered = event.event === "state" && link.isHeldUp && this.#isShown(event);
    // The server sends a state when play goes on after an outage.
    if (event.event === "state") link.releaseInputs();
    // A program would answer it a second time.
    if (isAnswered) this.#set({ clock: clockOf(event) });
    else if (this.#apply(event)) this.#tell(event);
  }

  /** @param {ServerEvent} event */
  #isShown({ turn, data }) {
    return turn === this.#state.turn && JSON.stringify(data) === JSON.stringify(this.#state.view);
  }

  /**
   * Gives whether it is news, which a last word from a world that was left is not.
   * @param {ServerEvent} event
   */
  #apply(event) {
    const { worldId, world, result, place } = this.#state;
    const isOfWorld = ["state", "start", "result", "closed"].includes(event.event);
    if (isOfWorld && event.world !== worldId) return false;
    switch (event.event) {
      case "frame":
        if (!world) return false;
        this.#set(viewOf(event));
        break;
      case "state":
        this.#set({
          ...viewOf(event),
          seat: event.seat,
          clock: clockOf(event),
          place: event.seat === null ? place : "playing",
        });
        break;
      case "roster":
        return this.#applyRoster(event);
      case "start":
        this.#set({ ...NO_VIEW, result: null });
        break;
      case "result":
        // It is repeated to someone who returns.
        if (event.record === result?.record) return false;
        this.#set({ result: /** @type {any} */ (event) });
        break;
      case "matched":
        this.#password = "";
        this.#set({ ...LOBBY, place: "playing", worldId: event.world });
        break;
      case "unmatched":
        if (place === "queue") this.#end("unmatched", event.text);
        break;
      case "ejected":
        if (worldId) this.#set({ place: "watching", seat: null, moves: [] });
        break;
      case "closed":
        this.#end(event.reason, event.text);
        break;
      case "refused":
        if (!this.#entering) break;
        this.#entering.refusal = event.message;
        return false;
    }
    return true;
  }

  /** @param {ServerEvent} event */
  #applyRoster(event) {
    const world = { ...event.world, since: performance.now() };
    const told = { world, clock: clockOf(event) };
    const [before, entering] = [this.#state, this.#entering];
    if (world.id === before.worldId) {
      const isCleared = world.phase === "waiting" && before.world?.phase !== "waiting";
      const result = world.phase === "over" ? before.result : null;
      const isOutdated = before.world && before.world.version !== world.version;
      this.#set({ result, ...(isOutdated && NO_VIEW), ...(isCleared && NO_MATCH), ...told });
    } else if (entering && world.id === entering.worldId) {
      this.#set({ ...LOBBY, place: entering.place, worldId: world.id, ...told });
    }
    return world.id === this.#state.worldId;
  }
}

/** @param {ServerEvent} event A state or a frame. */
function viewOf({ data, tick, turn = null, text = "", moves = [], screen = null }) {
  return { view: data, tick, turn, text, moves, screen };
}

/** @param {ServerEvent} event A state or a roster. */
function clockOf({ clock }) {
  return clock === null ? null : { seconds: clock, since: performance.now() };
}
