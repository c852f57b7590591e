// The menu of a table whose game fills the window. It opens all that otherwise surrounds the board.

import { el } from "./dom.js";
import { blurIfClicked, isElsewhere, takeKeysBack } from "./keys.js";

export class Menu {
  button = el("button.menu", { "aria-label": "Menu", "aria-expanded": false }, el("span"));
  #board;
  #chat;
  #isOpen = false;
  /** Whether Enter opened the menu for one line of chat, after which play goes on. */
  #isForChat = false;

  constructor(board, chat, signal) {
    this.#board = board;
    this.#chat = chat;
    this.button.onclick = (event) => {
      this.#setOpen(!this.#isOpen);
      blurIfClicked(event);
    };
    chat.input.form.addEventListener("submit", () => this.#isForChat && this.#setOpen(false));
    addEventListener("keydown", (event) => this.#hearKey(event), { signal });
    addEventListener("pointerdown", (event) => this.#hearPointer(event), { signal });
  }

  #setOpen(isOpen) {
    this.#isOpen = isOpen;
    this.#isForChat = false;
    this.button.setAttribute("aria-expanded", isOpen);
    if (isOpen) this.#chat.scrollToEnd();
    else if (document.activeElement !== this.button) takeKeysBack();
  }

  #hearKey(event) {
    const { key, repeat } = event;
    const isFree = !this.#board.usesKey(key) && !document.querySelector("dialog[open]");
    if (!this.#board.stage.fillsWindow || repeat || !isFree) return;
    if (key === "Escape") {
      this.#setOpen(!this.#isOpen);
    } else if (key === "Enter" && !isElsewhere(event)) {
      event.preventDefault();
      const wasOpen = this.#isOpen;
      this.#setOpen(true);
      this.#isForChat = !wasOpen;
      this.#chat.input.focus();
    }
  }

  #hearPointer({ target }) {
    if (this.#isOpen && target.closest(".layers")) this.#setOpen(false);
  }
}
