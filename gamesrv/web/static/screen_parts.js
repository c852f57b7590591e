// The elements of a screen that a game describes in Python.
//
// Each part is `{element, show(item)}`. It is made once and then changed in place, which keeps the
// focus, a press that is under way and half-typed text.

import { el, form } from "./dom.js";
import { blurIfClicked } from "./keys.js";
import { grid, hand, setText } from "./screen_tiles.js";

const URGENT_SECONDS = 10;
const LONG_TEXT = 80;

const PARTS = {
  text,
  button,
  prompt,
  clock,
  grid,
  hand,
  row: (context) => stack("row", context),
  column: (context) => stack("column", context),
  gap: () => ({ element: el("div.sheet-gap"), show() {} }),
};

const keyOf = (item) => `${item?.kind} ${item?.prefix}`;

export function stack(direction, context) {
  const element = el(`div.sheet-${direction}`);
  let parts = [];

  function make(item, replaced) {
    const part = { key: keyOf(item), ...PARTS[item?.kind ?? "gap"](context, item) };
    // A gap keeps the height of the part that it replaces, so that the rest does not move.
    if (!item && replaced) part.element.style.minHeight = replaced.element.style.minHeight;
    return part;
  }

  function show({ items }) {
    const spare = new Set(parts);
    const take = (part) => (spare.delete(part) ? part : null);
    const elsewhere = (item) => item && take([...spare].find(({ key }) => key === keyOf(item)));
    // An item takes the matching part at its own place, or else one from elsewhere, or a new one.
    const inPlace = items.map(
      (item, index) => parts[index]?.key === keyOf(item) && take(parts[index]),
    );
    parts = inPlace.map(
      (kept, index) => kept || elsewhere(items[index]) || make(items[index], parts[index]),
    );
    for (const part of spare) part.element.remove();
    // Moving an element would take the focus from it, so the others are moved around that one.
    const still = parts.findIndex((part) => part.element.contains(document.activeElement));
    parts.forEach((part, index) => {
      const there = element.children[index] ?? null;
      if (index === still) {
        while (element.children[index] !== part.element) element.append(element.children[index]);
      } else if (there !== part.element) element.insertBefore(part.element, there);
      part.show(items[index]);
    });
  }

  return { element, show };
}

function text({ host }) {
  const element = el("p.sheet-text", {
    dir: "auto",
    "aria-live": host.hasTicks ? "off" : "polite",
  });
  function show({ text, colour = "", size = "normal" }) {
    setText(element, text);
    element.classList.toggle("long", element.textContent.length > LONG_TEXT);
    Object.assign(element.dataset, { colour, size });
  }
  return { element, show };
}

function button({ host, taps }) {
  const element = el("button.sheet-button");
  function show({ text, input, colour = "", confirm }) {
    const isUsable = Boolean(input) && host.isSeated();
    setText(element, text);
    element.dataset.colour = colour;
    // A button that is `disabled` would lose the focus between a player's turns.
    element.setAttribute("aria-disabled", !isUsable);
    element.onclick = (event) => {
      blurIfClicked(event);
      if (isUsable && confirm) taps.ask(confirm, [{ label: text, input }]);
      else if (isUsable) taps.send(input);
    };
  }
  return { element, show };
}

function prompt({ host, taps, drafts }, { prefix = "" }) {
  const caption = el("span");
  const typed = el("input", {
    value: drafts.get(prefix) ?? "",
    autocomplete: "off",
    autocapitalize: "off",
    enterKeyHint: "send",
    oninput: () => drafts.set(prefix, typed.value),
  });
  function type(value) {
    typed.value = value;
    drafts.set(prefix, value);
  }
  function submit() {
    const value = typed.value.trim();
    if (!value) return;
    const input = `${prefix} ${value}`.trim();
    type("");
    // If the game refuses the input, it comes back, unless something else has been typed since.
    taps.send(input, () => {
      if (!typed.value) type(value);
    });
  }
  const send = el("button.primary", null, "Send");
  const element = form("sheet-prompt", submit, el("label", null, caption, typed), send);
  function show({ label, examples = [] }) {
    setText(caption, label);
    typed.placeholder = examples.length ? `such as ${examples[0]}` : "";
    typed.disabled = send.disabled = !host.isSeated();
  }
  return { element, show };
}

function clock({ host, signal }) {
  const caption = el("bdi");
  const digits = el("b");
  const element = el("div.sheet-clock", { role: "timer" }, caption, digits);
  let told = null;
  let left = 0;
  let since = 0;

  function count() {
    const now = performance.now();
    const isRunning = told.running !== false && host.isRunning();
    if (isRunning) left -= (now - since) / 1000;
    since = now;
    const whole = Math.max(0, Math.ceil(left));
    setText(digits, `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`);
    element.classList.toggle("running", told.running !== false);
    element.classList.toggle("urgent", isRunning && left <= URGENT_SECONDS);
  }

  function show(item) {
    // A tap repaints the same screen, which must not set the clock back.
    if (item === told) return;
    told = item;
    left = item.seconds;
    since = performance.now();
    setText(caption, item.label ?? "");
    count();
  }

  const timer = setInterval(
    () => (element.isConnected && !signal.aborted ? count() : clearInterval(timer)),
    100,
  );
  return { element, show };
}
