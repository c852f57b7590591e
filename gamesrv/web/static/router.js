// Shows the screen that the address's fragment names, as in #/play/7.

import { button, el, fill, link } from "./dom.js";
import { setTitle } from "./site.js";
import { explain } from "./words.js";

/** The codes of errors that may be gone at the next try. */
const PASSING = ["lost", "unavailable", "rate_limited", "busy", "internal"];

const main = document.querySelector("main");
let screens = {};
let current = null;
let onShow = null;

export const address = (...parts) => `#/${parts.filter(Boolean).map(encodeURIComponent).join("/")}`;
export const screenName = () => location.hash.split("/")[1] ?? "";

/** Changes the address, but not the screen. */
export function rename(hash) {
  // After Back or a link, the address changes a moment before the screen does.
  if (location.hash !== current.hash || location.hash === hash) return;
  history.replaceState(history.state, "", hash);
  current.hash = hash;
}

export function go(hash, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", hash);
  show();
}

export const refresh = () => show(current.isRevisit);
export const refreshIfFailed = () => current.mayPass && refresh();

/**
 * Shows the address's screen, now and whenever the address changes. `all` has the screens by name.
 * A screen is an async function of `{root, signal, isRevisit}` and the rest of the address. A
 * revisit comes by Back, Forward or a reload, which ask to see a screen and not to act again.
 */
export function startRouter(all, afterChange) {
  screens = all;
  onShow = afterChange;
  addEventListener("hashchange", () => show());
  putLobbyBehind();
  show();
}

/**
 * Puts the lobby into the history of someone who arrives by a link to a world or a queue. Back then
 * stays on the site, so they keep their seat.
 */
function putLobbyBehind() {
  const isArrival = history.state !== "seen" && ["play", "watch", "queue"].includes(screenName());
  // A frame shares its history with the page around it.
  if (!isArrival || window !== window.top) return;
  const { hash } = location;
  history.replaceState("seen", "", "#/");
  history.pushState(null, "", hash);
}

async function show(isRevisit = history.state === "seen") {
  current?.ending.abort();
  document.querySelector("dialog.question")?.close();
  history.replaceState("seen", "");
  const root = el("div.screen");
  const ending = new AbortController();
  const name = screenName();
  const screen = { root, ending, signal: ending.signal, isRevisit, hash: location.hash };
  current = screen;
  fill(main, root);
  scrollTo(0, 0);
  setTitle("");
  document.body.dataset.screen = name;
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.setAttribute("aria-current", tab.hash === address(name));
  }
  onShow();
  try {
    if (!Object.hasOwn(screens, name)) throw new Error("There is no such page.");
    await screens[name](screen, ...location.hash.split("/").slice(2).map(decodeURIComponent));
  } catch (error) {
    screen.mayPass = PASSING.includes(error.code);
    const { text, step = ["Back to the lobby", "#/"] } = explain(error);
    const next = screen.mayPass
      ? button("Try again", refresh, "primary")
      : link(...step, "primary");
    fill(root, el("section.card.notice", null, el("h1", null, "Sorry"), el("p", null, text), next));
  }
}
