// The server's read-only JSON API.

import { me } from "./session.js";
import { Refusal } from "./socket.js";

export const PAGE_SIZE = 20;

export async function get(path, query = {}, token = me?.token) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, { headers });
  if (response.status === 401 && token) return get(path, query, null);
  const body = await response.json();
  if (!response.ok) throw new Refusal(body);
  return body;
}

let known = null;

/** `games`, and the `invite_url`. */
export const catalog = async () => known ?? freshCatalog();

export async function freshCatalog() {
  known = await get("games", {}, null);
  return known;
}

/** As a world or a record has it, which may be an old version of a game that is not served. */
export const gameOf = ({ game, version }) =>
  get(`games/${encodeURIComponent(game)}/${encodeURIComponent(version)}`, {}, null);

export async function gameNamed(name) {
  const game = (await catalog()).games.find((one) => one.name === name);
  if (!game) throw new Error(`This server has no game called ${name}`);
  return game;
}
