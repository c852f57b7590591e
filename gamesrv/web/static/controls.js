// A game's declared controls, as keys and as buttons.

import { el, fill, form } from "./dom.js";

const ARROWS = { ArrowUp: "↑", ArrowLeft: "←", ArrowDown: "↓", ArrowRight: "→" };
const FIRST_REPEAT_MS = 170;
const REPEAT_MS = 50;
const MOST_MOVES = 24;

const keyOf = ({ key }) => (key.length === 1 ? key.toLowerCase() : key);
export const keyName = (key) => ARROWS[key] ?? (key === " " ? "Space" : key.toUpperCase());

/** Whether a key press is meant for something else than the game. */
export function isElsewhere(event) {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  const activates =
    [" ", "Enter"].includes(event.key) && event.target.closest("button, a, summary");
  const isTyped = event.target.closest("input:not([type=range]), select, dialog");
  return Boolean(hasModifier || activates || isTyped);
}

export function controls(game, stage, isSeated, signal) {
  const held = new Map();

  function release(source) {
    clearTimeout(held.get(source));
    held.delete(source);
  }

  function press(source, input) {
    function repeat() {
      held.set(source, setTimeout(repeat, REPEAT_MS));
      stage.hold(input);
    }
    release(source);
    held.set(source, setTimeout(repeat, FIRST_REPEAT_MS));
    stage.press(input);
  }

  function onKey(event) {
    const key = keyOf(event);
    const input = game.controls.find((control) => keyOf(control) === key)?.input ?? stage.keys[key];
    if (input === undefined || !isSeated() || isElsewhere(event)) return;
    event.preventDefault();
    if (!event.repeat) press(key, input);
    else if (stage.isText && game.tick_rate) stage.press(input);
  }

  function padButton({ key, label, input }) {
    const hasOwnName = key && !(key in ARROWS) && keyName(key) !== label.toUpperCase();
    const button = el("button", { "aria-label": label, value: input }, ARROWS[key] ?? label);
    if (hasOwnName) button.append(el("kbd", null, keyName(key)));
    if (key in ARROWS) button.style.gridArea = key;
    button.onpointerdown = ({ pointerId }) => press(pointerId, input);
    button.onpointerleave = ({ pointerId }) => release(pointerId);
    button.oncontextmenu = (event) => event.preventDefault();
    // A click without a pointer comes from the keyboard or a screen reader.
    button.onclick = (event) => event.detail || event.pointerType || stage.press(input);
    return button;
  }

  const releaseAll = () => [...held.keys()].forEach(release);
  addEventListener("keydown", onKey, { signal });
  addEventListener("keyup", (event) => release(keyOf(event)), { signal });
  // By pointer, since two thumbs hold two buttons, and a button may go while it is held.
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, ({ pointerId }) => release(pointerId), { signal });
  }
  addEventListener("blur", releaseAll, { signal });
  signal.addEventListener("abort", releaseAll);

  const arrows = game.controls.filter(({ key }) => key in ARROWS).map(padButton);
  const others = el(
    "div.buttons",
    null,
    game.controls.filter(({ key }) => !(key in ARROWS)).map(padButton),
  );
  const typed = el("input", {
    "aria-label": "Your move",
    placeholder: "Your move",
    autocomplete: "off",
  });
  function submit() {
    stage.press(typed.value);
    typed.value = "";
  }
  const element = el(
    "div.pad",
    { role: "group", "aria-label": "Controls", hidden: true },
    arrows.length > 0 && el("div.arrows", null, arrows),
    others,
    !game.controls.length && form("inline", submit, typed, el("button", null, "Play")),
  );
  others.classList.toggle("nine", others.childElementCount === 9);
  let offered = "";

  /** A text drawing comes with the inputs that make sense now. */
  function offer(moves) {
    if (!moves || offered === (offered = JSON.stringify(moves))) return;
    if (!game.controls.length) {
      fill(
        others,
        moves.slice(0, MOST_MOVES).map((input) => padButton({ label: input, input })),
      );
    }
    for (const button of element.querySelectorAll("button[value]")) {
      button.classList.toggle("idle", !game.tick_rate && !moves.includes(button.value));
    }
  }

  return { element, offer };
}
