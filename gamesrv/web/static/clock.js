// The turn clock, countdowns and stopwatches, which keep counting between the server's updates.

import { el } from "./dom.js";
import { client } from "./player.js";

const URGENT_SECONDS = 3;
const UNITS = [
  [86400, "d"],
  [3600, "h"],
  [60, "min"],
];

const secondsSince = (since) => (performance.now() - since) / 1000;

/** Whether clocks run. They stop while the server is silent, since the time left is unknown. */
export const isRunning = ({ world, link, result }) =>
  world?.phase === "playing" && link === "online" && !result;

/** Gives `[count, unit]`: seconds below 100, then minutes, hours from two, and days from two. */
function inUnits(seconds) {
  if (seconds < 100) return [seconds, "s"];
  const [size, unit] = UNITS.find(([size]) => seconds >= 2 * size) ?? UNITS.at(-1);
  return [Math.round(seconds / size), unit];
}

export function turnClock(worldId, signal) {
  const element = el("div.clock", { role: "timer", "aria-label": "Seconds left", hidden: true });
  let told = null;
  let left = 0;
  let longest = 0;

  function show() {
    const { clock, world } = client.state;
    element.hidden = !clock || world?.id !== worldId || world.phase === "waiting";
    if (element.hidden) return;
    const isCounting = isRunning(client.state);
    if (isCounting) left = Math.max(0, clock.seconds - secondsSince(clock.since));
    else if (clock !== told) left = clock.seconds;
    told = clock;
    longest = Math.max(longest, clock.seconds);
    const whole = Math.ceil(left);
    element.textContent = whole < 1000 ? whole : inUnits(whole).join("").replace("min", "m");
    element.style.setProperty("--left", `${(100 * left) / longest}%`);
    element.classList.toggle("urgent", isCounting && left <= URGENT_SECONDS);
  }

  const timer = setInterval(show, 100);
  signal.addEventListener("abort", () => clearInterval(timer));
  return element;
}

/** Whether the turn's time is up, with some slack, since the network's delay varies. */
export const hasRunOut = ({ clock, world }) =>
  clock && world?.phase === "playing" && clock.seconds - secondsSince(clock.since) < 0.3;

function ticking(seconds) {
  const element = el("span.ticking", { role: "timer" });
  function show() {
    element.textContent = inUnits(Math.max(0, Math.round(seconds()))).join(" ");
  }
  const timer = setInterval(() => (element.isConnected ? show() : clearInterval(timer)), 250);
  show();
  return element;
}

export const stopwatch = (since) => ticking(() => secondsSince(since));

/** `due` is in seconds, by `performance.now()`. */
export const countdown = (due) => ticking(() => due - performance.now() / 1000);
