// The site's own title and links.

import { catalog } from "./api.js";
import { el, fill } from "./dom.js";

let siteTitle = document.title;
let screenTitle = "";

export function setTitle(title) {
  screenTitle = title;
  document.title = [title, siteTitle].filter(Boolean).join(" · ");
}

export async function showSite() {
  const { title, rules_url, contact_url } = (await catalog()).site;
  siteTitle = title ?? siteTitle;
  setTitle(screenTitle);
  document.querySelector(".brand").setAttribute("aria-label", siteTitle);
  document.querySelector(".brand span").textContent = siteTitle;
  // These links open a tab of their own, since leaving the page would put a seat at risk.
  const outside = (label, href) => href && el("a", { href, target: "_blank" }, label);
  fill(
    document.querySelector("footer"),
    outside("Rules", rules_url),
    outside("Contact", contact_url),
  );
}
