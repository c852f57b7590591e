// Stays logged in, as a guest until told otherwise, and reconnects when the link drops.

import { lasting, saveLogin, savedLogin } from "./saved.js";
import { Socket } from "./socket.js";

const MOODS = [
  "Brave",
  "Calm",
  "Eager",
  "Jolly",
  "Lucky",
  "Merry",
  "Nimble",
  "Sly",
  "Swift",
  "Witty",
];
const BEASTS = ["Badger", "Crane", "Fox", "Gecko", "Heron", "Lynx", "Moth", "Newt", "Otter", "Yak"];
const LONGEST_RETRY_MS = 4000;

const bus = new EventTarget();
let socket = null;
let isWanted = false;
let failures = 0;
let resumedIn = null;
let missed = [];

/** `{name, guest, token}`, or null before the first connection. */
export let me = savedLogin();

const tell = (kind, detail) => bus.dispatchEvent(new CustomEvent(kind, { detail }));
const anyOf = (list) => list[Math.floor(Math.random() * list.length)];
export const guestName = () => lasting.get("name") ?? anyOf(MOODS) + anyOf(BEASTS);

/** The kinds are "event", from the server; "login"; and "trouble", with the connection. */
export function listen(kind, listener, signal) {
  bus.addEventListener(kind, ({ detail }) => listener(detail), { signal });
}

/** Calls back once there is a connection, and again for each new one. */
export function whenOnline(callback, signal) {
  listen("login", callback, signal);
  if (socket) callback();
  else connect();
}

export async function request(cmd, ...args) {
  if (!socket) {
    connect();
    await new Promise((resolve) => bus.addEventListener("login", resolve, { once: true }));
  }
  return socket.request(cmd, ...args);
}

/** Dropped while there is no connection, since a late input does harm. */
export const send = (cmd, ...args) => socket?.send(cmd, ...args);

/** By `guest`, `auth`, `register` or `resume`. If it fails, the present login stays. */
export async function logIn(cmd, ...args) {
  const [fresh, before] = [new Socket(), me];
  // A login's notices, such as of a missed result, may come before it is adopted.
  fresh.onevent = (event) => event.event === "notice" && tell("event", event);
  try {
    const { name, guest, seats, results, world } = await fresh.request(cmd, ...args);
    const { token } = cmd === "resume" ? { token: args[0] } : await fresh.request("token");
    // Someone has logged in by hand meanwhile.
    if (me !== before && cmd === "resume") return fresh.close();
    saveLogin((me = { name, guest, token }));
    adopt(fresh);
    resumedIn = world;
    missed = results.filter((result) => !seats.includes(result.world));
    tell("login", seats);
  } catch (error) {
    fresh.close();
    throw error;
  }
}

/** The world whose seat came with the latest login, if nobody has asked yet. */
export function claimResumedWorld() {
  const world = resumedIn;
  resumedIn = null;
  return world;
}

/** The result that came in this world while we were away, if our seat went with it. */
export function claimMissedResult(world) {
  const result = missed.findLast((one) => one.world === world);
  missed = [];
  return result;
}

export async function logOut() {
  await request("forget", me.token);
  saveLogin(null);
  await logIn("guest", guestName());
}

export function connect() {
  if (!isWanted) attempt();
  isWanted = true;
}

function adopt(fresh) {
  if (socket) {
    socket.onclose = () => {};
    socket.send("quit");
    socket.close();
  }
  [socket, isWanted, failures] = [fresh, true, 0];
  let farewell = null;
  fresh.onevent = (event) => {
    if (event.event === "goodbye") farewell = event.text;
    tell("event", event);
  };
  fresh.onclose = () => {
    socket = null;
    if (farewell === null) return retry();
    isWanted = false;
    tell("trouble", { text: farewell, isFinal: true });
  };
}

async function attempt() {
  if (socket) return;
  try {
    await (me ? logIn("resume", me.token) : logIn("guest", guestName()));
  } catch (error) {
    if (error.code !== "bad_token") return retry(error.code === "lost" ? undefined : error.message);
    saveLogin((me = null));
    attempt();
  }
}

function retry(reason = "The connection is lost") {
  tell("trouble", { text: `${reason}. Reconnecting…`, isFinal: false });
  // At random, so that a restarted server is not met by everyone at once.
  setTimeout(
    attempt,
    Math.min(LONGEST_RETRY_MS, 250 * 2 ** failures++) * (0.5 + Math.random() / 2),
  );
}
