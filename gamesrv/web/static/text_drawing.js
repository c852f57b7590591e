// Shows a game as a telnet player would see it.

import { el } from "./dom.js";

const MOST_LINES = 6;

export function textDrawing(root) {
  const [picture, told] = [el("pre", { "aria-label": "The board" }), el("div.told.dim")];
  root.classList.add("text");
  root.append(picture, told);
  return {
    show(text = "") {
      const lines = text.trimEnd().split("\n");
      picture.textContent = lines.join("\n");
      picture.style.setProperty("--rows", lines.length);
      picture.style.setProperty("--columns", Math.max(1, ...lines.map((line) => line.length)));
    },
    hear({ text }) {
      if (text) told.append(el("p", null, text));
      if (told.childElementCount > MOST_LINES) told.firstChild.remove();
    },
  };
}
