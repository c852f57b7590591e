// The server's read-only JSON API.

import { Refusal } from "./client.js";
import { titled } from "./dom.js";
import { client } from "./player.js";
import { recent } from "./saved.js";

export const PAGE_SIZE = 20;

// Each tab is another guest, and only a private match's players may read its record. So the guest's
// token is kept by record, for whichever tab opens the replay.
const guestTokens = recent("guest records");
client.listen(({ event, record }) => {
  const { me, world, place } = client.state;
  const mayBePrivate = place === "playing" && world?.private !== false;
  if (event === "result" && me.guest && mayBePrivate) guestTokens.set(record, client.token);
});

const tokenFor = (path) => guestTokens.get(/^records\/(\d+)/.exec(path)?.[1]) ?? client.token;

export async function get(path, query = {}, token = tokenFor(path)) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  let response, body;
  try {
    response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, { headers });
    body = await response.json();
  } catch (error) {
    throw new Refusal("lost", error.message);
  }
  if (response.status === 401 && token) return get(path, query, null);
  if (!response.ok) throw new Refusal(body.error, body.message, body.fields);
  return body;
}

let known = null;
let asked = null;

/** Gives the server's `games`, `site` and `invite_url`, which are fetched once and then kept. */
export const catalog = async () => known ?? freshCatalog();

/** Fetches the catalog again. Calls that overlap share one request. */
export function freshCatalog() {
  asked ??= get("games", {}, null)
    .then((answer) => (known = answer))
    .finally(() => (asked = null));
  return asked;
}

/** A game of the catalog, or undefined if that has not loaded, or no longer has the game. */
export const knownGame = (name) => known?.games.find((one) => one.name === name);

/** A game's title. Its name stands in if the catalog has not loaded, or no longer has the game. */
export const titleOf = (name) => knownGame(name)?.title ?? titled(name);

/** Fetches a world's or a record's version of its game, even if that is no longer served. */
export const gameOf = ({ game, version }) =>
  get(`games/${encodeURIComponent(game)}/${encodeURIComponent(version)}`, {}, null);

export async function gameNamed(name) {
  const game = (await catalog()).games.find((one) => one.name === name);
  if (!game) throw new Refusal("unknown_game", name);
  return game;
}
