// Reads the values of a picture's description, such as "{health}", as action/templates.py does.

import { seatColour } from "./seat_colour.js";

// Doubled braces stand for a brace. A name may have dots, and be followed by a number of decimals.
const SLOT = /\{\{|\}\}|\{([\p{L}\p{N}_.]+)(?::\.(\d)f)?\}/gu;
const ONLY_NAME = /^\{([\p{L}\p{N}_.]+)\}$/u;
/** A field may hold any number. Sums of these stay finite, and still count in whole numbers. */
const LARGEST = 1e12;
/** A template that names a list gives at most so many lines. */
const MOST_LINES = 20;
/** A label is set anew on every frame, so it is cut short after so many characters. */
const LONGEST_LABEL = 200;

/** Gives the name, if a value is exactly "{name}". */
export const onlyName = (value) =>
  (typeof value === "string" && ONLY_NAME.exec(value)?.[1]) || null;

export const namesIn = (text) => [...text.matchAll(SLOT)].flatMap(([, name]) => name ?? []);

/** Makes a function that gives what a name with any dots leads to, or null if there is nothing. */
function finder(name) {
  const keys = name.split(".");
  return (values) => {
    for (const key of keys) {
      if (typeof values !== "object" || values === null || !Object.hasOwn(values, key)) return null;
      values = values[key];
    }
    return values ?? null;
  };
}

/** Makes a function of a thing that gives a constant, or `convert` of the field that is named. */
function reader(value, convert) {
  const name = onlyName(value);
  if (!name) {
    const constant = convert(value);
    return () => constant;
  }
  const find = finder(name);
  return (thing) => convert(find(thing));
}

function asNumber(value) {
  if (typeof value === "boolean") return Number(value);
  return Number.isFinite(value) ? Math.max(-LARGEST, Math.min(LARGEST, value)) : null;
}

export function asColour(value) {
  if (Number.isInteger(value)) return seatColour(value);
  if (typeof value !== "string" || !value) return null;
  // A pen ignores what is no colour, and would go on in that of another thing.
  return CSS.supports("color", value) ? value : "white";
}

const asPoints = (value) => (Array.isArray(value) && value.every(Array.isArray) ? value : null);

// Each of these makes a function of a thing, which gives null if the thing has no such value.
export const numberReader = (value) => reader(value, asNumber);
export const colourReader = (value) => reader(value, asColour);
export const pointsReader = (value) => reader(value, asPoints);

export function textReader(template) {
  const lines = linesReader(template);
  return (thing) => lines(thing).join(" ") || null;
}

export function labelReader(template) {
  const read = textReader(template);
  return (thing) => read(thing)?.slice(0, LONGEST_LABEL) ?? null;
}

/** A player may have chosen a part of a path, and ".." would lead out of the game's assets. */
export function pathReader(template) {
  const read = textReader(template);
  return (thing) => {
    const path = read(thing);
    return path?.split("/").includes("..") ? null : path;
  };
}

/** Makes a function that tells whether a part's `when` holds for a thing, followed or not. */
export function conditionReader(when) {
  if (typeof when === "boolean") return () => when;
  const isWanted = !when.startsWith("not ");
  const [name] = namesIn(when);
  if (name === "you") return (thing, isFollowed) => isFollowed === isWanted;
  const find = finder(name);
  const [field] = name.split(".");
  // A private field is missing from others' things, and then neither "{a}" nor "not {a}" holds.
  return (thing) => field in thing && isTrue(find(thing)) === isWanted;
}

/** Whether Python would take a value as true. */
function isTrue(value) {
  return typeof value === "object" && value ? Object.keys(value).length > 0 : Boolean(value);
}

/**
 * Makes a function that fills a template in. It gives a line for each item if the template names a
 * list, and no line if a value is missing.
 */
export function linesReader(template) {
  const finders = namesIn(template).map((name) => [name, finder(name)]);
  return (values) => {
    const found = new Map(finders.map(([name, find]) => [name, find(values)]));
    const all = [...found.values()];
    if (all.includes(null)) return [];
    const lengths = all.filter(Array.isArray).map((list) => list.length);
    const length = lengths.length ? Math.min(MOST_LINES, ...lengths) : 1;
    return Array.from({ length }, (_, index) => filled(template, found, index)).filter(Boolean);
  };
}

function filled(template, found, index) {
  return template.replace(SLOT, (slot, name, decimals) => {
    if (!name) return slot[0];
    const value = found.get(name);
    return inWords(Array.isArray(value) ? value[index] : value, decimals);
  });
}

function inWords(value, decimals) {
  if (value === null) return "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") {
    return decimals ? value.toFixed(Number(decimals)) : String(Number(value.toFixed(3)));
  }
  if (typeof value === "string") return value;
  return Object.values(value)
    .map((item) => inWords(item, decimals))
    .join(" ");
}
