// Calls the client's methods as lines on standard input ask, and prints all that it learns.

import { createInterface } from "node:readline";

import { Client } from "../../gamesrv/web/client/index.js";

const print = (line) => console.log(JSON.stringify(line));
const client = new Client(process.argv[2], JSON.parse(process.argv[3]));
client.subscribe((state) => print({ state, isFrozen: Object.isFrozen(state) }));
client.listen((event) => print({ event }));

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  try {
    const value = typeof client[name] === "function" ? await client[name](...args) : client[name];
    print({ answer: { value } });
  } catch (error) {
    print({ answer: { error: error.code ?? error.name } });
  }
}
client.close();
