// The screen of a world, for its players and its watchers.

import { gameOf } from "./api.js";
import { chat } from "./chat.js";
import { turnClock } from "./clock.js";
import { controls } from "./controls.js";
import { button, complain, el, fill, link, titled, toast } from "./dom.js";
import * as panels from "./panels.js";
import { address, go } from "./router.js";
import { claimResumedWorld, request, send } from "./session.js";
import { shareBox } from "./share.js";
import { tune } from "./sound.js";
import { Stage, loadDrawing } from "./stage.js";
import { Visit } from "./visit.js";

const TUNES = {
  win: [523, 659, 784, 1047],
  lose: [392, 330, 262],
  draw: [440, 440],
  over: [523, 392],
};
const TOLD_ELSEWHERE = ["notice", "goodbye", "closed", "matched"];

export async function tableScreen(screen, mode, id, password = "") {
  const { world } = await request("world", id).catch((error) => {
    throw error.code === "unknown_world"
      ? new Error(`World ${id} has closed, or never was.`)
      : error;
  });
  const game = await gameOf(world);
  const module = await loadDrawing(game);
  const kept = await matchToKeep(mode === "play" && world.id);
  if (screen.signal.aborted) return;
  if (kept) go(address("play", kept), { replace: true });
  else new Table(screen, game, module, world, mode, password);
}

// A link that opens in a new tab brings the seat along, and following it would give that up.
async function matchToKeep(wanted) {
  const id = claimResumedWorld();
  if (!id || id === wanted) return null;
  const { phase } = (await request("world", id)).world;
  const isUnderWay = ["playing", "paused"].includes(phase);
  return isUnderWay && !confirm(`Give up your match in world ${id}, to follow this link?`) && id;
}

class Table {
  #seats = el("ul.seats", { "aria-label": "Players" });
  #overlay = el("div.overlay", { "aria-live": "polite" });
  #hint = el("p.hint", { role: "status" });
  #invitation = el("div");
  #watchers = el("p.dim");
  #help = el("details");
  #shown = new Map();
  #signal;
  /** Ends the present version's drawing and keys. */
  #ending = null;
  #versionAsked = null;

