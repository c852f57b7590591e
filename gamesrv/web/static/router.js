// Shows the screen that the address's fragment names, as in #/play/7.

import { el, fill, link } from "./dom.js";

const main = document.querySelector("main");
let screens = {};
let current = null;

export const address = (...parts) => `#/${parts.filter(Boolean).map(encodeURIComponent).join("/")}`;
export const screenName = () => location.hash.split("/")[1] ?? "";

/** Changes the address, but not the screen. */
export function rename(hash) {
  history.replaceState(null, "", hash);
  current.hash = hash;
}

export function go(hash, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", hash);
  show();
}

/** A screen is an async function of `{root, signal, mayLeave}` and the rest of the address. */
export function startRouter(all) {
  screens = all;
  addEventListener("hashchange", () => {
    if (current.mayLeave()) show();
    else history.pushState(null, "", current.hash);
  });
  show();
}

async function show() {
  current?.ending.abort();
  const [root, ending, name] = [el("div.screen"), new AbortController(), screenName()];
  current = { root, ending, signal: ending.signal, hash: location.hash, mayLeave: () => true };
  fill(main, root);
  scrollTo(0, 0);
  document.body.dataset.screen = name;
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.setAttribute("aria-current", tab.hash === address(name));
  }
  try {
    if (!Object.hasOwn(screens, name)) throw new Error("There is no such page");
    await screens[name](current, ...location.hash.split("/").slice(2).map(decodeURIComponent));
  } catch (error) {
    const lobby = link("Back to the lobby", "#/", "primary");
    fill(
      root,
      el("section.card.notice", null, el("h1", null, "Sorry"), el("p", null, error.message), lobby),
    );
  }
}
