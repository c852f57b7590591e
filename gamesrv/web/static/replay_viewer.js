// The replay viewer. It knows no server, so a contest's report has it too.

import { chipsOf, teamChips } from "./chips.js";
import { button, complain, el, fill, select } from "./dom.js";
import { blurIfClicked, isElsewhere } from "./keys.js";
import { Stage, loadDrawing } from "./stage.js";

// Thinking time is cut short, and turns that took no time are spread out, so both can be followed.
const LONGEST_GAP = 1;
const SHORTEST_TURN = 0.12;

const minutes = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/**
 * `match` has its `game`, the `names` by seat and any `teams`; `part(from, asText)`, which loads
 * scenes; `onStep(step)`, which hears where it has stopped, or null; and perhaps `asset(path)`.
 */
export async function showReplay({ root, signal }, match, about, step) {
  const { game, names, teams, asset, onStep } = match;
  const module = await loadDrawing(game);
  if (signal.aborted) return;
  const part = (from) => match.part(from, stage.isText);
  const stage = new Stage(
    game,
    module,
    { asset, play() {}, isRunning: () => false, needText: () => loadAsText().catch(complain) },
    signal,
  );
  let [scenes, next, at, timer, isPlaying] = [[], 1, 0, null, false];
  let loading = Promise.resolve();

  const seek = el("input.grow", { type: "range", min: 0, value: 0, "aria-label": "Position" });
  const time = el("span.dim.time");
  const speed = select(["0.5×", "1×", "2×", "4×"], "1×");
  const toggle = button("Play", () => (isPlaying ? pause() : play()), "primary");

  /** Loads the parts up to a scene, and the one after it. Callers take turns. */
  function reach(index) {
    async function load() {
      while (next && scenes.length <= index + 1 && !signal.aborted) {
        const loaded = await part(next);
        [scenes, next] = [scenes.concat(loaded.scenes), loaded.next];
        seek.max = scenes.length - 1;
      }
    }
    return (loading = loading.then(load, load));
  }

  async function loadAsText() {
    pause();
    await loading;
    [scenes, next] = [[], 1];
    await jump(at);
  }

  function show(index) {
    index = Math.max(0, Math.min(scenes.length - 1, index));
    const scene = scenes[index];
    if (index === at + 1) scene.events.forEach((event) => stage.hear(event));
    else if (index !== at && stage.isText) stage.reset();
    seek.value = at = index;
    stage.show(scene);
    time.textContent = `${minutes(scene.time)} · step ${at + 1} of ${scenes.length}${next ? "+" : ""}`;
  }

  function schedule(due) {
    if (at === scenes.length - 1) return pause({ hasEnded: true });
    const gap = Math.max(scenes[at + 1].time - scenes[at].time, game.tick_rate ? 0 : SHORTEST_TURN);
    // A tab that was hidden does not rush to catch up.
    due =
      Math.max(due, performance.now() - 100) +
      (1000 * Math.min(gap, LONGEST_GAP)) / parseFloat(speed.value);
    const own = (timer = setTimeout(async () => {
      await reach(at + 1).catch(complain);
      if (timer !== own || signal.aborted) return;
      show(at + 1);
      schedule(due);
    }, due - performance.now()));
  }

  function play() {
    if (signal.aborted || isPlaying) return;
    if (at === scenes.length - 1) show(0);
    [isPlaying, toggle.textContent] = [true, "Pause"];
    onStep(null);
    schedule(performance.now());
  }

  function pause({ hasEnded = false } = {}) {
    clearTimeout(timer);
    [timer, isPlaying, toggle.textContent] = [null, false, "Play"];
    onStep(hasEnded ? null : at + 1);
  }

  async function jump(index) {
    await reach(index).catch(complain);
    if (signal.aborted) return;
    show(index);
    pause();
  }

  function onKey(event) {
    const action = {
      ArrowLeft: () => jump(at - 1),
      ArrowRight: () => jump(at + 1),
      " ": toggle.onclick,
    }[event.key];
    if (!action || isElsewhere(event)) return;
    event.preventDefault();
    action();
  }

  const first = Math.max(0, Number.parseInt(step) - 1 || 0);
  await reach(first);
  if (signal.aborted) return;
  seek.oninput = () => jump(Number(seek.value));
  speed.setAttribute("aria-label", "Speed");
  addEventListener("keydown", onKey, { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
  const steps = [button("Back", () => jump(at - 1)), toggle, button("Step", () => jump(at + 1))];
  const seats = chipsOf(names.map((name, seat) => [seat, name, true, false]));
  const chips = teams?.length ? teamChips(teams, [...names.entries()]) : seats;
  const viewer = el(
    "div.play",
    null,
    el("div.heading", null, el("ul.seats", { "aria-label": "Players" }, chips)),
    stage.element,
    seek,
    el("div.transport", { onclick: blurIfClicked }, steps, speed, time),
  );
  fill(root, el("div.table", null, viewer, el("aside", null, about)));
  show(first);
  if (step) pause();
  else play();
}
