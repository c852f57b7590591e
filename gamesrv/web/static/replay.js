// The replay viewer.

import { gameOf, get } from "./api.js";
import { button, complain, el, fill, select } from "./dom.js";
import { blurIfClicked, isElsewhere } from "./keys.js";
import { address } from "./router.js";
import { chipsOf } from "./seat_chips.js";
import { shareBox } from "./share.js";
import { Stage, loadDrawing } from "./stage.js";
import { teamChips } from "./teams.js";
import { verdict } from "./verdict.js";

// Thinking time is cut short, and turns that took no time are spread out, so both can be followed.
const LONGEST_GAP = 1;
const SHORTEST_TURN = 0.12;

const minutes = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export async function replayScreen({ root, signal }, id, step) {
  fill(root, el("p.empty", null, "Loading the replay…"));
  const path = `records/${encodeURIComponent(id)}`;
  const record = await get(path);
  if (!record.replayable) {
    throw new Error("This match has no replay: its inputs are secret, or were too many to keep.");
  }
  const game = await gameOf(record);
  const module = await loadDrawing(game);
  if (signal.aborted) return;
  const part = (from) => get(`${path}/replay`, { from, text: stage.isText });
  const stage = new Stage(
    game,
    module,
    { play() {}, isRunning: () => false, needText: () => loadAsText().catch(complain) },
    signal,
  );
  let [scenes, next, at, timer, isPlaying] = [[], 1, 0, null, false];
  let loading = Promise.resolve();

  const seek = el("input.grow", { type: "range", min: 0, value: 0, "aria-label": "Position" });
  const time = el("span.dim.time");
  const speed = select(["0.5×", "1×", "2×", "4×"], "1×");
  const toggle = button("Play", () => (isPlaying ? pause() : play()), "primary");
  const share = el("div");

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
    offerLink(null);
    schedule(performance.now());
  }

  /** The link then leads to this very step, unless the replay has just run out. */
  function pause({ hasEnded = false } = {}) {
    clearTimeout(timer);
    [timer, isPlaying, toggle.textContent] = [null, false, "Play"];
    offerLink(hasEnded ? null : at + 1);
  }

  async function offerLink(toStep) {
    const label = record.private
      ? "Link to this replay, for its players only"
      : "Link to this replay";
    fill(share, await shareBox(label, address("replay", id, toStep)));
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
  // Any further names are of people whose seats others took.
  const names = record.names.slice(0, record.result.places.length);
  const seats = chipsOf(names.map((name, seat) => [seat, name, true, false]));
  const { teams, reason } = record.result;
  const chips = teams?.length ? teamChips(teams, [...names.entries()]) : seats;
  const about = el(
    "section.card.stack",
    null,
    el("h1", null, `${game.title} replay`, el("small.dim", null, ` #${record.id}`)),
    el("p", null, verdict(names, record.result), reason && `: ${reason}`),
    el("small.dim", null, new Date(record.date).toLocaleString()),
    share,
  );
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
