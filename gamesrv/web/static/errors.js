// The page's words for what the server refuses. The server's own are for telnet.

const LOBBY = ["Back to the lobby", "#/"];
const HISTORY = ["See other matches", "#/history"];

/** By code: the words, and a link to the next step if there is one. */
const WORDS = {
  already_authenticated: ["You have logged in meanwhile."],
  already_started: ["The match has already started."],
  bad_login: ["Wrong name or password. If you are new, press Register."],
  cannot_replay: ["This match cannot be replayed.", HISTORY],
  has_matches: [
    "A new guest could not return to your matches by correspondence. Register under the new name to keep them, or leave them first.",
  ],
  hearers_changed: ["That was not sent, since who hears you has changed."],
  in_rated_match: ["You have a quick match to finish first, perhaps in another tab.", LOBBY],
  internal: ["Something went wrong on the server."],
  invalid_number: ["There is no such page.", LOBBY],
  invalid_world: ["There is no such world.", LOBBY],
  line_too_long: ["That is too long."],
  lost: ["The server cannot be reached."],
  missing_argument: ["Something is missing. Fill in every field."],
  no_opponents: ["That game is for one player.", LOBBY],
  no_result: ["The next match has already begun."],
  not_authenticated: ["You are not logged in yet."],
  not_in_world: ["That was not sent, since you are no longer there."],
  not_seated: ["You have no seat in this world."],
  opponent_left: ["A player has left. Wait for another, or add a bot."],
  registration_closed: ["This server takes no new accounts."],
  seated: ["A match has just been found for you, so your name stays for now."],
  tls_required: ["This connection is not encrypted, so it takes no passwords or tokens."],
  unavailable: ["The server is having trouble. Try again in a moment."],
  unknown_game: ["This server has no such game.", LOBBY],
  unknown_record: ["There is no such match, or it is private.", HISTORY],
  unknown_user: ["There is no account of that name.", HISTORY],
  unknown_world: ["That world has closed, or never was.", LOBBY],
  wrong_password: ["That is not its password."],
};

/** Cuts off the part of one of the server's sentences that tells a telnet player what to type. */
export const withoutCommands = (text) =>
  text.replace(/[.;] [^.;]*\b(use|type|see|try)( the command)?: .*$/s, "");

export function explain({ code, message }) {
  const [text, step] = WORDS[code] ?? [withoutCommands(message).replace(/(?<![.!?…])$/, ".")];
  return { text, step };
}
