// Turns a space's updates back into frames with whole `things`. docs/protocol.md has their form.

import { MessagePackReader } from "./msgpack.js";
import { FARTHEST, Records, THOUSAND } from "./records.js";
/** @import { ServerEvent, Thing } from "./state.js" */

const TAGS = {
  whole: 0,
  kind: 1,
  turn: 2,
  set: 3,
  setFloat: 4,
  followed: 5,
  data: 6,
  space: 7,
  add: 16,
};
/** The numbers of updates wrap around here. */
const UPDATE_NUMBERS = 2 ** 32;

/**
 * @typedef {object} Kind
 * @property {string[]} fields Their names, besides x and y.
 * @property {Thing} blank A thing of this kind, with no values yet.
 */

/**
 * What is known of a thing besides its fields. Lengths are in thousandths.
 * @typedef {{id: number, kind: Kind, x: number, y: number, stepX: number, stepY: number}} Track
 */

/** Reads one connection's updates, which must come in order. */
export class ThingsReader {
  /** Null while only a whole update can be read. @type {Scene | null} */
  #scene = null;
  #nextNumber = 0;

  /**
   * Gives an update's frame. Throws if the update is malformed, or builds on one that is missing.
   * After that, it throws until an update is whole.
   * @param {ArrayBuffer} message
   * @returns {ServerEvent}
   */
  read(message) {
    // A scene that an error has left half changed must not be built on.
    let scene = this.#scene;
    this.#scene = null;

    const reader = new MessagePackReader(message);
    if (reader.arrayLength() !== 3) throw new RangeError("An update has three parts");
    const number = reader.integer();
    if (number < 0 || number >= UPDATE_NUMBERS) throw new RangeError("No update has that number");
    const gone = readIds(new Records(reader));
    const records = new Records(reader);
    const firstTag = nextTag(records);
    let frame;
    if (firstTag === TAGS.whole) {
      scene = new Scene();
      frame = scene.apply(records.natural(), gone, nextTag(records), records);
    } else if (scene && number === this.#nextNumber) {
      frame = scene.apply(scene.tick + 1, gone, firstTag, records);
    } else {
      throw new RangeError("An update is missing");
    }
    if (!reader.isAtEnd) throw new RangeError("Something follows an update");

    this.#scene = scene;
    this.#nextNumber = (number + 1) % UPDATE_NUMBERS;
    return frame;
  }
}

/** Gives each id once, though it may be listed twice. @param {Records} list */
function readIds(list) {
  /** @type {Set<number>} */
  const ids = new Set();
  while (list.hasMore) ids.add(list.natural());
  return ids;
}

/** Gives null after the last record. @param {Records} records */
function nextTag(records) {
  return records.hasMore ? records.natural() : null;
}

/** What a client sees. It is built from a whole update and those that follow it. */
class Scene {
  tick = 0;
  /** @type {unknown} */
  #data = null;
  /** @type {string | null} */
  #followed = null;
  /** @type {unknown} */
  #space = null;
  /** @type {Map<number, Kind>} */
  #kinds = new Map();
  /** @type {Map<number, Track>} */
  #tracks = new Map();
  /** @type {Set<Track>} */
  #moving = new Set();
  /** A thing that changes is replaced, since earlier frames hold it. @type {Record<string, Thing>} */
  #things = {};
  /** Whether a frame holds `#things` itself, which must then be copied before a change. */
  #isHandedOut = false;

