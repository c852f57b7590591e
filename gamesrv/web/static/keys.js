// Which key was pressed, what it is called, and whom it is meant for.

export const ARROWS = { ArrowUp: "↑", ArrowLeft: "←", ArrowDown: "↓", ArrowRight: "→" };

const TYPED_IN = "input:not([type=range]), textarea, select";

export const keyOf = ({ key }) => (key.length === 1 ? key.toLowerCase() : key);
export const keyName = (key) => ARROWS[key] ?? (key === " " ? "Space" : key.toUpperCase());

/** On a layout such as the Cyrillic one, the Latin letter that the same key bears. */
export const latinKeyOf = ({ key, code }) =>
  /\P{ASCII}/u.test(key) ? /^Key([A-Z])$/.exec(code)?.[1].toLowerCase() : undefined;

/** Whether a key press is meant for something else than the game. */
export function isElsewhere(event) {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  const activates =
    [" ", "Enter"].includes(event.key) && event.target.closest("button, a, summary");
  const isTyped = event.target.closest(`${TYPED_IN}, dialog`);
  return Boolean(hasModifier || activates || isTyped);
}

/** Takes the focus from a button that a pointer clicked, or the next Space would press it again. */
export function blurIfClicked(event) {
  if (event.detail) event.target.closest("button")?.blur();
}

export const isTyping = () => document.activeElement?.matches(TYPED_IN) ?? false;

/** Whether a pointer's event is meant for a button or the like, and not for the stage under it. */
export const isOnWidget = ({ target }) =>
  Boolean(target.closest("button, a, input, select, textarea"));

/** Gives the keys back to the game, from a box or a button. A touch does not do so by itself. */
export const takeKeysBack = () => document.activeElement?.blur();
