// The replay viewer. It needs no server, so a contest's report uses it too.

import { chipsOf, teamChips } from "./chips.js";
import { viewBetween } from "./client.js";
import { button, complain, el, fill, select, update } from "./dom.js";
import { blurIfClicked, isElsewhere } from "./keys.js";
import { Scenes } from "./replay_scenes.js";
import { Stage, loadDrawing } from "./stage.js";

// Thinking time is cut short, and turns that took no time are spread out, so both can be followed.
const LONGEST_GAP = 1;
const SHORTEST_TURN = 0.12;

const minutes = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** The chips of those who are playing. `names` is by seat, and has null for an empty one. */
function chipsFor(names, teams) {
  const members = [...names.entries()].filter(([, name]) => name !== null);
  if (teams?.length) return teamChips(teams, members);
  return chipsOf(members.map(([seat, name]) => [seat, name, true, false]));
}

/**
 * Shows a replay, with the element `about` beside it. It is paused at `step`, or else it plays.
 *
 * `match` has:
 * - the `game`, the `names` by seat, and any `teams`;
 * - `part(from, asText)`, which loads some `scenes` and tells where the `next` part begins;
 * - `onStep(step)`, which is told where the viewer has paused, or null when it plays or has ended;
 * - perhaps `asset(path)`, which gives the URL of one of the game's files.
 */
export async function showReplay({ root, signal }, match, about, step) {
  const { game, names, teams, asset, onStep } = match;
  const module = await loadDrawing(game);
  if (signal.aborted) return;
  const scenes = new Scenes((from) => match.part(from, stage.isText), names, signal);
  let at = 0;
  let timer = null;
  let isPlaying = false;
  /** While it plays: when the present scene was due, and when the next one is. */
  let passage = null;
  const host = {
    asset,
    play() {},
    isRunning: () => false,
    needText: () => stage.isText && loadAsText().catch(complain),
    ...(game.space && game.tick_rate && { time: timeAt, smoothView }),
  };
  const stage = new Stage(game, module, host, signal);

  const seek = el("input.grow", { type: "range", min: 0, value: 0, "aria-label": "Position" });
  const time = el("span.dim.time");
  const speed = select(["0.5×", "1×", "2×", "4×"], "1×");
  const seats = el("ul.seats", { "aria-label": "Players" });
  const toggle = button("Play", () => (isPlaying ? pause() : play()), "primary");

  /** The seconds into the match that are being shown, which may be between two scenes. */
  function timeAt(now) {
    const time = scenes.list[at]?.time ?? 0;
    if (!passage || !scenes.list[at + 1]) return time;
    const share = (now - passage.from) / (passage.due - passage.from) || 0;
    return time + Math.max(0, Math.min(1, share)) * (scenes.list[at + 1].time - time);
  }

  function smoothView(now = performance.now()) {
    const [scene, following] = [scenes.list[at], scenes.list[at + 1]];
    if (!passage || !following) return scene?.view;
    // However far apart two scenes are, things moved only in the tick before the second.
    const span = Math.min(following.time - scene.time, 1 / game.tick_rate);
    const share = 1 - (following.time - timeAt(now)) / span;
    if (!(share > 0)) return scene.view;
    return viewBetween(scene.view, following.view, share, game.action?.blends ?? {});
  }

  async function loadAsText() {
    pause();
    await scenes.clear();
    await jump(at);
  }

  function show(index) {
    index = Math.max(0, Math.min(scenes.list.length - 1, index));
    const scene = scenes.list[index];
    if (index === at + 1) scene.events.forEach((event) => stage.hear(event));
    else if (index !== at) stage.skip();
    at = index;
    seek.max = scenes.list.length - 1;
    seek.value = index;
    stage.show({ ...scene, clock: scene.clock === undefined ? null : { seconds: scene.clock } });
    update(seats, [scene.names], () => chipsFor(scene.names, teams));
    const total = `${scenes.list.length}${scenes.isComplete ? "" : "+"}`;
    time.textContent = `${minutes(scene.time)} · step ${at + 1} of ${total}`;
  }

  function schedule(lastDue) {
    if (at === scenes.list.length - 1) return pause({ hasEnded: true });
    scenes.loadAhead(at);
    const gap = Math.max(
      scenes.list[at + 1].time - scenes.list[at].time,
      game.tick_rate ? 0 : SHORTEST_TURN,
    );
    // A tab that was hidden does not rush to catch up.
    const from = Math.max(lastDue, performance.now() - 100);
    const due = from + (1000 * Math.min(gap, LONGEST_GAP)) / parseFloat(speed.value);
    const own = setTimeout(async () => {
      await scenes.reach(at + 1).catch(complain);
      // The viewer may have been paused while the scene loaded.
      if (timer !== own || signal.aborted) return;
      show(at + 1);
      schedule(due);
    }, due - performance.now());
    timer = own;
    passage = { from, due };
  }

  function play() {
    if (signal.aborted || isPlaying) return;
    if (at === scenes.list.length - 1) show(0);
    isPlaying = true;
    toggle.textContent = "Pause";
    onStep(null);
    schedule(performance.now());
  }

  function pause({ hasEnded = false } = {}) {
    clearTimeout(timer);
    timer = null;
    passage = null;
    isPlaying = false;
    toggle.textContent = "Play";
    onStep(hasEnded ? null : at + 1);
  }

  async function jump(index) {
    await scenes.reach(index).catch(complain);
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
  await scenes.reach(first);
  if (signal.aborted) return;
  seek.oninput = () => jump(Number(seek.value));
  speed.setAttribute("aria-label", "Speed");
  addEventListener("keydown", onKey, { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
  const steps = [button("Back", () => jump(at - 1)), toggle, button("Step", () => jump(at + 1))];
  const viewer = el(
    "div.play",
    null,
    el("div.heading", null, seats),
    stage.element,
    seek,
    el("div.transport", { onclick: blurIfClicked }, steps, speed, time),
  );
  fill(root, el("div.table", null, viewer, el("aside", null, about)));
  show(first);
  if (step) pause();
  else play();
}
