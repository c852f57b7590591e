// Runs a game's rule from the newest view to the tick at which an input made now would show.

import { between, combined } from "./blend.js";
import { hasFollowedJumped } from "./jumps.js";
/** @import { Timeline } from "./timeline.js" */

/** A correction shrinks to about a third in this time. */
const CORRECTION_MS = 80;
/** Without frames, a prediction stops this far on. */
const HORIZON_SECONDS = 1;

/**
 * @typedef {object} Step
 * @property {number} tick
 * @property {string[]} inputs Yours, which the game gets just before that tick.
 */

/**
 * @template T
 * @param {Timeline} timeline
 * @param {(view: any, steps: Step[]) => T} rule
 * @param {boolean} glides
 * @returns {(now?: number) => T | null}
 */
export function predictor(timeline, rule, glides) {
  /** All that a prediction rests on. */
  const basisAt = (/** @type {number} */ now) => ({
    frame: timeline.frames[timeline.frames.length - 1],
    unshown: timeline.unshown,
    rate: timeline.rate,
    match: timeline.match,
    tick: timeline.predictedTick(now),
    now,
  });
  /** @type {ReturnType<typeof basisAt> | null} */
  let last = null;
  /** How far what is shown still is from what is predicted. @type {unknown} */
  let error = null;

  /**
   * @param {ReturnType<typeof basisAt>} basis
   * @param {number} present
   */
  function predict({ frame, unshown, rate }, present) {
    if (!rate) return rule(frame.view, []);
    const horizon = Math.ceil(HORIZON_SECONDS * rate);
    const ticks = unshown.map((input) => input.tick ?? input.expected);
    // A game that sends no frames while nothing happens has stood still until that input.
    const start = ticks[0] > frame.tick + horizon ? ticks[0] - 1 : frame.tick;
    const ahead = Math.min(Math.max(0, present - start), horizon);
    /** @type {Step[]} */
    const steps = Array.from({ length: Math.floor(ahead) + 1 }, (_, index) => ({
      tick: start + 1 + index,
      inputs: [],
    }));
    let index = 0;
    unshown.forEach(({ text }, order) => {
      index = Math.min(Math.max(index, ticks[order] - start - 1), steps.length - 1);
      steps[index].inputs.push(text);
    });
    const next = rule(frame.view, steps);
    return glides ? between(rule(frame.view, steps.slice(0, -1)), next, ahead % 1) : next;
  }

  return (now = performance.now()) => {
    if (!timeline.frames.length) return null;
    if (last?.match !== timeline.match || hasFollowedJumped(timeline.frames, last.frame)) {
      last = null;
      error = null;
    }
    const before = last;
    const basis = basisAt(now);
    last = basis;
    const predicted = predict(basis, basis.tick);
    if (!glides || !before) return predicted;
    const elapsed = Math.max(0, now - before.now);
    const kept = Math.exp(-elapsed / CORRECTION_MS);
    const corrected = (/** @type {T} */ value) =>
      combined(value, error, (number, offset) => number + offset * kept);
    const isSame = basis.frame === before.frame && basis.unshown === before.unshown;
    // What would have been shown now without the news, so that nothing jumps.
    const former = isSame
      ? predicted
      : predict(before, before.tick + (before.rate * elapsed) / 1000);
    const shown = combined(predicted, corrected(former), (exact, eased) =>
      kept < 0.01 ? exact : eased,
    );
    // A NaN would be carried on for ever.
    error = combined(shown, predicted, (eased, exact) => eased - exact || 0);
    return shown;
  };
}
