// Tabs and pages of a list, each with an address of its own.

import { PAGE_SIZE } from "./api.js";
import { el, link } from "./dom.js";
import { address } from "./router.js";

const NO_MORE = "The list ends before this page.";

export function tabs(label, choices, chosen, ...path) {
  const tab = ([key, text]) =>
    el("a", { href: address(...path, key), "aria-current": key === chosen }, text);
  return el("nav.tabs", { "aria-label": label }, choices.map(tab));
}

export const listOf = (rows, empty) =>
  el("ul.rows", null, rows.length ? rows : el("li.empty", null, empty));

export function pagedCard(rows, empty, page, ...path) {
  return el(
    "section.card",
    null,
    listOf(rows, page > 1 ? NO_MORE : empty),
    el(
      "div.pager",
      null,
      page > 1 && link("Previous", address(...path, page - 1)),
      rows.length === PAGE_SIZE && link("Next", address(...path, page + 1)),
    ),
  );
}