  /**
   * Gives the next frame, or throws if the update does not fit.
   * @param {number} tick
   * @param {Set<number>} gone
   * @param {number | null} firstTag That of the first record, which has been read already.
   * @param {Records} records
   */
  apply(tick, gone, firstTag, records) {
    for (const id of gone) this.#remove(id);
    /** @type {Set<number>} */
    const added = new Set();
    /** @type {Map<number, [number, number]>} */
    const turns = new Map();
    for (let tag = firstTag; tag !== null; tag = nextTag(records)) {
      if (tag === TAGS.turn) turns.set(records.natural(), [records.length(), records.length()]);
      else if (tag >= TAGS.add) added.add(this.#add(tag - TAGS.add, records));
      else this.#readOther(tag, records);
    }
    for (const [id, [alongX, alongY]] of turns) this.#turn(id, alongX, alongY);
    for (const track of this.#moving) {
      if (!added.has(track.id)) this.#move(track);
    }
    this.tick = tick;
    this.#isHandedOut = true;
    const things = this.#things;
    return {
      event: "frame",
      tick,
      data: this.#data,
      things,
      followed: this.#followed,
      space: this.#space,
    };
  }

  /**
   * Reads the rest of a record that is neither a turn nor a new thing.
   * @param {number} tag
   * @param {Records} records
   */
  #readOther(tag, records) {
    switch (tag) {
      case TAGS.set:
        this.#set(records.natural(), records.natural(), records.value());
        break;
      case TAGS.setFloat:
        this.#set(records.natural(), records.natural(), records.integer() / THOUSAND);
        break;
      case TAGS.kind:
        this.#kinds.set(records.natural(), kindOf(records.text(), records.texts()));
        break;
      case TAGS.followed:
        this.#followed = records.naturalOrNull()?.toString() ?? null;
        break;
      case TAGS.data:
        this.#data = JSON.parse(records.text());
        break;
      case TAGS.space:
        this.#space = JSON.parse(records.text());
        break;
      default:
        throw new RangeError(`No record has the tag ${tag} here`);
    }
  }

  /**
   * Reads a new thing, and gives its id.
   * @param {number} kindNumber
   * @param {Records} records
   */
  #add(kindNumber, records) {
    const kind = this.#kinds.get(kindNumber);
    if (!kind) throw new RangeError("A kind has not been declared");
    const id = records.natural();
    const track = { id, kind, x: records.length(), y: records.length(), stepX: 0, stepY: 0 };
    const thing = placed(kind.blank, track);
    // The blank has every field already, so even one named `__proto__` is assigned as data.
    for (const name of kind.fields) thing[name] = records.value();
    if (this.#tracks.has(id)) this.#remove(id);
    this.#tracks.set(id, track);
    this.#thingsToChange()[id] = thing;
    return id;
  }

  /** @param {number} id */
  #remove(id) {
    this.#moving.delete(this.#trackOf(id));
    this.#tracks.delete(id);
    delete this.#thingsToChange()[id];
  }

  /**
   * @param {number} id
   * @param {number} index
   * @param {unknown} value
   */
  #set(id, index, value) {
    const name = this.#trackOf(id).kind.fields[index];
    if (name === undefined) throw new RangeError("No field has that index");
    this.#thingsToChange()[id] = { ...this.#things[id], [name]: value };
  }

  /**
   * @param {number} id
   * @param {number} alongX
   * @param {number} alongY
   */
  #turn(id, alongX, alongY) {
    const track = this.#trackOf(id);
    track.stepX += alongX;
    track.stepY += alongY;
    if (track.stepX || track.stepY) this.#moving.add(track);
    else this.#moving.delete(track);
  }

  /** @param {Track} track */
  #move(track) {
    track.x += track.stepX;
    track.y += track.stepY;
    this.#thingsToChange()[track.id] = placed(this.#things[track.id], track);
  }

  /** @param {number} id */
  #trackOf(id) {
    const track = this.#tracks.get(id);
    if (!track) throw new RangeError("No thing has that id");
    return track;
  }

  #thingsToChange() {
    if (this.#isHandedOut) this.#things = { ...this.#things };
    this.#isHandedOut = false;
    return this.#things;
  }
}

/**
 * @param {string} name
 * @param {string[]} fields
 * @returns {Kind}
 */
function kindOf(name, fields) {
  const keys = ["_kind", "x", "y", ...fields];
  if (new Set(keys).size < keys.length) throw new RangeError("A field is named twice");
  const empty = Object.fromEntries(fields.map((field) => [field, null]));
  return { fields, blank: { _kind: name, x: 0, y: 0, ...empty } };
}

/**
 * Gives a copy of a thing, at its track's position.
 * @param {Thing} thing
 * @param {Track} track
 * @returns {Thing}
 */
function placed(thing, { x, y }) {
  if (Math.abs(x) > FARTHEST || Math.abs(y) > FARTHEST) throw new RangeError("A thing is too far");
  return { ...thing, x: x / THOUSAND, y: y / THOUSAND };
}
