// The screen elements that lie over a picture, filled in from each view.

import { el } from "./dom.js";
import { linesReader, numberReader, onlyName, textReader } from "./picture_values.js";
import { stack } from "./screen_parts.js";
import { Taps } from "./screen_taps.js";

/** Keeps a line from wrapping within a name such as "Ann (guest)". */
const withWholeNames = (line) => line.replace(/ (?=\((guest|bot)\))/g, "\u00a0");

/**
 * Makes a function of `{values, clock, isSeated}` that gives the elements which stand for a
 * described one. There are none if a value that it names is missing.
 */
function filler(element) {
  if (element.items) {
    const fillers = element.items.map(filler);
    return (facts) => {
      const items = fillers.flatMap((fill) => fill(facts));
      return items.length ? [{ ...element, items }] : [];
    };
  }
  if (element.kind === "clock") {
    const read = numberReader(element.seconds);
    const readLabel = textReader(element.label ?? "");
    // Each view brings a named value, and only the game knows whether that is falling.
    const running = onlyName(element.seconds) ? false : element.running;
    return ({ values, clock }) => {
      const time = "seconds" in element ? { seconds: read(values), running } : clock;
      const label = readLabel(values) ?? "";
      return Number.isFinite(time?.seconds) ? [{ ...element, ...time, label }] : [];
    };
  }
  const readLines = linesReader(element.text);
  const readInputs = linesReader(element.input ?? "");
  return ({ values, isSeated }) => {
    if (element.kind === "button" && !isSeated) return [];
    const lines = readLines(values).map(withWholeNames);
    const inputs = readInputs(values);
    return lines.map((text, index) => ({ ...element, text, input: inputs[index] ?? inputs[0] }));
  };
}

/** Gives the element with its clocks brought up to date. A clock's `since` is when it was told. */
function counted(element, isRunning) {
  if (element.items) {
    return { ...element, items: element.items.map((item) => counted(item, isRunning)) };
  }
  if (!element.since || !isRunning) return element;
  return { ...element, seconds: element.seconds - (performance.now() - element.since) / 1000 };
}

/**
 * Makes a function that gives how many pixels at the top of `overlay` its "top" place covers. That
 * only grows until the window is resized, so that the picture does not jump as a text comes and goes.
 */
function topMeasurer(overlay, signal) {
  const top = overlay.querySelector('[data-place="top"]');
  if (!top) return () => 0;
  let covered = 0;
  const sizes = new ResizeObserver((changes) => {
    if (changes.some(({ target }) => target === overlay)) covered = 0;
    covered = Math.max(covered, top.offsetTop + top.offsetHeight);
  });
  sizes.observe(overlay);
  sizes.observe(top);
  signal.addEventListener("abort", () => sizes.disconnect());
  return () => covered;
}

/** Makes the overlay. `described` has the elements by place, and `host` is as for a screen. */
export function pictureOverlay(described, host, signal) {
  const taps = new Taps(host, () => {}, signal);
  const context = { host, taps, signal, drafts: new Map() };
  const places = Object.entries(described).map(([name, items]) => {
    const column = stack("column", context);
    column.element.dataset.place = name;
    return { column, fill: filler({ kind: "column", items }), shown: null };
  });
  const columns = places.map(({ column }) => column.element);

  function show({ data, things, followed }, clock) {
    const values = { ...data, you: things[followed] };
    const facts = { values, clock, isSeated: host.isSeated() };
    const isRunning = host.isRunning();
    const filled = places.map(({ fill }) => fill(facts)[0] ?? { items: [] });
    taps.offer(filled);
    places.forEach((place, index) => {
      const shown = JSON.stringify([filled[index], isRunning]);
      if (shown === place.shown) return;
      place.shown = shown;
      place.column.show(counted(filled[index], isRunning));
    });
  }

  const element = el("div.sheet.picture-overlay", null, columns);
  return { element, show, coveredAtTop: topMeasurer(element, signal) };
}