  constructor(screen, game, module, world, mode, password) {
    const { root, signal } = screen;
    this.#signal = signal;
    this.visit = new Visit(world, mode, password, this);
    this.#use(game, module);
    signal.addEventListener("abort", () => this.#ending.abort());
    this.clock = turnClock(signal);
    this.chat = chat("Chat", signal);
    const about = el(
      "section.card.stack",
      null,
      el(
        "div.heading",
        null,
        el("h1.grow", null, titled(game.name), el("small.dim", null, ` #${world.id}`)),
        link("Leave", "#/"),
      ),
      this.#watchers,
      this.#help,
    );
    this.element = el(
      "div.table",
      null,
      el(
        "div.play",
        null,
        el("div.heading", null, this.#seats, this.clock.element),
        el("div.layers", null, this.stage.element, this.#overlay),
        this.#hint,
        this.pad.element,
      ),
      el("aside", null, about, this.chat.element),
    );
    fill(root, this.element);
    shareBox("Invite link", address("play", world.id, password)).then((box) =>
      fill(this.#invitation, box),
    );
    screen.mayLeave = () => !this.#isPlaying || confirm("Leave, and give up this match?");
    signal.addEventListener("abort", () => (document.title = "gamesrv"));
    this.visit.begin(signal);
  }

  #use(game, module) {
    this.#ending?.abort();
    const { signal } = (this.#ending = new AbortController());
    const host = { play: this.#play, needText: () => this.visit.enter() };
    const stage = new Stage(game, module, host, signal);
    const pad = controls(game, stage, () => this.visit.isSeated, signal);
    this.stage?.element.replaceWith(stage.element);
    this.pad?.element.replaceWith(pad.element);
    [this.game, this.stage, this.pad] = [game, stage, pad];
    const paragraphs = game.help.split("\n\n").map((text) => el("p.dim", null, text));
    fill(this.#help, el("summary", null, "How to play"), paragraphs);
  }

  /** Until the world's version has loaded, what it sends would make no sense to the drawing. */
  get #isOutdated() {
    return this.game.version !== this.visit.world.version;
  }

  async #followVersion() {
    const { world } = this.visit;
    if (world.version === (this.#versionAsked ?? this.game.version)) return;
    this.#versionAsked = world.version;
    const game = await gameOf(world).catch(complain);
    const module = game && (await loadDrawing(game));
    if (this.#signal.aborted || this.#versionAsked !== world.version) return;
    // After a failure, the next roster tries again.
    this.#versionAsked = null;
    if (!game) return;
    this.#use(game, module);
    this.changed();
    // Entering again keeps the seat, and brings the view, with text if this version needs it.
    if (!this.visit.obstacle) this.visit.enter();
  }

  get #isPlaying() {
    return this.visit.isSeated && this.visit.world.phase === "playing";
  }

  #play = (input) => {
    const { isSeated, mustGetReady, world } = this.visit;
    if (!isSeated || this.#isOutdated || ["waiting", "over"].includes(world.phase)) return;
    if (!this.game.tick_rate || world.phase === "playing") send("play", input);
    else if (mustGetReady) send("ready");
  };

  wantsText() {
    return this.stage.isText;
  }

  hear(event) {
    const { visit, stage } = this;
    stage.seat = visit.seat;
    if ("clock" in event && ["state", "roster"].includes(event.event)) {
      this.clock.set(event.clock, visit.world.phase);
    }
    switch (event.event) {
      case "state":
      case "frame":
        if (this.#isOutdated) return;
        stage.show(event.data, event.text);
        this.pad.offer(event.moves);
        if (event.event === "frame") return this.#showHint();
        break;
      case "roster":
        this.#followVersion();
        // What follows the first clause tells telnet players what to type.
        if (event.text && !/^(Waiting for|You are in) /.test(event.text))
          this.chat.note(event.text.split(/\. |; /)[0]);
        break;
      case "start":
        stage.reset();
        tune(523, 784);
        break;
      case "result":
        tune(...TUNES[panels.outcomeFor(event, visit.seat)]);
        break;
      case "said":
        // On a phone, the chat is below the board.
        if (!this.chat.isInView()) toast(`${event.from}: ${event.text}`, "said");
        return;
      case "refused":
      case "ejected":
        toast(event.message ?? event.text);
        break;
      default:
        if (!this.#isOutdated && !TOLD_ELSEWHERE.includes(event.event)) stage.hear(event);
        return;
    }
    this.changed();
  }

  changed() {
    const { world, seat, isSeated, mustGetReady, result, obstacle } = this.visit;
    this.element.dataset.phase = world.phase;
    if (obstacle) this.clock.set(null, world.phase);
    this.#overlay.classList.toggle("decided", Boolean(result));
    this.pad.element.hidden = !isSeated || seat === null || this.stage.hasTargets;
    const notes = [
      world.rated && "Rated",
      world.private && "Private",
      world.watchers && `${world.watchers} watching`,
    ];
    this.#watchers.textContent = notes.filter(Boolean).join(" · ");
    document.title = `${mustGetReady ? "Ready? " : ""}${titled(this.game.name)} · gamesrv`;
    this.#update(this.#seats, [world.seats, seat, isSeated], () =>
      world.seats.map((one) => this.#chip(one)),
    );
    const { version } = this.game;
    const facts = [version, world.phase, world.seats, world.open, seat, isSeated, result, obstacle];
    if (
      this.#update(this.#overlay, facts, () => this.#panel()) &&
      !document.activeElement.matches("input")
    ) {
      this.#overlay
        .querySelector("input[type=password], button.primary")
        ?.focus({ preventScroll: true });
    }
    this.#showHint();
  }

  // Building anew only on a change spares the focus, and a press that is under way.
  #update(element, facts, build) {
    const key = JSON.stringify(facts);
    if (this.#shown.get(element) === key) return false;
    this.#shown.set(element, key);
    fill(element, build());
    return true;
  }

  #chip(seat) {
    const isMine = seat === this.visit.mySeat;
    const note = seat.connected ? isMine && "you" : "away";
    const name = el("bdi", null, seat.name);
    return el(
      isMine ? "li.mine" : "li",
      { "data-seat": seat.seat % 6 },
      name,
      note && el("small", null, note),
    );
  }

  get #awaited() {
    const { phase, seats } = this.visit.world;
    const late = ["starting", "paused"].includes(phase) ? seats.filter(({ ready }) => !ready) : [];
    const lack = ({ name, connected }) => `${name} to ${connected ? "be ready" : "return"}`;
    return late.map(lack).join(" and ");
  }

  #panel() {
    const { visit, game } = this;
    const { world, seat, result, isSeated, mySeat, obstacle } = visit;
    const sit = () => visit.enter("play");
    const facts = {
      game,
      world,
      seat,
      result,
      isSeated,
      mySeat,
      sit,
      invitation: this.#invitation,
    };
    if (obstacle?.code === "wrong_password") {
      const message = obstacle.message.includes("not its") && "That is not its password.";
      return panels.passwordPanel(message, (password) => visit.enter(undefined, password));
    }
    if (obstacle) return panels.endPanel(obstacle, () => visit.enter());
    if (result) return panels.resultPanel(facts);
    if (world.phase === "waiting") return panels.waitingPanel(facts);
    if (!game.tick_rate || !this.#awaited) return null;
    return visit.mustGetReady ? panels.readyPanel(facts) : panels.othersPanel(this.#awaited);
  }

  #showHint() {
    const { visit, game, stage } = this;
    const { isSeated, isInside, world } = visit;
    const isOn = isInside && !["waiting", "over"].includes(world.phase);
    const isPaused = world.phase === "paused";
    const needsReady = visit.mustGetReady && !game.tick_rate;
    const awaited = !game.tick_rate && !needsReady && this.#awaited;
    const text =
      (isPaused && needsReady && "The match is paused. Move, or carry on when you are ready.") ||
      (awaited && `${isPaused ? "The match is paused. " : ""}Waiting for ${awaited}.`) ||
      (isSeated ? stage.hint : "You are watching.");
    const maySit = !isSeated && world.open;
    this.#update(this.#hint, [isOn, text, needsReady, maySit], () => [
      isOn && el("span", null, text),
      isOn && needsReady && button(isPaused ? "Carry on" : "Start clock", () => request("ready")),
      isOn && maySit && button("Take a seat", () => visit.enter("play")),
    ]);
  }
}
