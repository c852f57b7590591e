// The turn clock, counted down between the server's words on it.

import { el } from "./dom.js";

const URGENT_SECONDS = 3;

export function turnClock(signal) {
  const element = el("div.clock", { role: "timer", "aria-label": "Seconds left", hidden: true });
  let [left, since, longest, isRunning] = [null, 0, 0, false];

  function show() {
    element.hidden = left === null;
    const seconds = Math.max(0, left - (isRunning ? (performance.now() - since) / 1000 : 0));
    element.textContent = Math.ceil(seconds);
    element.style.setProperty("--left", `${(100 * seconds) / longest}%`);
    element.classList.toggle("urgent", isRunning && seconds <= URGENT_SECONDS);
  }

  const timer = setInterval(show, 100);
  signal.addEventListener("abort", () => clearInterval(timer));
  return {
    element,
    set(seconds, phase) {
      [left, since, isRunning] = [
        phase === "waiting" ? null : seconds,
        performance.now(),
        phase === "playing",
      ];
      longest = Math.max(longest, seconds);
      show();
    },
  };
}
