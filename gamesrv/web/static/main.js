// Wires the header and the screens together.

import { offerAccount } from "./account.js";
import { historyScreen, rankingsScreen } from "./lists.js";
import { lobbyScreen } from "./lobby.js";
import { addressOfPlace, askBeforeUnloading, isPlaceShown } from "./moving.js";
import { showNotices } from "./notices.js";
import { client } from "./player.js";
import { queueScreen } from "./queue.js";
import { replayScreen } from "./replay.js";
import { go, refresh, refreshIfFailed, screenName, startRouter } from "./router.js";
import { showSite } from "./site.js";
import { offerMute } from "./sound.js";
import { tableScreen } from "./table.js";
import { showWhereabouts } from "./whereabouts.js";

let isFirstLogin = true;

function follow(state, before) {
  document.getElementById("admin").hidden = !state.admin;
  if (!before) return;
  if (state.link === "online" && before.link === "connecting") {
    // The banner needs the catalog too, for its game's title.
    showSite().then(showWhereabouts, () => {});
    refreshIfFailed();
    // Whoever opens the site again, with a seat waiting, has come for that.
    if (isFirstLogin && !location.hash && state.place === "playing") go(addressOfPlace(state));
    isFirstLogin = false;
  }
  // These screens depend on who is logged in.
  const personal = before.me ? ["rankings", "history", "replay", "admin"] : ["history"];
  if (state.me !== before.me && personal.includes(screenName())) refresh();
  // The queue may find a match before it has said that the search is on.
  const isFound = state.place === "playing" && (before.queue || screenName() === "queue");
  if (isFound && state.worldId !== before.worldId && !isPlaceShown(state)) {
    go(addressOfPlace(state), { replace: screenName() === "queue" });
  }
}

// A table fills the rest of the screen, however many banners are above it.
const above = new ResizeObserver(() =>
  document.body.style.setProperty("--above", `${document.querySelector("main").offsetTop}px`),
);
document.querySelectorAll("header, #notices, #whereabouts").forEach((one) => above.observe(one));

offerAccount(document.getElementById("account"));
offerMute(document.getElementById("mute"));
showNotices();
askBeforeUnloading();
startRouter(
  {
    "": lobbyScreen,
    queue: queueScreen,
    play: (screen, ...parts) => tableScreen(screen, "play", ...parts),
    watch: (screen, ...parts) => tableScreen(screen, "watch", ...parts),
    rankings: rankingsScreen,
    history: historyScreen,
    replay: replayScreen,
    admin: async (...parts) => (await import("./admin.js")).adminScreen(...parts),
  },
  showWhereabouts,
);
client.subscribe(follow);
client.subscribe(showWhereabouts);
