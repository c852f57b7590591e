// A link for others, with a button that copies it.

import { catalog } from "./api.js";
import { button, el, toast } from "./dom.js";

const LOCAL = /^(localhost|127\.[\d.]+|\[::1\])$/;

export async function shareBox(label, hash) {
  const url = new URL(hash, (await catalog()).invite_url ?? location.origin);
  const field = el("input", { readOnly: true, value: url.href, "aria-label": label });
  field.onfocus = () => field.select();

  async function copy() {
    field.select();
    // Plain HTTP has no navigator.clipboard.
    if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
    else if (!document.execCommand("copy")) return toast("The link is selected; copy it by hand");
    toast("Link copied");
  }

  const caveat = "This link works only on this machine, until the server runs with --lan.";
  return el(
    "div.share",
    null,
    el("div.inline", null, field, button("Copy link", copy)),
    LOCAL.test(url.hostname) && el("small.dim", null, caveat),
  );
}
