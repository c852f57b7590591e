/**
 * Whether an input is that of a screen's button with a `confirm` question. Someone who has answered
 * the question means it, even if the turn has passed meanwhile.
 * @param {readonly any[] | null} elements
 * @param {string} input
 * @returns {boolean}
 */
export function needsConfirming(elements, input) {
  return (elements ?? []).some((element) => {
    if (element?.items) return needsConfirming(element.items, input);
    return Boolean(element?.confirm) && element.input?.trim() === input;
  });
}
