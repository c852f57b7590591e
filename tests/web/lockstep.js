// A whole client in made-up time. Each line on standard input is one moment, with the messages that
// arrive and the methods to call. Each line of output has their answers, and what the client sent.

import { createInterface } from "node:readline";
import { setImmediate as settled } from "node:timers/promises";

import { Client } from "../../gamesrv/web/client/index.js";

let now = 0;
let socket;
const sent = [];
const timers = new Set();

function addTimer(run, delay, period) {
  const timer = { run, due: now + delay, period };
  timers.add(timer);
  return timer;
}

function runTimers() {
  for (const timer of [...timers]) {
    if (timer.due > now || !timers.has(timer)) continue;
    if (timer.period) timer.due += timer.period;
    else timers.delete(timer);
    timer.run();
  }
}

performance.now = () => now;
globalThis.setTimeout = (run, delay) => addTimer(run, delay, 0);
globalThis.setInterval = (run, period) => addTimer(run, period, period);
globalThis.clearTimeout = (timer) => timers.delete(timer);
globalThis.clearInterval = globalThis.clearTimeout;
globalThis.WebSocket = class {
  constructor() {
    socket = this;
  }
  send(line) {
    sent.push(line);
  }
  close() {}
};

const client = new Client("http://localhost", { storage: null });
client.shootAt = (x, y) => {
  client.setControls({ aim: client.angleTo(x, y), fire: true });
  client.setControls({ fire: false });
};

for await (const line of createInterface({ input: process.stdin })) {
  const moment = JSON.parse(line);
  now = moment.now;
  for (const message of moment.messages) {
    const data = typeof message === "string" ? message : Uint8Array.from(message).buffer;
    socket.onmessage({ data });
    await settled();
  }
  runTimers();
  const answers = moment.calls.map(([name, ...args]) => client[name](...args));
  console.log(JSON.stringify({ answers, sent: sent.splice(0) }));
}
