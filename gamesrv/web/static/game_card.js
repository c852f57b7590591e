// A game in the lobby, and the ways to start playing it.

import { animatedCanvas } from "./canvas.js";
import { button, counted, dialog, el, form, labelled, link, select } from "./dom.js";
import { closeIfEmpty, leave, mayLeave, move, passwords } from "./moving.js";
import { optionLabel } from "./option_words.js";
import { pictureCover } from "./picture_cover.js";
import { client } from "./player.js";
import { address, go, screenName } from "./router.js";
import { lasting } from "./saved.js";
import { assetAddress, loadDrawing } from "./stage.js";

/** The most seats that playing alone fills in a drop-in game. A person may run only a few bots. */
const MOST_SEATED = 8;

export const LEVELS = ["easy", "normal", "hard"];
export const botLevel = () => lasting.get("level") ?? "normal";
export const isForSeveral = (game) => game.seats.at(-1) > 1;

/**
 * Makes a world, and takes a seat in it. Gives its id, or null if the player would rather stay where
 * they are, or has just been found a match.
 */
async function sitInNewWorld(game, options, { password = "", isWanted = false } = {}) {
  if (!(await mayLeave({ isWanted }))) return null;
  const { worldId } = client.state;
  const { world } = await client.request("run", game.name, ...options);
  // A live match is left first, which frees the player's profile and bots for the new one.
  const isLive = client.state.world && !client.state.world.lasting;
  if (client.state.queue || (isLive && client.state.worldId === worldId)) await leave();
  if (client.state.place === "playing" && client.state.worldId !== worldId) {
    // The queue has found a match meanwhile, which the player has not agreed to give up.
    await client.request("kill", world);
    return null;
  }
  try {
    // Joining keeps a seat by correspondence, which leaving would give up.
    await move(() => client.join(world, password));
  } catch (error) {
    closeIfEmpty(world).catch(() => {});
    throw error;
  }
  if (password) passwords.set(world, password);
  return world;
}

export async function playAlone(game, asking) {
  // A game that can be played alone would seat no bot by itself, unless it fills with bots.
  const addsBot = game.bot && !game.fill_with_bots && game.seats[0] === 1 && game.seats[1] === 2;
  const crowd = game.drop_in ? Math.min(game.options.players, MOST_SEATED) : 0;
  const players = addsBot ? Math.max(2, crowd) : 1;
  const options = [`players=${players}`, `level=${botLevel()}`];
  const world = await sitInNewWorld(game, options, asking);
  if (!world) return;
  if (addsBot) {
    await Promise.all(Array.from({ length: players - 1 }, () => client.request("bot")));
  }
  go(address("play", world), { replace: screenName() === "queue" });
}

/** The drawing module's own cover, or else one made of the game's picture, if it has either. */
function coverCanvas(game, module, signal) {
  if (module?.cover) return animatedCanvas(320, 150, module.cover, signal, { isStill: true });
  return game.picture && pictureCover(game.picture, (path) => assetAddress(game, path), signal);
}

function levelChooser() {
  const level = select(LEVELS, botLevel(), () => {
    lasting.set("level", level.value);
    for (const other of document.querySelectorAll(".game select")) other.value = level.value;
  });
  level.setAttribute("aria-label", "The bot's level");
  return level;
}

/** The rows of a card's buttons. The first button is the quickest way to play. */
function waysIn(game) {
  const row = (...children) => el("div.row", null, children);
  const alone = (label, kind) => button(label, () => playAlone(game), kind);
  if (!isForSeveral(game)) return row(alone("Play", "primary"));
  const queue = address("queue", game.name);
  const invite = button("Invite", () => openInvitation(game));
  // Nobody waits for an arena that bots fill, and its players should meet in the same one.
  if (game.drop_in && game.fill_with_bots) {
    return [
      row(link("Play now", queue, "primary"), invite),
      row(alone("Play bots", "plain"), levelChooser()),
    ];
  }
  const withOthers = row(link("Quick match", queue), invite);
  if (game.bot) return [row(alone("Play a bot", "primary"), levelChooser()), withOthers];
  return [game.seats[0] === 1 && row(alone("Play", "primary")), withOthers];
}

export function gameCard(game, signal) {
  const counts = el("small.counts");
  const cover = el("div.cover", { "aria-hidden": true }, game.title[0]);
  loadDrawing(game).then((module) => {
    const canvas = coverCanvas(game, module, signal);
    if (canvas) cover.replaceChildren(canvas);
  });
  const element = el(
    "section.card.game",
    { "aria-label": game.title },
    cover,
    el("div.heading", null, el("h2", null, game.title), counts),
    el("p.dim", null, game.summary),
    waysIn(game),
  );
  function showCounts(all) {
    const { worlds, players, queued } = all[game.name] ?? {};
    const parts = [
      worlds && `${counted(worlds, "world")}, ${players} seated`,
      queued && `${queued} queued`,
    ];
    counts.textContent = parts.filter(Boolean).join(", ");
  }
  return { element, showCounts };
}

function openInvitation(game) {
  const counts = game.seats.filter((count) => count > 1).map(String);
  const players = select(counts, String(game.options.players));
  const password = el("input", {
    autocomplete: "off",
    placeholder: "None: anyone may join or watch",
  });
  const own = Object.entries(game.options).filter(([key]) => !["players", "level"].includes(key));
  const fields = own.map(([name, value]) => el("input", { name, placeholder: value ?? "" }));

  async function submit() {
    const secret = password.value.trim();
    const given = [
      ["players", players.value],
      ["password", secret],
      ...fields.map((field) => [field.name, field.value]),
    ];
    const options = given.filter(([, value]) => value).map((pair) => pair.join("="));
    const world = await sitInNewWorld(game, options, { password: secret });
    box.close();
    if (world) go(address("play", world, secret));
  }

  const more = fields.map((field) => labelled(optionLabel(field.name), field));
  const box = dialog(
    `${game.title} with friends`,
    form(
      "stack",
      submit,
      players.length > 1 && labelled("Players", players),
      labelled("Password", password),
      more.length > 0 &&
        el("details", null, el("summary", null, "Options"), el("div.stack", null, more)),
      el("button.primary", { autofocus: true }, "Get a link"),
    ),
  );
}
