import { BinaryFrames } from "./binary_frames.js";
import { Refusal, ignore, lost } from "./refusal.js";
/** @import { Reply, ServerEvent } from "./state.js" */

const PULSE_MS = 200;
// Silence is counted in pulses rather than timed, so that a page that was frozen or throttled does
// not take its own absence for the server's.
const PULSES = { probe: 5, stalled: 9, dead: 30, deadBehindRequest: 100 };
const MOST_KEPT_INPUTS = 64;
const MOST_INPUT_BYTES = 900;
/** No server's limit on a line is lower. */
const LEAST_LINE_BYTES = 128;

// The rule of gamesrv/protocol/text.py. The server drops spaces at the ends and marks of direction.
const NOT_TEXT = /[\p{Cc}\p{Cs}]/u;
const NOTHING = /^[\s\p{Bidi_Control}]*$/u;

const bytesOf = (/** @type {string} */ text) => new TextEncoder().encode(text).length;

/** Gives an input as the text to send, or throws if it cannot be one. @param {string} input */
export function inputText(input) {
  if (!["string", "number"].includes(typeof input)) throw new TypeError("An input is text");
  const text = String(input).trim();
  if (
    NOTHING.test(text) ||
    NOT_TEXT.test(text) ||
    bytesOf(JSON.stringify(text)) > MOST_INPUT_BYTES
  ) {
    throw new RangeError(`An input is one line of text, of ${MOST_INPUT_BYTES} bytes at most`);
  }
  return text;
}

/** One WebSocket: requests with their replies, numbered inputs, events and a pulse. */
export class Link {
  /** @type {(event: ServerEvent) => void} */
  onevent = ignore;
  /** @type {(isStalled: boolean) => void} */
  onstall = ignore;
  /** @type {(milliseconds: number) => void} */
  onroundtrip = ignore;
  onclose = ignore;
  isClosed = false;
  /** Whether an outage has refused inputs, which wait to be sent again. */
  isHeldUp = false;
  /** The newest input's number. */
  lastInput = 0;
  #socket;
  /** @type {BinaryFrames} */
  #frames = new BinaryFrames(this);
  /** @type {Map<number, {cmd: string, line: string, settle: (reply: Reply) => void}>} */
  #awaited = new Map();
  #lastRef = 0;
  #silence = 0;
  #pulse;
  /** @type {Promise<Reply>} */
  #greeting;
  /** @type {string[]} */
  #keptInputs = [];
  #heldInputs = 0;
  /** How many inputs may still be refused as out of order, since they followed a refused one. */
  #stragglers = 0;

  /** @param {URL} server */
  constructor(server) {
    this.#socket = new WebSocket(new URL("ws", server).href.replace("http", "ws"));
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = () => this.close();
    this.#socket.onerror = () => this.close();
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
   * Sends an input, or holds it during an outage. Gives false if too many are held already.
   * An input has no `ref`, since the reply to one would wait for the disk.
   * @param {string} input
   * @param {number | null} turn
   */
  play(input, turn) {
    if (this.isHeldUp) {
      this.#heldInputs++;
      if (this.#heldInputs > MOST_KEPT_INPUTS / 2) return false;
    }
    this.lastInput++;
    const line = JSON.stringify({ cmd: "play", args: [input], turn, number: this.lastInput });
    this.#keptInputs.push(line);
    if (this.#keptInputs.length > MOST_KEPT_INPUTS) this.#keptInputs.shift();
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
    // Only a lone "id" measures the round trip.
    // Any other reply may wait for the disk, or behind one that does.
    const sentAt = ref && cmd === "id" && !this.#awaited.size ? performance.now() : null;
    return new Promise((resolve, reject) => {
      const settle = (/** @type {Reply} */ reply) => {
        this.#awaited.delete(ref);
        if (reply.ok && sentAt !== null) this.onroundtrip(performance.now() - sentAt);
        if (reply.ok) resolve(reply);
        else reject(new Refusal(reply.error, reply.message, reply.fields));
      };
      this.#awaited.set(ref, { cmd, line, settle });
    });
  }

  /** Every message arrives here. @param {string | ArrayBuffer} data */
  #receive(data) {
    const wasStalled = this.#silence >= PULSES.stalled;
    this.#silence = 0;
    if (wasStalled) this.onstall(false);
    if (typeof data !== "string") return this.#receiveFrame(data);
    if (data.startsWith("[")) {
      // The server held this ack for `held` milliseconds, which are no part of the round trip.
      const [input, tick, held] = JSON.parse(data);
      return this.onevent({ event: "ack", input, tick, held });
    }
    if (!data.startsWith("{")) {
      const message = data.slice("err ".length).replaceAll("_", " ").trim();
      return this.#awaited.get(0)?.settle({ ok: data.startsWith("id "), error: "busy", message });
    }
    const message = JSON.parse(data);
    if (message.event === "lag_probe") this.#echo(message.number);
    else if (message.event) this.onevent(message);
    else if (message.ref === null) this.#refused(message);
    else this.#awaited.get(message.ref)?.settle(message);
  }

  /** Answers the probe by which the server measures the lag. @param {number} number */
  #echo(number) {
    this.#socket.send(JSON.stringify({ cmd: "echo", args: [String(number)] }));
  }

  /** @param {ArrayBuffer} data */
  #receiveFrame(data) {
    const frame = this.#frames.read(data, performance.now());
    if (frame) this.onevent(frame);
  }

  /**
   * Handles a refusal with no `ref`: that of an input, or of a line that was too long to be read.
   * @param {Reply} reply
   */
  #refused(reply) {
    const [oldest] = this.#awaited.values();
    if (reply.error === "line_too_long" && oldest && bytesOf(oldest.line) > LEAST_LINE_BYTES) {
      oldest.settle(reply);
    } else if (reply.error === "out_of_order") {
      // The server has turned one away uncounted. Only a new session counts afresh.
      this.#stragglers--;
      if (this.#stragglers < 0) this.close();
    } else if (reply.error === "unavailable") {
      this.isHeldUp = true;
      this.#stragglers = this.#keptInputs.length;
    } else {
      const { error: code, message, fields } = reply;
      this.onevent({ event: "refused", message, text: message, code, fields });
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
