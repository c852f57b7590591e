// The screen of a world, for its players and its watchers.

import { gameOf } from "./api.js";
import { Board } from "./board.js";
import { chat, markOf } from "./chat.js";
import { hasRunOut, turnClock } from "./clock.js";
import { button, el, fill, toast, update } from "./dom.js";
import { Entrance } from "./entrance.js";
import { leaveFor } from "./moving.js";
import { othersPanel, outsidePanel, readyPanel, waitingPanel } from "./panels.js";
import { client, whenOnline } from "./player.js";
import { outcomeFor, resultPanel } from "./result_panel.js";
import { address, go, rename } from "./router.js";
import { drawChips } from "./seat_chips.js";
import { shareBox } from "./share.js";
import { setTitle } from "./site.js";
import { tune } from "./sound.js";
import { loadDrawing } from "./stage.js";
import { askers, seatingFacts, teamsButton } from "./teams.js";
import { inWords, mustGetReady, waitOf } from "./waits.js";
import { markSeen } from "./whereabouts.js";
import { explain } from "./words.js";

const TUNES = {
  win: [523, 659, 784, 1047],
  lose: [392, 330, 262],
  draw: [440, 440],
  over: [523, 392],
};
/** The server's own events that a table ignores. Any other unhandled event is the game's. */
const OF_THE_SERVER =
  "state frame said notice goodbye closed matched search_ended lobby_changed chat_hearers".split(
    " ",
  );

export async function tableScreen(screen, mode, id, password = "") {
  const known = () => String(client.state.worldId) === id && client.state.world;
  if (!known()) await whenOnline(screen.signal);
  let world;
  try {
    world = known() || (await client.request("world", id)).world;
  } catch (error) {
    if (String(client.state.ended?.worldId) !== id || !client.state.result) throw error;
    markSeen(client.state.ended);
    return fill(screen.root, resultPanel(client.state));
  }
  const game = await gameOf(world);
  const module = await loadDrawing(game);
  if (!screen.signal.aborted) new Table(screen, game, module, world, mode, password);
}

class Table {
  #seats = el("ul.seats", { "aria-label": "Players" });
  #overlay = el("div.overlay", { "aria-live": "polite" });
  #hint = el("p.hint", { role: "status" });
  #heading = el("h1.grow");
  #notes = el("p.dim");
  #help = el("details");
  #invitation = el("div");
  #openSeats = el("div");
  #element;
  #id;
  #signal;
  #entrance;
  #board;
  #chat;
  /** The record whose panel the player has closed. */
  #dismissed = null;

