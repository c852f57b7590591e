// The page's words for all that the server says about itself.
//
// The page goes by the codes and fields alone, and never reads the server's own sentences.
// What a person or a game wrote is shown whole.

import { invalidOption } from "./option_words.js";
import { counted, duration, listed } from "./phrases.js";
import { verdict } from "./verdict.js";

/** A mute or a ban, as in "banned for 2 hours: spam". */
export function sanctionWords(kind, { seconds, reason }) {
  const state = kind === "ban" ? "banned" : "muted";
  const term = seconds ? ` for ${duration(seconds)}` : "";
  return reason ? `${state}${term}: ${reason}` : `${state}${term}.`;
}

function sanctioned(kind, fields) {
  const who = fields.by_address ? "Your address is" : "You are";
  return `${who} ${sanctionWords(kind, fields)}`;
}

/** A match, as in "Chess with bob". */
function matchOf({ players }, { title, ownName }) {
  const others = players.filter((name) => name !== ownName);
  return others.length ? `${title} with ${listed(others)}` : title;
}

function hadResult(fields, reader) {
  const { players, ratings = [] } = fields;
  const text = `${matchOf(fields, reader)} is over. ${verdict(players, fields)}.`;
  const change = ratings[players.indexOf(reader.ownName)];
  return change ? `${text} Your rating went from ${change[0]} to ${change[1]}.` : text;
}

function tooFew({ teams, absent, missing }) {
  if (absent) return `The match cannot begin without ${listed(absent)}.`;
  if (!teams) return `The game needs ${counted(missing, "more player")}.`;
  const needs = Object.entries(teams).map(([team, count]) => `${team} needs ${count} more`);
  return `${listed(needs)}. Wait for others, or change teams.`;
}

function limitReached({ what, most, by_address, needed }) {
  if (what === "seats") return `You may have ${most} matches by correspondence. Finish one first.`;
  const limit = `${by_address ? "Your address" : "You"} may have ${most} ${what} at a time`;
  if (needed) return `That match needs ${needed} ${what}. ${limit}, so ask for more people.`;
  if (what === "bots") return `${limit}. Each counts for as long as it has its seat.`;
  return `${limit}. End one first.`;
}

function tooFast({ what, seconds }) {
  const when = seconds ? duration(seconds) : "a moment";
  return `Too many ${what === "messages" ? "messages" : "tries"}. Try again in ${when}.`;
}

const TOKEN_FAULTS = {
  audience: "it is meant for another server",
  claims: "it lacks a valid claim that is needed",
  early: "it is not valid yet",
  expired: "it has expired",
  form: "it is damaged",
  issuer: "it comes from another site",
  signature: "its signature cannot be verified",
};

function badToken({ fault }) {
  if (!fault) return "That login is not valid, or has expired. Log in again.";
  return `The site's login was refused, since ${TOKEN_FAULTS[fault]}.`;
}

const LEAVINGS = {
  left: "left",
  absent: "went away",
  not_back: "did not come back",
  never_back: "cannot come back",
  idle: "kept the others waiting",
  no_profile: "cannot play just now",
  gave_way: "made room",
};

