// The screen of a world, for its players and its watchers. It lays the parts out, keeps them up to
// date, and chooses the panel that covers the board.

import { gameOf } from "./api.js";
import { Board } from "./board.js";
import { chat } from "./chat.js";
import { turnClock } from "./clock.js";
import { button, el, fill, update } from "./dom.js";
import { Entrance } from "./entrance.js";
import { leaveFor } from "./moving.js";
import { othersPanel, outsidePanel, readyPanel, waitingPanel } from "./panels.js";
import { client, whenOnline } from "./player.js";
import { resultPanel } from "./result_panel.js";
import { address, go, rename } from "./router.js";
import { drawChips, drawRoster } from "./seat_chips.js";
import { setTitle } from "./site.js";
import { loadDrawing } from "./stage.js";
import { ignoreStrayPresses } from "./stray_presses.js";
import { About } from "./table_about.js";
import { hearAtTable } from "./table_events.js";
import { drawHint } from "./table_hint.js";
import { Menu } from "./table_menu.js";
import { ShownResult } from "./table_result.js";
import { seatingFacts } from "./teams.js";
import { mustGetReady, waitOf } from "./waits.js";
import { markSeen } from "./whereabouts.js";

/** A change in one of these keys of the client's state redraws the table, and not just its hint. */
const DRAWN_KEYS = ["link", "place", "world", "seat", "result"];

/** The roster of a world. The server is asked only if the player is not in that world. */
async function findWorld(id, signal) {
  const isInside = () => String(client.state.worldId) === id && client.state.world;
  if (!isInside()) await whenOnline(signal);
  if (isInside()) return client.state.world;
  const reply = await client.request("world", id);
  return reply.world;
}

export async function tableScreen(screen, mode, id, password = "") {
  let world;
  try {
    world = await findWorld(id, screen.signal);
  } catch (error) {
    // The world may have closed, but the player can still be shown how their match in it ended.
    const { ended, result } = client.state;
    const hasOwnResult = String(ended?.worldId) === id && result;
    if (!hasOwnResult) throw error;
    markSeen(ended);
    return fill(screen.root, resultPanel(client.state));
  }
  const game = await gameOf(world);
  const module = await loadDrawing(game);
  if (!screen.signal.aborted) new Table(screen, game, module, world, mode, password);
}

/** All that a panel shows of the client's state. A panel is built again only if this changes. */
function panelFacts(state) {
  if (!state) return null;
  const { world, place } = state;
  const people = world.seats.map(({ name, ready, rematch }) => [name, ready, rematch]);
  return [world.phase, world.open, people, seatingFacts(world), place];
}

class Table {
  #seats = el("ul.seats", { "aria-label": "Players" });
  #roster = el("section.card.stack.roster");
  #overlay = el("div.overlay", { "aria-live": "polite" });
  #hint = el("p.hint", { role: "status" });
  #element;
  #id;
  #signal;
  #entrance;
  #board;
  #chat;
  #about;
  #menu;
  #shown;
  #guardResult;

  constructor({ root, signal, isRevisit }, game, module, world, mode, password) {
    this.#id = world.id;
    this.#signal = signal;
    const draw = () => this.#draw();
    this.#entrance = new Entrance(world, mode, password, signal, draw);
    this.#shown = new ShownResult(signal, draw);
    this.#guardResult = ignoreStrayPresses(this.#overlay, signal);
    this.#board = new Board(world.id, game, module, signal, {
      changed: draw,
      isCovered: () => Boolean(this.#openResult),
      confirm: () => this.#overlay.querySelector("button.primary")?.click(),
    });
    this.#chat = chat("Chat", world.id, signal);
    this.#about = new About(world.id, () => this.#leave());
    this.#menu = new Menu(this.#board, this.#chat, signal);
    this.#element = this.#layOut();
    fill(root, this.#element);
    // A result's buttons cannot take the focus until its animation has made them visible.
    this.#overlay.onanimationend = () => this.#focusPanel();
    // The hint says where the keys go. A redraw can itself move the focus, so it must finish first.
    this.#chat.input.onfocus = () => queueMicrotask(draw);
    this.#chat.input.onblur = () => queueMicrotask(draw);
    client.listen((event) => this.#hear(event), { signal });
    client.subscribe((state, before) => this.#follow(state, before), { signal });
    this.#entrance.begin(isRevisit);
  }

  #layOut() {
    const play = el(
      "div.play",
      null,
      el("div.heading", null, this.#menu.button, this.#seats, turnClock(this.#id, this.#signal)),
      el("div.layers", null, this.#board.stage.element, this.#board.touchLayer, this.#overlay),
      this.#hint,
      this.#board.pad.element,
    );
    const side = el("aside", null, this.#about.element, this.#chat.element, this.#roster);
    return el("div.table", null, play, side);
  }

  /** The client's state if it is about this world, and otherwise null. */
  get #state() {
    return client.state.world?.id === this.#id ? client.state : null;
  }

  /** The result to show, if any. It may have come while the player was away and lost their seat. */
  get #result() {
    const { result } = client.state;
    const isMissed = this.#entrance.obstacle?.code === "gone" && result?.world === this.#id;
    return this.#state || isMissed ? result : null;
  }

  /** The result whose panel is open, if any. */
  get #openResult() {
    const result = this.#result ?? (this.#state && this.#shown.overtaken?.state.result);
    return result && !this.#shown.isDismissed(result) ? result : null;
  }

  #playAgain() {
    this.#shown.markRead();
    return client.request("rematch");
  }

