// What a table does about each event: a note in the chat, a toast or a tune.

import { markOf } from "./chat.js";
import { hasRunOut } from "./clock.js";
import { toast } from "./dom.js";
import { client } from "./player.js";
import { outcomeFor } from "./result_panel.js";
import { tune } from "./sound.js";
import { explain } from "./words.js";

const TUNES = {
  start: [523, 784],
  win: [523, 659, 784, 1047],
  lose: [392, 330, 262],
  draw: [440, 440],
  over: [523, 392],
};

/** The server's own events that a table ignores. Any other unhandled event is the game's. */
const IGNORED = [
  "state",
  "frame",
  "notice",
  "goodbye",
  "closed",
  "matched",
  "search_ended",
  "lobby_changed",
  "chat_hearers",
];

function noteLines(roster, chat) {
  for (const line of roster.lines ?? []) {
    const { text } = explain(line);
    if (text) chat.note(text);
  }
}

function showRefusal(event, board) {
  if (client.state.result) return;
  // A drawing may send as fast as keys repeat, and shows by itself what counted.
  if (event.code === "turn_passed" && !board.stage.isText) return;
  toast(explain(event).text);
}

function showGamesEvent(event, board) {
  board.hear(event);
  // An event that comes as the clock runs out tells the player what the timeout did.
  if (event.text && hasRunOut(client.state)) toast(event.text);
}

/** Tells the player of an event in their world, whose board and chat box these are. */
export function hearAtTable(event, board, chat) {
  switch (event.event) {
    case "roster":
      noteLines(event, chat);
      break;
    case "start":
      if (!chat.input.value) chat.input.blur();
      tune(...TUNES.start);
      break;
    case "result":
      tune(...TUNES[outcomeFor(event, client.state.seat)]);
      break;
    case "said":
      // On a phone, the chat is below the board.
      if (!chat.isInView()) toast(`${event.from}${markOf(event.to)}: ${event.text}`, "said");
      break;
    case "refused":
      showRefusal(event, board);
      break;
    case "ejected":
      toast(explain(event).text);
      break;
    default:
      if (!IGNORED.includes(event.event)) showGamesEvent(event, board);
  }
}