/** By code: a text, or a function of the fields and the reader. An empty text is not shown. */
export const WORDS = {
  // Logins and accounts.
  already_authenticated: "You have logged in meanwhile.",
  bad_login: "Wrong name or password. If you are new, press Register.",
  bad_token: badToken,
  deleted: "This account is deleted.",
  has_matches:
    "A new guest could not return to your matches by correspondence. Register under the new name to keep them, or leave them first.",
  invalid_name:
    "A name has 1 to 32 letters, digits, dots, dashes or underscores. It cannot be “me”, or look like an address.",
  kept_while_muted: "While you are muted, only the operator can delete your account.",
  logged_out: "You are no longer logged in as its player.",
  login_closed: "This server does not take that way of logging in.",
  login_expired: "Your login has expired. Log in again through the site.",
  name_taken: "That name is taken, or looks too much like one that is.",
  namesake: ({ name }) => `Another guest has that name, so you are ${name}.`,
  needs_password: "To change your password, first log in with it.",
  no_guests: "This server takes no guests. Log in to play.",
  no_login: "The connection was closed, since nobody logged in.",
  not_authenticated: "You are not logged in yet.",
  password_changed: "Your password has changed. Log in again.",
  registered: ({ name }) => `You have registered. Log in again, as ${name}.`,
  registration_closed: "This server takes no new accounts.",
  revoked: "Your account has just changed. Log in again.",
  seated: "A match has just been found for you, so your name stays for now.",
  tls_required: "This connection is not encrypted, so it takes no passwords or tokens.",
  token_expired: "Your login has expired, so you are logged out.",
  unknown_user: "There is no account of that name.",
  weak_password: "A password needs 7 characters or more.",

  // Admins, and what they do.
  admin_notice: ({ text }) => `Notice: ${text}`,
  admin_only: "Only an admin may do that.",
  announcement: ({ text }) => `Announcement: ${text}`,
  banned: (fields) => sanctioned("ban", fields),
  guests_silent: "Guests may not chat here. Register to join in.",
  hits_many: ({ people }) =>
    people ? `That would hit ${people} people who are online.` : "Several people have that name.",
  kicked: "An admin has disconnected you.",
  last_way_in: "Then nobody could log in.",
  muted: (fields) => sanctioned("mute", fields),
  not_online: "Nobody of that name is online.",
  oneself: "You cannot do that to yourself.",
  unbanned: "Your ban has been lifted. Log in again.",

  // The queue, and why its match is called off.
  in_rated_match: "You have a quick match to finish first, perhaps in another tab.",
  interrupted: "The server was interrupted.",
  no_opponents: "That game is for one player.",
  no_show: ({ names }) => `${listed(names)} did not start in time.`,
  search_delayed: ({ seconds }) =>
    `You let a match fall through, so your search begins in ${duration(seconds)}.`,
  search_moved: "Another tab or window took over your search.",
  search_stopped: "A player has stopped searching.",

  // Who comes and goes at a table. A text is empty where the table's panels or hint already say it.
  away: ({ name }) => `${name} has gone for now`,
  back: ({ name }) => `${name} is back`,
  changed_seat: ({ name }) => `${name} has moved to another seat`,
  changed_team: ({ name, team }) => `${name} goes over to ${team}`,
  cut_off: ({ name }) => `The match waits for ${name}, whom the server cannot reach`,
  disconnected: ({ name, seconds }) =>
    `${name} lost their connection${seconds ? `, and has ${duration(seconds)} to return` : ""}`,
  joined: ({ name, team }) => (team ? `${name} has joined ${team}` : `${name} has joined`),
  left: ({ names, how }) => `${listed(names)} ${LEAVINGS[how]}`,
  swapped: ({ names }) => `${listed(names)} swap seats`,
  under_way: "The match is under way",
  waiting: "",
  wants_rematch: ({ name }) => `${name} wants a rematch`,
  wants_swap: ({ name, others }) => `${name} would like to swap with ${others.join(" or ")}`,
  watching: "",
  welcome: ({ others }) => (others.length ? `Already here: ${listed(others)}` : ""),
  welcome_back: "",

  // What cannot be done in a world.
  already_started: "The match has already started.",
  creator_only: "Only the player who made this world may do that.",
  hearers_changed: "That was not sent, since who hears you has changed.",
  idle: "You kept the others waiting, so you are now watching.",
  match_over: "The match is over.",
  no_bot: "This game has no bot.",
  no_result: "The next match has already begun.",
  no_room_to_watch: "That world has no room for another watcher.",
  nobody_hears: "Nobody hears what you say now.",
  not_all_ready: "Wait until everyone is ready.",
  not_begun: "The match has not begun yet.",
  not_in_world: "That was not sent, since you are no longer there.",
  not_seated: "You have no seat in this world.",
  opponent_left: "A player has left. Wait for another, or add a bot.",
  paused: "The match is paused.",
  profile_in_use: "You are in another match of this game, which has to end first.",
  profile_unfit: "Your saved progress does not fit this version of the game. Tell the operator.",
  profiles_at_stake: "That world cannot be closed while others have something at stake in it.",
  seats_fixed: "The seats for this match were chosen for you.",
  too_few_players: tooFew,
  turn_passed: "That move came too late for its turn.",
  world_full: "There is no free seat.",
  wrong_password: "That is not its password.",

  // Why a match has ended. The first two also say why a world has closed.
  deserted: "Everyone has left.",
  game_failed: "Sorry, the game has failed.",
  gave_up: ({ name }) => `${name} gave up`,
  input_broke_game: "The game failed on a move, which cost its player the match.",
  others_left: "Everyone else has left.",
  player_deleted: "A player has deleted their account.",
  world_closed: "The match was stopped before its end.",

  // What becomes of a world.
  closed: "That world has closed.",
  had_result: hadResult,
  recovered: ({ world }, { title }) => `${title} #${world} is back.`,
  reload_afresh: "The game has changed, so the match begins afresh.",
  reload_broken: "The game has changed, but does not load. The server's log says why.",
  reload_failed: "The game has changed, but fails on this match, which stays as it was.",
  reload_replayed: "The game has changed, and the match so far was played again under it.",
  reload_unfit: "The game has changed, but this world's seats or options no longer fit it.",
  reloaded: "The game has changed.",
  seat_closed: ({ world }, { title }) => `${title} #${world}, where you had a seat, has closed.`,
  seat_gone: "You were away for too long.",
  seat_lost: ({ world }, { title }) =>
    `You have lost your seat in ${title} #${world}, since your saved progress could not be used.`,
  seat_moved: "Your seat is in another tab or window.",
  seeded: ({ has_profiles }) =>
    `This world is seeded: whoever knows the seed can foresee its chance.${has_profiles ? " No progress is saved here." : ""}`,
  // The panel's title already says that the world has closed.
  shut_down: "",
  view_failed: "Sorry, the game has failed to show you this.",
  world_kept: ({ world }) => `World #${world} cannot be recovered just now, but it is not lost.`,
  your_move: (fields, reader) => `It is your move in ${matchOf(fields, reader)}.`,

  // Addresses and forms.
  cannot_replay: "This match cannot be replayed.",
  invalid_choice: "That is not one of the choices.",
  invalid_number: "There is no such page.",
  invalid_option: invalidOption,
  invalid_world: "There is no such world.",
  line_too_long: "That is too long.",
  missing_argument: "Something is missing. Fill in every field.",
  not_allowed: "You may not do that.",
  not_found: "There is no such page.",
  unknown_game: "This server has no such game.",
  unknown_record: "There is no such match, or it is private.",
  unknown_version: "This server no longer has that version of the game.",
  unknown_world: "That world has closed, or never was.",

  // Limits, and the server's own trouble.
  busy: "The server is too busy, or has too many connections from your address.",
  can_save: "The server can save again. Play on!",
  cannot_save: "The server cannot save just now. Matches wait until it can.",
  flooding: "The server has closed the connection, since it had to refuse too much.",
  internal: "Something went wrong on the server.",
  limit_reached: limitReached,
  lost: "The server cannot be reached.",
  out_of_reach: "Your world is out of reach for a moment, and waits for you.",
  overloaded: "The server is too busy for a new world. Try again later.",
  rate_limited: tooFast,
  server_full: "The server is full. Try again later.",
  stopping: "The server is stopping. Seats are kept until it is back.",
  too_many_connections: "There are too many connections from your address.",
  unavailable: "The server is having trouble. Try again in a moment.",
};

