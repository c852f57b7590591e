// The card beside a table, with its game's title, notes on its world, an invitation and the help.

import { button, el, fill, update } from "./dom.js";
import { address } from "./router.js";
import { shareBox } from "./share.js";

function notesOn({ world, place }) {
  const notes = [
    world.rated && world.phase !== "over" && "Rated",
    world.private && "Private",
    world.lasting && place === "playing" && "Your seat is kept when you close this page",
    world.watchers && `${world.watchers} watching`,
  ];
  return notes.filter(Boolean).join(" · ");
}

export class About {
  element;
  /** The link for friends. While the world waits for players, the waiting panel shows it instead. */
  invitation = el("div");
  #heading = el("h1.grow");
  #notes = el("p.dim");
  #openSeats = el("div");
  #help = el("details");
  #worldId;

  constructor(worldId, leave) {
    this.#worldId = worldId;
    const top = el("div.heading", null, this.#heading, button("Leave", leave));
    this.element = el("section.card.stack", null, top, this.#notes, this.#openSeats, this.#help);
  }

  /** `state` is null while the player is not in the world. */
  draw(state, game, password) {
    update(this.#heading, [game.title], () => [
      game.title,
      el("small.dim", null, ` #${this.#worldId}`),
    ]);
    update(this.#help, [game.page_help], () => [
      el("summary", null, "How to play"),
      game.page_help.split("\n\n").map((text) => el("p.dim", null, text)),
    ]);
    this.#notes.textContent = state ? notesOn(state) : "";
    this.#drawInvitation(state?.world, password);
  }

  #drawInvitation(world, password) {
    const isShownHere = Boolean(world?.open) && world.phase !== "waiting";
    update(this.#openSeats, [isShownHere], () => isShownHere && this.invitation);
    this.#openSeats.hidden = !isShownHere;
    const lacksPassword = world?.private && !password;
    update(this.invitation, [password, lacksPassword], () => {
      const holder = el("div");
      shareBox("Invite link", address("play", this.#worldId, password)).then(
        (box) => fill(holder, box),
        // Without the server there is no link to offer, and the page says elsewhere that it is away.
        () => {},
      );
      return [holder, lacksPassword && el("small.dim", null, "They will also need the password.")];
    });
  }
}
