// For moves that no control sends: a button for each, and a box to type any in.

import { el, fill, form } from "./dom.js";

export function moveBox(press) {
  const list = el("div.buttons.moves");
  const typed = el("input", {
    "aria-label": "Your move",
    placeholder: "Your move",
    autocomplete: "off",
    autocapitalize: "off",
  });
  function submit() {
    if (typed.value.trim()) press(typed.value);
    typed.value = "";
  }
  const element = el(
    "div.box",
    null,
    list,
    form("inline", submit, typed, el("button", null, "Play")),
  );

  function offer(moves) {
    // The list never shrinks, or the board above would move at every turn.
    if (list.offsetHeight) list.style.setProperty("--tallest", `${list.offsetHeight}px`);
    // A move is sent on a click, since a touch may be the start of scrolling.
    fill(
      list,
      moves.map((input) => el("button", { onclick: () => press(input) }, input)),
    );
  }

  return { element, offer };
}