const toLobby = () => ["Back to the lobby", "#/"];
const toHistory = () => ["See other matches", "#/history"];
const toWorld = ({ world }) => ["Go to the match", `#/play/${world}`];

/** By code: a function of the fields, which gives the label and the address of the next step. */
const STEPS = {
  cannot_replay: toHistory,
  // A record's screen shows the result, and the replay too if there is one.
  had_result: ({ world, record }) =>
    record ? ["See the match", `#/replay/${record}`] : ["See the result", `#/play/${world}`],
  in_rated_match: toLobby,
  invalid_number: toLobby,
  invalid_world: toLobby,
  no_opponents: toLobby,
  profile_in_use: toWorld,
  recovered: toWorld,
  unknown_game: toLobby,
  unknown_record: toHistory,
  unknown_user: toHistory,
  unknown_world: toLobby,
  your_move: toWorld,
};

/**
 * Words an error, an event, a roster's line or an ending. Gives its `text`, and perhaps a `step`.
 * Whatever names a game needs the `reader`, which has that game's `title` and the player's `ownName`.
 */
export function explain(said, reader = {}) {
  const fields = said.fields ?? {};
  const code = fields.cause || said.code;
  const isGames = !code || code === "refused";
  // An error of the page has no code either, and one of the browser has a number.
  if (isGames || typeof code !== "string") return { text: said.message ?? said.text ?? "" };
  const words = WORDS[code] ?? "That did not work.";
  const text = typeof words === "function" ? words(fields, reader) : words;
  return { text, step: STEPS[code]?.(fields) };
}

/** Why a match ended. A game's own reason is given as it is, and so is one whose code is new. */
export function reasonWords(result) {
  return result.code in WORDS ? explain(result).text : result.reason;
}

/** Who hears the player's chat. `names` are those of the hearers, if they are a team or some. */
export function hearersWords(to, names) {
  return {
    everyone: "Everyone hears what you say",
    team: `Only your team hears what you say: ${names.join(", ")}`,
    some: `What you say is heard only by ${names.join(", ")}`,
    watchers: "Only watchers hear what you say",
    nobody: "Nobody hears what you say now",
  }[to];
}
