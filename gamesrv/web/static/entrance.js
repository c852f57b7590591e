// Getting into the world of a table, and why the player is outside it.

import { toast } from "./dom.js";
import { addressOfPlace, mayLeave, move, passwords } from "./moving.js";
import { client } from "./player.js";
import { go } from "./router.js";
import { isNews, markSeen } from "./whereabouts.js";
import { explain } from "./words.js";

export class Entrance {
  /**
   * What keeps the player out, as `{code, why}`. `why` is the error or the ending behind the code,
   * if there is one. The obstacle is null while the player is inside or on the way in.
   */
  #obstacle = null;
  #world;
  #mode;
  #signal;
  #changed;

  constructor(world, mode, password, signal, changed) {
    this.#world = world;
    this.#mode = mode;
    this.#signal = signal;
    this.#changed = changed;
    this.password = password || (world.private && passwords.get(world.id)) || "";
  }

  get isInside() {
    return client.state.worldId === this.#world.id;
  }

  get obstacle() {
    return this.isInside ? null : this.#obstacle;
  }

  begin(isRevisit) {
    const { ended, place } = client.state;
    client.subscribe((state, before) => this.#follow(state, before), { signal: this.#signal });
    if (this.isInside) {
      if (this.#mode === "play" && place === "watching" && !isRevisit) this.enter();
    } else if (ended?.worldId === this.#world.id && isNews(ended)) {
      this.#showEnding(ended);
    } else if (isRevisit) {
      this.#shutOut("left");
    } else {
      this.enter();
    }
  }

  async enter(mode = this.#mode, password = this.password) {
    const { id, seats, private: isPrivate } = this.#world;
    const hasSeat = mode === "play" && seats.some(({ name }) => name === client.state.me?.name);
    this.#mode = mode;
    const needsNoPassword = hasSeat || (mode === "watch" && client.state.admin);
    // The password is asked for first, before the player gives up another seat for this one.
    if (isPrivate && !password && !needsNoPassword) return this.#shutOut("password_needed");
    if (!this.isInside && !(await mayLeave())) {
      if (!this.#signal.aborted) go(addressOfPlace(client.state), { replace: true });
      return;
    }
    try {
      await move(() => (mode === "play" ? client.join(id, password) : client.watch(id, password)));
      if (isPrivate && password) {
        this.password = password;
        passwords.set(id, password);
      }
      this.#changed();
    } catch (error) {
      if (this.#signal.aborted) return;
      if (this.isInside || error.code === "refused") toast(explain(error).text);
      if (this.isInside) return;
      if (error.code === "refused") return this.enter("watch", password);
      const isUntried = error.code === "wrong_password" && !password;
      this.#shutOut(isUntried ? "password_needed" : error.code, error);
    }
  }

  #follow({ worldId, place, ended }, before) {
    if (worldId === this.#world.id) {
      this.#mode = place === "playing" ? "play" : "watch";
      this.#obstacle = null;
    } else if (before?.worldId === this.#world.id) {
      if (ended) this.#showEnding(ended);
      else this.#shutOut("left");
    }
  }

  #showEnding(ended) {
    markSeen(ended);
    this.#shutOut(ended.reason, ended);
  }

  #shutOut(code, why = null) {
    this.#obstacle = { code, why };
    this.#changed();
  }
}
