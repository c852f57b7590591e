// A game's declared controls, as keys and as buttons.

import { el } from "./dom.js";
import { ARROWS, blurIfClicked, isElsewhere, keyName, keyOf, latinKeyOf } from "./keys.js";
import { moveBox } from "./move_box.js";

const FIRST_REPEAT_MS = 170;
const REPEAT_MS = 50;

export function controls(game, stage, isSeated, signal) {
  // The repeat timer of each key or pointer that is down.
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

  const inputOf = (key) =>
    game.controls.find((control) => keyOf(control) === key)?.input ?? stage.keys[key];
  // A key is known by its place, since Shift may change what a key types while it is held.
  const sourceOf = (event) => event.code || keyOf(event);

  function onKey(event) {
    // While Cmd is down, macOS does not say when other keys come up.
    if (event.metaKey) releaseAll();
    if (isElsewhere(event)) return;
    const input = inputOf(keyOf(event)) ?? inputOf(latinKeyOf(event));
    if (input === undefined || !isSeated()) return;
    event.preventDefault();
    if (!event.repeat) press(sourceOf(event), input);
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
    button.onclick = (event) => {
      if (!event.detail && !event.pointerType) stage.press(input);
    };
    return button;
  }

  const releaseAll = () => [...held.keys()].forEach(release);
  addEventListener("keydown", onKey, { signal });
  addEventListener("keyup", (event) => release(sourceOf(event)), { signal });
  // The window hears each pointer's release, since a button may be removed while it is held.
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
  const box = moveBox((input) => stage.press(input));
  const element = el(
    "div.pad",
    { role: "group", "aria-label": "Controls", hidden: true, onclick: blurIfClicked },
    arrows.length > 0 && el("div.arrows", null, arrows),
    others,
    box.element,
  );
  others.classList.toggle("nine", others.childElementCount === 9);
  const declared = new Set(game.controls.map(({ input }) => input));
  let offered = "";
  let hasOtherMoves = false;

  /** Takes the inputs that make sense now, which come with a text drawing. */
  function offer(moves) {
    const hasControls = declared.size > 0 || Boolean(game.action?.controls);
    box.element.hidden = stage.hasScreen || (hasControls && !stage.isText);
    if (!moves) return;
    const facts = JSON.stringify([moves, stage.isText]);
    if (facts === offered) return;
    offered = facts;
    const undeclared = box.element.hidden ? [] : moves.filter((input) => !declared.has(input));
    box.offer(undeclared);
    // Beside other moves, a control such as Resign may be legal although it is never listed.
    hasOtherMoves ||= undeclared.length > 0;
    for (const button of element.querySelectorAll("button[value]")) {
      const isIdle = !game.tick_rate && !hasOtherMoves && !moves.includes(button.value);
      button.classList.toggle("idle", isIdle);
    }
  }

  offer();
  return { element, offer };
}
