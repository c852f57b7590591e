// Shows the screen that the address's fragment names, as in #/bot/ann.

import { el, fill, link } from "../static/dom.js";
import { offerMute } from "../static/sound.js";
import { address, contest } from "./contest.js";
import { botScreen, faultsScreen, pairScreen, tieScreen } from "./matches.js";
import { replayScreen } from "./replay.js";
import { bracketScreen, crossTableScreen, standingsScreen } from "./tables.js";

const TABS = {
  "": "Standings",
  ...(contest.stages.length ? { bracket: "Bracket" } : { cross: "Cross table" }),
  faults: "Faults",
};
const SCREENS = {
  "": standingsScreen,
  cross: crossTableScreen,
  bracket: bracketScreen,
  faults: faultsScreen,
  bot: botScreen,
  pair: pairScreen,
  tie: tieScreen,
  replay: replayScreen,
};

let ending = null;

async function show() {
  ending?.abort();
  ending = new AbortController();
  const [root, [, name = "", ...rest]] = [el("div.screen"), location.hash.split("/")];
  const tab = ([own, label]) =>
    el("a", { href: address(own), "aria-current": own === name }, label);
  fill(document.querySelector("nav"), Object.entries(TABS).map(tab));
  fill(document.querySelector("main"), root);
  document.body.dataset.screen = name;
  scrollTo(0, 0);
  try {
    if (!Object.hasOwn(SCREENS, name)) throw new Error("There is no such page.");
    await SCREENS[name]({ root, signal: ending.signal }, ...rest.map(decodeURIComponent));
  } catch ({ message }) {
    const words = [el("h1", null, "Sorry"), el("p", null, message)];
    fill(root, el("section.card.stack", null, words, link("See the standings", "#/", "primary")));
  }
}

offerMute(document.getElementById("mute"));
addEventListener("hashchange", show);
show();
