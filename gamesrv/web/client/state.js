// What a client knows of itself and its place.

/** @import { Refusal } from "./refusal.js" */

/**
 * @typedef {object} Seat
 * @property {number} seat
 * @property {string} name
 * @property {string | null} bot The level, if it is a bot.
 * @property {boolean} connected
 * @property {boolean} ready
 * @property {boolean} rematch Whether it has asked for one.
 * @property {number | null} expires Seconds until an absent person loses it.
 * @property {readonly number[]} [wants] The seats that it has asked to swap with.
 * @property {number} [next_seat] The seat that it has chosen for a rematch.
 */

/**
 * @typedef {object} World
 * @property {number} id
 * @property {string} game
 * @property {string} version
 * @property {"waiting" | "starting" | "playing" | "paused" | "over"} phase
 * @property {readonly Seat[]} seats
 * @property {readonly string[]} [teams] By seat, free ones too, in a game with teams.
 * @property {boolean} [choosing] With teams, whether seats may be chosen now.
 * @property {boolean} [lasting] By correspondence, whether going elsewhere keeps a seat.
 * @property {boolean} [stakes] With profiles, whether leaving is giving up while it is starting.
 * @property {number} tick_rate
 * @property {number} players
 * @property {number} wanted
 * @property {number} watchers
 * @property {boolean} open
 * @property {boolean} private
 * @property {boolean} rated
 * @property {boolean} seeded
 * @property {string | null} creator
 * @property {Record<string, unknown>} options
 * @property {number | null} deadline Seconds until it stops waiting.
 * @property {number} since When this roster came, by `performance.now()`.
 */

/**
 * @typedef {object} Result
 * @property {number} world
 * @property {readonly string[]} players
 * @property {readonly number[]} winners None for a draw.
 * @property {readonly number[]} places
 * @property {readonly (number | null)[]} [scores] By seat, if the game gave any.
 * @property {Readonly<Record<string, number>>} [team_scores] By team, if the game gave them so.
 * @property {readonly string[]} [teams] By seat, in a game with teams.
 * @property {string} reason
 * @property {number} record
 * @property {readonly [number, number][]} ratings Before and after, if the match was rated.
 */

/**
 * @typedef {object} Ending
 * @property {"closed" | "moved" | "called_off" | "gone" | "search_ended"} reason
 * @property {string} text
 * @property {string} code What the text says. It is empty if a game wrote the text.
 * @property {Record<string, any>} fields
 * @property {number | null} worldId
 */

/**
 * @typedef {object} Hearers
 * @property {"everyone" | "team" | "some" | "watchers" | "nobody"} to
 * @property {readonly number[]} seats
 * @property {string} circle It stands for these very people.
 * @property {string} text
 */

/**
 * Something in a space. `_kind` is the name of its class, and the other keys are its fields.
 * @typedef {{_kind: string, x: number, y: number, [field: string]: any}} Thing
 */

/**
 * @typedef {object} Steering
 * @property {number} speed
 * @property {number} radius
 * @property {string | null} aim
 * @property {{button: string, speed: number}} [sprint] The speed while that button is held.
 */

/**
 * @typedef {object} SpaceFacts
 * @property {number} width
 * @property {number} height
 * @property {boolean} wraps
 * @property {Steering | null} steering How your stick moves the thing that you follow, if it does.
 */

/**
 * @typedef {object} Controls
 * @property {string | null} stick
 * @property {string | null} aim
 * @property {readonly {name: string, label: string, keys: readonly string[]}[]} buttons
 */

/**
 * A stick's [x, y], an aim's angle, or whether a button is down.
 * @typedef {readonly [number, number] | number | boolean} ControlValue
 */

/**
 * What a game with controls, solids or looks declares. Solids and blends are by a thing's `_kind`.
 * @typedef {object} Action
 * @property {Controls | null} controls
 * @property {Record<string, Record<string, number | string>>} solids
 * @property {Record<string, Record<string, "number" | "angle">>} blends
 * @property {readonly string[]} extrapolated The kinds that are drawn at the player's own time.
 */

/**
 * The view of a game with a space.
 * @template [Data=any]
 * @template [AnyThing=Thing]
 * @typedef {object} SpaceView
 * @property {Data} data What the game's `view` or `frame` gave.
 * @property {Readonly<Record<string, Readonly<AnyThing>>>} things All that you see, by id.
 * @property {string | null} followed The id of the thing from which you look.
 * @property {Readonly<SpaceFacts>} space
 */

/**
 * @template [View=any]
 * @typedef {object} State
 * @property {"connecting" | "online" | "stalled" | "closed"} link
 * @property {Refusal | null} problem Why the last connection ended or failed.
 * @property {{name: string, guest: boolean} | null} me
 * @property {boolean} admin Whether `me` was an admin on connecting.
 * @property {"lobby" | "queue" | "playing" | "watching"} place
 * @property {string | null} queue The game that you are queued for.
 * @property {number | null} worldId
 * @property {Readonly<World> | null} world The roster, which may come a moment after `worldId`.
 * @property {number | null} seat Null for a watcher, and while the world waits for players.
 * @property {View | null} view In a game with a space, it is a `SpaceView`.
 * @property {Readonly<Action> | null} action What the game declares, if it is an action game.
 * @property {number | null} turn The turn that the view is for. A frame has none.
 * @property {number} tick
 * @property {string} text The game's text drawing, after the request `drawings on`.
 * @property {readonly string[]} moves The inputs that make sense now, likewise.
 * @property {readonly any[] | null} screen The elements of the game's screen, if it has one, likewise.
 * @property {{seconds: number, since: number} | null} clock What the turn clock had left, and when.
 * @property {Readonly<Result> | null} result
 * @property {Readonly<Hearers> | null} hearers Who hears your chat, in a match whose game says so.
 * @property {Ending | null} ended Why you are in the lobby, if you did not ask to be.
 */

/** @typedef {{event: string, [key: string]: any}} ServerEvent */
/** @typedef {Record<string, any>} Reply */

export const NO_VIEW = { view: null, turn: null, tick: 0, text: "", moves: [], screen: null };
export const NO_MATCH = { ...NO_VIEW, seat: null, clock: null, result: null, hearers: null };
export const LOBBY = /** @type {const} */ ({
  ...NO_MATCH,
  place: "lobby",
  queue: null,
  worldId: null,
  world: null,
  action: null,
  ended: null,
});

/** Whether going elsewhere would cost a seat, as it does not by correspondence. @param {State} state */
export const isInLiveSeat = ({ place, world }) => place === "playing" && !world?.lasting;
