// A match's replay, from the scripts beside the page.

import { el, fill } from "../static/dom.js";
import { showReplay } from "../static/replay_viewer.js";
import { address, botLink, contest, found, matches, rounded } from "./contest.js";
import { remarks } from "./matches.js";

function load(name, from) {
  return new Promise((resolve, reject) => {
    const script = el("script", {
      src: `replays/${encodeURIComponent(name)}.${from}.js`,
      onload: () => resolve(script.content),
      onerror: () => reject(new Error("This replay is missing from the folder beside the page.")),
    });
    document.head.append(script);
    script.remove();
  });
}

function unpacked({ part }) {
  const bytes = Uint8Array.from(atob(part), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

export async function replayScreen(screen, name, step) {
  const match = found(matches.find((one) => one.name === name));
  if (match.no_replay) throw new Error(`This match cannot be shown: ${match.no_replay}.`);
  fill(screen.root, el("p.empty", null, "Loading the replay…"));
  const [{ game, assets }, first] = [contest, await load(name, 1)];

  async function part(from, asText) {
    const hasText = !game.drawing && !game.picture;
    if (asText && !hasText) throw new Error("The game's drawing has failed.");
    return unpacked(from === 1 ? first : await load(name, from));
  }

  const line = (bot, seat) =>
    el(
      match.winners.includes(seat) ? "li.mine" : "li",
      null,
      el("span.grow", null, botLink(bot)),
      el("b", null, rounded(match.points[seat])),
    );
  const about = el(
    "section.card.stack",
    null,
    el("h1", null, `${game.title} replay`),
    el("ul.rows", { "aria-label": "Points" }, match.bots.map(line)),
    remarks(match).map((text) => el("p.dim", null, text)),
  );
  // The address is then the link to this very step.
  const onStep = (at) =>
    history.replaceState(null, "", address("replay", name, ...(at ? [at] : [])));
  const asset = (path) => assets[path] ?? "data:,";
  await showReplay(screen, { ...first, game, part, onStep, asset }, about, step);
}
