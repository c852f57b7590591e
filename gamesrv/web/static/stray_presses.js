// Keeps presses that were meant for the game from working the buttons of a result.

/** A press that follows another within this time is part of a burst, as when firing. */
const BURST_MS = 400;
/** After this time, a player has noticed the result, and even a burst is meant for it. */
const NOTICING_MS = 3000;

/** Guards the buttons in `overlay`. Gives a function to call whenever a result arrives. */
export function ignoreStrayPresses(overlay, signal) {
  let arrivedAt = -Infinity;
  let pressedAt = -Infinity;
  let isStray = false;

  function notePress({ timeStamp, target }) {
    isStray = timeStamp - pressedAt < BURST_MS && timeStamp - arrivedAt < NOTICING_MS;
    // Only a stray press, or one beside the panel, makes the next one suspect.
    if (isStray || !overlay.contains(target)) pressedAt = timeStamp;
  }

  function screenClick(event) {
    // A click without a count comes from the keyboard or a screen reader.
    if (!isStray || !event.detail) return;
    event.preventDefault();
    event.stopPropagation();
  }

  function screenKey(event) {
    const isHeld = event.repeat && [" ", "Enter"].includes(event.key);
    if (isHeld && event.target.matches("button, a")) event.preventDefault();
  }

  addEventListener("pointerdown", notePress, { signal, capture: true });
  overlay.addEventListener("click", screenClick, { capture: true });
  overlay.addEventListener("keydown", screenKey);
  return () => (arrivedAt = performance.now());
}
