// The notes for each event.

const SCALE = [0, 2, 4, 5, 7, 9, 11, 12, 14, 16, 17, 19];
const note = (semitones) => 523 * 2 ** (semitones / 12);
const run = (semitones, gap) =>
  semitones.map((n, index) => ({ pitch: note(n), delay: index * gap, seconds: 0.22 }));

export const SOUNDS = {
  next_pair: () => [{ pitch: 880, seconds: 0.03, wave: "sine", volume: 0.3 }],
  rotated: () => [{ pitch: 520, to: 780, seconds: 0.05, wave: "square", volume: 0.25 }],
  dropped: () => [{ pitch: 220, to: 90, seconds: 0.1, wave: "sine", volume: 1.4 }],
  chain({ step }) {
    const root = SCALE[Math.min(step, SCALE.length) - 1];
    return run([root, root + 4, root + 7], 0.05);
  },
  offset: () => [{ pitch: 1400, to: 500, seconds: 0.2, wave: "square", volume: 0.4 }],
  all_clear: () => run([12, 16, 19, 24, 19, 24], 0.07),
  nuisance: ({ count }) => [{ pitch: 130, to: 40, seconds: 0.15 + count / 80, wave: "sawtooth" }],
  countdown: ({ count }) => [{ pitch: note(count ? 0 : 12), seconds: count ? 0.12 : 0.35 }],
  paused: () => run([7, 0], 0.08),
  stage_cleared: () => run([0, 4, 7, 12, 7, 12, 16], 0.11),
  game_over: () => [{ pitch: 330, to: 55, seconds: 0.7, wave: "sawtooth", volume: 0.5 }],
};
