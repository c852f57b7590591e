// Wires the header and the screens together.

import { openAccount } from "./account.js";
import { button, fill, toast } from "./dom.js";
import { historyScreen, rankingsScreen } from "./lists.js";
import { lobbyScreen } from "./lobby.js";
import { queueScreen } from "./queue.js";
import { replayScreen } from "./replay.js";
import { address, go, screenName, startRouter } from "./router.js";
import { connect, listen, me } from "./session.js";
import { offerMute } from "./sound.js";
import { tableScreen } from "./table.js";

const account = document.getElementById("account");
const connection = document.getElementById("connection");

function showName() {
  account.textContent = me?.name ?? "Log in";
  account.setAttribute("aria-label", me ? `Account: ${me.name}` : "Log in");
}

listen("login", (seats) => {
  connection.hidden = true;
  showName();
  if (seats.length && !["play", "watch"].includes(screenName())) {
    go(address("play", seats.at(-1)), { replace: true });
  }
});
listen("trouble", ({ text, isFinal }) => {
  fill(connection, text, isFinal && button("Reconnect", connect));
  connection.hidden = false;
});
listen("event", ({ event, text }) => event === "notice" && toast(text));

account.onclick = openAccount;
showName();
offerMute(document.getElementById("mute"));
startRouter({
  "": lobbyScreen,
  queue: queueScreen,
  play: (screen, ...parts) => tableScreen(screen, "play", ...parts),
  watch: (screen, ...parts) => tableScreen(screen, "watch", ...parts),
  rankings: rankingsScreen,
  history: historyScreen,
  replay: replayScreen,
});
