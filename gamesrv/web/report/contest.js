// The results that the page was written with, and the small parts that all its screens show.

import { el } from "../static/dom.js";

export const contest = JSON.parse(document.getElementById("contest").textContent);
export const [matches, standings] = [contest.matches, contest.standings];

export const address = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;
export const percent = (share) => Math.round(100 * share);
export const rounded = (points) => String(Math.round(100 * points) / 100);

export const nameOf = (bot) => standings[bot].bot;
const breakable = (name) => name.split(/(?<=[_.])/).flatMap((word) => [word, el("wbr")]);
export const nameTag = (bot) => el("bdi", { title: nameOf(bot) }, breakable(nameOf(bot)));
export const botLink = (bot) => el("a", { href: address("bot", nameOf(bot)) }, nameTag(bot));

export const rankTag = (rank) => el("span.rank", { "data-rank": rank }, rank);
export const interval = ({ low, high }) => `${percent(low)}–${percent(high)}%`;

export function found(item) {
  if (item === undefined || item === -1) throw new Error("There is no such page.");
  return item;
}

export const botNamed = (name) => found(standings.findIndex(({ bot }) => bot === name));

export const screen = (title, ...children) => [
  el("h1", null, title),
  el("div.stack", null, children),
];
