// The screen that replays one of the server's records.

import { catalog, gameOf, get, titleOf } from "./api.js";
import { el, fill } from "./dom.js";
import { showReplay } from "./replay_viewer.js";
import { address } from "./router.js";
import { shareBox } from "./share.js";
import { verdict } from "./verdict.js";
import { reasonWords } from "./words.js";

const NO_REPLAY = "This match has no replay: its inputs are secret, or were too many to keep.";

async function showWithoutReplay(screen, record, outcome) {
  await catalog();
  const title = el("h1", null, titleOf(record.game), el("small.dim", null, ` #${record.id}`));
  fill(screen.root, el("section.card.stack", null, title, outcome, el("p.dim", null, NO_REPLAY)));
}

export async function replayScreen(screen, id, step) {
  fill(screen.root, el("p.empty", null, "Loading the replay…"));
  const path = `records/${encodeURIComponent(id)}`;
  const record = await get(path);
  const { places, teams } = record.result;
  const reason = reasonWords(record.result);
  // Any further names are of people whose seats others took.
  const names = record.names.slice(0, places.length);
  const outcome = [
    el("p", null, verdict(names, record.result), reason && `: ${reason}`),
    el("small.dim", null, new Date(record.date).toLocaleString()),
  ];
  if (!record.replayable) return showWithoutReplay(screen, record, outcome);
  const game = await gameOf(record);
  const share = el("div");
  const about = el(
    "section.card.stack",
    null,
    el("h1", null, `${game.title} replay`, el("small.dim", null, ` #${record.id}`)),
    outcome,
    share,
  );

  async function onStep(toStep) {
    const label = record.private
      ? "Link to this replay, for its players only"
      : "Link to this replay";
    fill(share, await shareBox(label, address("replay", id, toStep)));
  }

  const part = (from, text) => get(`${path}/replay`, { from, text });
  await showReplay(screen, { game, names, teams, part, onStep }, about, step);
}
