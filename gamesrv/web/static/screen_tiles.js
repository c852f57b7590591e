// The grids and hands of tiles on a screen that a game describes in Python.

import { el, fill } from "./dom.js";
import { blurIfClicked } from "./keys.js";

const SQUARE_LETTERS = 4;
// Tiles share a font size that fits up to this many letters. A longer word shrinks alone.
const SHARED_LETTERS = 8;
// Fonts leave the white chess pieces hollow, so the black ones are painted white beneath them.
const FILLINGS = new Map([..."♔♕♖♗♘♙"].map((white, at) => [white, `${"♚♛♜♝♞♟"[at]}\ufe0e`]));

export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

/** A word's rough width, in capital letters. Emoji and East Asian letters count as 1.7. */
const widthOf = (word) =>
  [...word.replace(/\u200d.|\p{M}|\p{Emoji_Modifier}/gu, "")].reduce(
    (sum, letter) => sum + (/[MW]/.test(letter) ? 1.3 : letter > "\u2e7f" ? 1.7 : 1),
    0,
  );

/** Gives `[letters, lines]`: how wide a tile's lines must be for the text, and how many. */
function measure(text) {
  const whole = widthOf(text);
  const letters = Math.max(1, ...text.split(" ").map(widthOf), Math.sqrt(whole * 3));
  return whole <= SQUARE_LETTERS ? [Math.max(1, whole), 1] : [letters, Math.ceil(whole / letters)];
}

/** Makes the tiles' buttons, which together are one stop for Tab. Arrow keys move among them. */
function tileList({ host, taps }, label) {
  const element = el("div.tile-list", { role: "group", "aria-label": label });
  const buttons = element.children;
  const drawn = new WeakMap();
  let columns = 1;
  let current = null;

  element.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    buttons[[...buttons].indexOf(event.target) + step]?.focus();
  };
  element.addEventListener("focusin", ({ target }) => stopAt(target));

  function stopAt(button) {
    if (current) current.tabIndex = -1;
    current = button;
    if (current) current.tabIndex = 0;
  }

  function paint(button, tile, name, isDark) {
    const { text = "", input, colour = "", note = "", image, label, marked = false } = tile;
    const isEnd = taps.movesTo(name).length > 0;
    const isStart = taps.startsAt(name);
    const isUsable = host.isSeated() && Boolean(input || isEnd || isStart);
    const facts = JSON.stringify([tile, name, isDark, isEnd, isStart, isUsable, taps.chosen]);
    if (drawn.get(button) === facts) return;
    drawn.set(button, facts);
    const what = label || text || colour;
    const said = [name !== what && name, what || (!name && (input || "empty")), note];
    said.push(marked && "marked", isEnd && "move here");
    button.setAttribute("aria-label", said.filter(Boolean).join(", "));
    button.setAttribute("aria-disabled", !isUsable);
    if (isStart) button.setAttribute("aria-pressed", name === taps.chosen);
    else button.removeAttribute("aria-pressed");
    for (const [style, isOn] of Object.entries({ marked, dark: isDark, end: isEnd })) {
      button.classList.toggle(style, isOn);
    }
    button.dataset.colour = colour;
    button.onclick = (event) => {
      blurIfClicked(event);
      taps.tap(name, input);
    };
    const face = JSON.stringify([text, note, image]);
    if (button.dataset.face === face) return;
    button.dataset.face = face;
    const words = el("span", { dir: "auto", "data-filling": FILLINGS.get(text) ?? "" }, text);
    button.style.setProperty("--own-letters", measure(String(text))[0]);
    const picture = image && el("img", { src: host.asset(image), alt: "", draggable: false });
    if (picture) picture.onerror = () => picture.replaceWith(words);
    fill(button, picture || (text && words), note && el("small", { dir: "auto" }, note));
  }

  /** Shows the tiles, and gives how many letters the widest has across. */
  function show(tiles, across, nameOf = () => "", isDark = () => false) {
    columns = across;
    while (buttons.length < tiles.length) element.append(el("button.tile", { tabIndex: -1 }));
    while (buttons.length > tiles.length) {
      if (element.lastChild === document.activeElement) element.lastChild.previousSibling?.focus();
      element.lastChild.remove();
    }
    tiles.forEach((tile, at) => paint(buttons[at], tile, tile.name ?? nameOf(at), isDark(at)));
    if (!element.contains(document.activeElement)) {
      stopAt(element.querySelector("[aria-disabled=false]") ?? buttons[0]);
    }
    const texts = [...new Set(tiles.map(({ text = "", image }) => (image ? "" : String(text))))];
    const sizes = texts.map(measure);
    const mostLetters = Math.max(1, ...sizes.map(([letters]) => letters));
    const mostLines = Math.max(1, ...sizes.map(([, lines]) => lines));
    element.style.setProperty("--letters", Math.min(mostLetters, SHARED_LETTERS));
    element.style.setProperty("--lines", mostLines + (tiles.some(({ note }) => note) ? 0.5 : 0));
    return mostLetters;
  }

  return { element, show };
}

export function grid(context) {
  const list = tileList(context, "The board");
  const [top, side] = ["across", "down"].map((way) => el(`div.${way}`, { "aria-hidden": true }));
  const element = el("div.tiles.sheet-grid", null, side, list.element, top);

  function name(axis, names) {
    const facts = JSON.stringify(names);
    if (axis.dataset.names === facts) return;
    axis.dataset.names = facts;
    fill(
      axis,
      [...names].map((text) => el("span", null, text)),
    );
  }

  function show({ tiles, columns, across = [], down = [], checkered = false }) {
    across = [...across];
    down = [...down];
    const columnOf = (at) => at % columns;
    const rowOf = (at) => Math.floor(at / columns);
    const nameOf = (at) =>
      across.length && down.length ? across[columnOf(at)] + down[rowOf(at)] : "";
    const isDark = (at) => checkered && (columnOf(at) + rowOf(at)) % 2 === 1;
    const letters = list.show(tiles, columns, nameOf, isDark);
    [...list.element.children].forEach((button, at) => {
      const place = `row ${rowOf(at) + 1}, column ${columnOf(at) + 1}`;
      if (!nameOf(at)) button.ariaDescription = place;
    });
    name(top, across);
    name(side, down);
    element.style.setProperty("--columns", columns);
    element.classList.toggle("checkered", checkered);
    if (letters > SQUARE_LETTERS) element.classList.add("wordy");
  }

  return { element, show };
}

export function hand(context) {
  const list = tileList(context, "The cards");
  const element = el("div.tiles.sheet-hand", null, list.element);
  function show({ tiles }) {
    if (list.show(tiles, 1) > SQUARE_LETTERS) element.classList.add("wordy");
  }
  return { element, show };
}
