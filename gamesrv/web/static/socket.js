// One WebSocket: requests with their replies, events, and a pulse that finds a dead link.

const PULSE_MS = 5000;
const MOST_SILENT_PULSES = 3;

export class Refusal extends Error {
  constructor({ error, message }) {
    super(message);
    this.code = error;
  }
}

export class Socket {
  onevent = () => {};
  onclose = () => {};
  #socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
  #awaited = new Map();
  #lastRef = 0;
  #silentPulses = 0;
  #pulse = setInterval(() => this.#checkPulse(), PULSE_MS);
  #greeting = this.#await("greeting");
  #isClosed = false;

  constructor() {
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = () => this.close();
  }

  async request(cmd, ...args) {
    await this.#greeting;
    if (this.#isClosed) throw lost();
    const ref = ++this.#lastRef;
    this.#socket.send(JSON.stringify({ ref, cmd, args: args.map(String) }));
    return this.#await(ref);
  }

  /** For inputs, which need no reply. */
  send(cmd, ...args) {
    if (this.#socket.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify({ cmd, args }));
    }
  }

  close() {
    if (this.#isClosed) return;
    this.#isClosed = true;
    clearInterval(this.#pulse);
    this.#socket.onmessage = null;
    this.#socket.close();
    for (const { reject } of this.#awaited.values()) reject(lost());
    this.onclose();
  }

  #await(ref) {
    return new Promise((resolve, reject) => this.#awaited.set(ref, { resolve, reject }));
  }

  #receive(data) {
    this.#silentPulses = 0;
    const message = data.startsWith("{")
      ? JSON.parse(data)
      : { ref: "greeting", ok: data.startsWith("id "), message: data.slice(4).replace(/_/g, " ") };
    if (message.event) return this.onevent(message);
    // A line that is too long is refused unread, so without its ref. Replies come in order.
    const ref = message.error === "line_too_long" ? [...this.#awaited.keys()][0] : message.ref;
    const awaited = this.#awaited.get(ref);
    this.#awaited.delete(ref);
    if (message.ok) awaited?.resolve(message);
    else if (awaited) awaited.reject(new Refusal(message));
    else this.onevent({ event: "refused", message: message.message });
  }

  // A page cannot see the server's pings, so it asks for a sign of life itself.
  #checkPulse() {
    this.#silentPulses += 1;
    if (this.#silentPulses > MOST_SILENT_PULSES) this.close();
    else if (this.#silentPulses > 1) this.request("id").catch(() => {});
  }
}

const lost = () => new Refusal({ error: "lost", message: "There is no connection to the server" });