  #playOn(result) {
    this.#shown.dismiss(result);
    this.#board.getReady();
  }

  #sit() {
    this.#shown.markRead();
    return this.#entrance.enter("play");
  }

  #leave() {
    return this.#entrance.isInside ? leaveFor("#/") : go("#/");
  }

  #hear(event) {
    if (this.#entrance.isInside) hearAtTable(event, this.#board, this.#chat);
  }

  #follow(state, before) {
    const { game } = this.#board;
    const hasBegun = state.world?.phase === "playing" && before?.world?.phase !== "playing";
    // A real-time game needs the keys at once, even if the player is typing in the chat.
    if (hasBegun && game.tick_rate && state.place === "playing") this.#chat.input.blur();
    if (this.#state?.result && state.result !== before?.result) {
      if (game.tick_rate) this.#guardResult();
      if (game.drop_in) this.#shown.keep(state, this.#board.scores);
    }
    if (DRAWN_KEYS.some((key) => state[key] !== before?.[key])) this.#draw();
    else this.#drawHint();
  }

  #draw() {
    if (this.#signal.aborted) return;
    const state = this.#state;
    const { game } = this.#board;
    const { password } = this.#entrance;
    this.#element.dataset.phase = state?.world.phase ?? "";
    const { fillsWindow } = this.#board.stage;
    this.#element.classList.toggle("full", Boolean(fillsWindow));
    if (state) {
      const mode = state.place === "playing" ? "play" : "watch";
      rename(address(mode, this.#id, password));
    }
    const isAwaited = state && mustGetReady(state);
    setTitle(isAwaited ? `Ready? ${game.title}` : game.title);
    drawChips(this.#seats, state);
    if (fillsWindow) drawRoster(this.#roster, state);
    this.#about.draw(state, game, password);
    this.#drawPanel();
    this.#drawHint();
  }

  #drawPanel() {
    const state = this.#state;
    const { game, legend } = this.#board;
    const openResult = this.#openResult;
    // Only a real-time match is covered while it waits. In any other, the hint says for whom.
    const standsStill = state && game.tick_rate && state.world.phase !== "playing";
    const wait = standsStill ? waitOf(state, game) : null;
    const { overtaken } = this.#shown;
    // The comings and goings of the next match must not rebuild a result that is being read.
    const facts =
      overtaken && openResult
        ? [openResult]
        : [
            game.version,
            this.#entrance.obstacle,
            openResult,
            wait,
            wait && legend,
            panelFacts(state),
          ];
    this.#overlay.classList.toggle("decided", Boolean(openResult));
    const isNew = update(this.#overlay, facts, () => this.#makePanel(openResult, wait));
    if (isNew) this.#focusPanel();
  }

  /** The panel that covers the board, or null if none does. */
  #makePanel(openResult, wait) {
    const state = this.#state;
    const { game } = this.#board;
    const sit = () => this.#sit();
    if (openResult) {
      const close = () => this.#shown.dismiss(openResult);
      const { overtaken } = this.#shown;
      if (overtaken) {
        const playOn = () => this.#playOn(openResult);
        return resultPanel(overtaken.state, { scores: overtaken.scores, playOn, close });
      }
      const playAgain = () => this.#playAgain();
      return resultPanel(client.state, { game, scores: this.#board.scores, sit, playAgain, close });
    }
    if (this.#entrance.obstacle) return outsidePanel(this.#entrance, game);
    if (state?.world.phase === "waiting") {
      return waitingPanel(state, game, this.#about.invitation, sit);
    }
    if (this.#result || !wait) return null;
    return mustGetReady(state) ? readyPanel(state, this.#board, wait) : othersPanel(wait);
  }

  #focusPanel() {
    const isBusyElsewhere =
      document.activeElement.matches("input") || document.querySelector("dialog");
    if (isBusyElsewhere) return;
    // A key that was still meant for the game must not press a result's button. Tab leads to it.
    const mayBeStray = this.#openResult && [" ", "Enter"].some((key) => this.#board.usesKey(key));
    const first = this.#overlay.querySelector(
      mayBeStray ? ".panel" : "input[type=password], button.primary",
    );
    first?.focus({ preventScroll: true });
  }

  #drawHint() {
    const state = this.#state;
    if (!state || state.link !== "online") {
      update(this.#hint, [], () => null);
    } else if (state.result || ["waiting", "over"].includes(state.world.phase)) {
      const isDismissed = this.#shown.isDismissed(state.result);
      const reopen = () => this.#shown.reopen();
      update(this.#hint, [isDismissed], () => isDismissed && button("Show the result", reopen));
    } else {
      const isTyping = document.activeElement === this.#chat.input;
      drawHint(this.#hint, state, this.#board, { isTyping, sit: () => this.#sit() });
    }
  }
}