  constructor({ root, signal, isRevisit }, game, module, world, mode, password) {
    this.#id = world.id;
    this.#signal = signal;
    const draw = () => this.#draw();
    this.#entrance = new Entrance(world, mode, password, signal, draw);
    this.#board = new Board(world.id, game, module, signal, draw);
    this.#chat = chat("Chat", world.id, signal);
    const leave = () => (this.#entrance.isInside ? leaveFor("#/") : go("#/"));
    const about = el(
      "section.card.stack",
      null,
      el("div.heading", null, this.#heading, button("Leave", leave)),
      this.#notes,
      this.#openSeats,
      this.#help,
    );
    this.#element = el(
      "div.table",
      null,
      el(
        "div.play",
        null,
        el("div.heading", null, this.#seats, turnClock(world.id, signal)),
        el("div.layers", null, this.#board.stage.element, this.#overlay),
        this.#hint,
        this.#board.pad.element,
      ),
      el("aside", null, about, this.#chat.element),
    );
    fill(root, this.#element);
    // A result's buttons cannot take the focus until its animation has made them visible.
    this.#overlay.onanimationend = () => this.#focusPanel();
    this.#chat.input.onfocus = this.#chat.input.onblur = () => queueMicrotask(draw);
    client.listen((event) => this.#entrance.isInside && this.#hear(event), { signal });
    client.subscribe((state, before) => this.#follow(state, before), { signal });
    this.#entrance.begin(isRevisit);
  }

  /** The client's state, if it is about this world. */
  get #state() {
    return client.state.world?.id === this.#id ? client.state : null;
  }

  #follow(state, before) {
    const { game } = this.#board;
    const hasBegun = state.world?.phase === "playing" && before?.world?.phase !== "playing";
    // A real-time game needs the keys at once, even if the player is typing in the chat.
    if (hasBegun && game.tick_rate && state.place === "playing") this.#chat.input.blur();
    const parts = ["link", "place", "world", "seat", "result"];
    if (parts.some((key) => state[key] !== before?.[key])) this.#draw();
    else this.#drawHint();
  }

  #hear(event) {
    const { state } = client;
    switch (event.event) {
      case "roster":
        for (const line of event.lines ?? []) {
          const { text } = explain(line);
          if (text) this.#chat.note(text);
        }
        break;
      case "start":
        if (!this.#chat.input.value) this.#chat.input.blur();
        tune(523, 784);
        break;
      case "result":
        tune(...TUNES[outcomeFor(event, state.seat)]);
        break;
      case "said":
        // On a phone, the chat is below the board.
        if (!this.#chat.isInView())
          toast(`${event.from}${markOf(event.to)}: ${event.text}`, "said");
        break;
      case "refused":
        if (state.result) break;
        // A drawing may send as fast as keys repeat, and shows by itself what counted.
        if (event.code === "turn_passed" && !this.#board.stage.isText) break;
        toast(explain(event).text);
        break;
      case "ejected":
        toast(explain(event).text);
        break;
      default:
        if (OF_THE_SERVER.includes(event.event)) break;
        this.#board.hear(event);
        // An event that comes as the clock runs out tells the player what the timeout did.
        if (event.text && hasRunOut(state)) toast(event.text);
    }
  }

  #draw() {
    if (this.#signal.aborted) return;
    const state = this.#state;
    const { game } = this.#board;
    const { password } = this.#entrance;
    const world = state?.world;
    this.#element.dataset.phase = world?.phase ?? "";
    if (state) rename(address(state.place === "playing" ? "play" : "watch", this.#id, password));
    setTitle(`${state && mustGetReady(state) ? "Ready? " : ""}${game.title}`);
    update(this.#heading, [game.title], () => [game.title, el("small.dim", null, ` #${this.#id}`)]);
    update(this.#help, [game.page_help], () => [
      el("summary", null, "How to play"),
      game.page_help.split("\n\n").map((text) => el("p.dim", null, text)),
    ]);
    const notes = world && [
      world.rated && world.phase !== "over" && "Rated",
      world.private && "Private",
      world.lasting && state.place === "playing" && "Your seat is kept when you close this page",
      world.watchers && `${world.watchers} watching`,
    ];
    this.#notes.textContent = notes?.filter(Boolean).join(" · ") ?? "";
    drawChips(this.#seats, state);
    this.#drawInvitation(world);
    this.#drawPanel(state);
    this.#drawHint();
  }

  #drawInvitation(world) {
    const { password } = this.#entrance;
    const hasRoom = Boolean(world?.open) && world.phase !== "waiting";
    update(this.#openSeats, [hasRoom], () => hasRoom && this.#invitation);
    this.#openSeats.hidden = !hasRoom;
    const lacksPassword = world?.private && !password;
    update(this.#invitation, [password, lacksPassword], () => {
      const holder = el("div");
      shareBox("Invite link", address("play", this.#id, password)).then(
        (box) => fill(holder, box),
        () => {},
      );
      return [holder, lacksPassword && el("small.dim", null, "They will also need the password.")];
    });
  }

  #drawPanel(state) {
    const { game } = this.#board;
    const { obstacle } = this.#entrance;
    const isMissed = obstacle?.code === "gone" && client.state.result?.world === this.#id;
    const result = isMissed ? client.state.result : state?.result;
    const isDecided = Boolean(result) && result.record !== this.#dismissed;
    const wait = state && game.tick_rate && state.world.phase !== "playing" && waitOf(state, game);
    const sit = () => this.#entrance.enter("play");
    const close = () => this.#dismiss(result.record);
    const build = () => {
      if (isDecided) {
        return resultPanel(client.state, { game, scores: this.#board.scores, sit, close });
      }
      if (obstacle) return outsidePanel(this.#entrance, game);
      if (state?.world.phase === "waiting") return waitingPanel(state, game, this.#invitation, sit);
      if (result || !wait) return null;
      return mustGetReady(state) ? readyPanel(state, game, wait) : othersPanel(wait);
    };
    const { phase, open, seats } = state?.world ?? {};
    const people = seats?.map(({ name, ready, rematch }) => [name, ready, rematch]);
    const facts = [
      game.version,
      obstacle,
      isDecided && result,
      wait,
      phase,
      open,
      people,
      state && seatingFacts(state.world),
      state?.place,
    ];
    this.#overlay.classList.toggle("decided", isDecided);
    if (update(this.#overlay, facts, build)) this.#focusPanel();
  }

  #dismiss(record) {
    this.#dismissed = record;
    this.#draw();
  }

  #focusPanel() {
    if (document.activeElement.matches("input") || document.querySelector("dialog")) return;
    const first = this.#overlay.querySelector("input[type=password], button.primary");
    first?.focus({ preventScroll: true });
  }

  #drawHint() {
    const state = this.#state;
    const { game, stage } = this.#board;
    if (!state || state.link !== "online") return update(this.#hint, [], () => null);
    const { world, place, result, me } = state;
    if (result || ["waiting", "over"].includes(world.phase)) {
      const isClosed = Boolean(result) && result.record === this.#dismissed;
      const reopen = () => isClosed && button("Show the result", () => this.#dismiss(null));
      return update(this.#hint, [isClosed], reopen);
    }
    const isSeated = place === "playing";
    const isPaused = world.phase === "paused";
    const wait = (!game.tick_rate || world.phase === "playing") && waitOf(state, game);
    const needsReady = !game.tick_rate && mustGetReady(state);
    const isTyping = document.activeElement === this.#chat.input;
    const advice = isTyping ? "Your keys go to the chat. Press Escape to play." : stage.hint;
    const text = isSeated ? advice : "You are watching.";
    const isElsewhere = !isSeated && !me.guest && world.seats.some(({ name }) => name === me.name);
    const sitting = isElsewhere ? "Play here instead" : !isSeated && world.open && "Take a seat";
    const why = { starting: "No clock runs yet. ", paused: "The match is paused. " }[world.phase];
    const choice = world.choosing && askers(state).length;
    update(this.#hint, [text, wait, why, needsReady, sitting, choice], () => [
      el(
        "span",
        null,
        el("span.advice", null, text),
        wait && el("small.wait", null, why, inWords(wait)),
      ),
      needsReady && button(isPaused ? "Carry on" : "Start clock", () => client.request("ready")),
      teamsButton(state),
      sitting && button(sitting, () => this.#entrance.enter("play")),
    ]);
  }
}
