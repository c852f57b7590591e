// The admin's screen. It only sends the commands that telnet has, and the server checks each.

import { actionsFor, closeWorld } from "./admin_actions.js";
import { titleOf } from "./api.js";
import {
  button,
  counted,
  dateAndTime,
  el,
  fill,
  form,
  labelled,
  link,
  select,
  titled,
  toast,
} from "./dom.js";
import { listOf, pagedCard, tabs } from "./paging.js";
import { client, whenOnline } from "./player.js";
import { address, go, refresh } from "./router.js";
import { sanctionWords } from "./words.js";

const EVERYONE = "*";

const row = (title, detail, ...actions) =>
  el(
    "li",
    null,
    el("div.grow", null, el("p", null, title), el("small.dim", null, detail)),
    actions,
  );
const card = (title, ...children) =>
  el("section.card.stack", null, el("h2", null, title), children);
const watch = (world) => link(`Watch #${world}`, address("watch", world));

async function send(...command) {
  await client.request(...command);
  refresh();
}

async function people(wanted = EVERYONE, page = "1") {
  const { people, total } = await client.request("online", wanted, page);
  const search = el("input", { value: wanted === EVERYONE ? "" : wanted });
  const find = () => go(address("admin", "people", search.value.trim()));
  const rows = people.map((one) =>
    row(
      one.name,
      `${one.address} · ${one.connections ? counted(one.connections, "connection") : "has left"}`,
      one.worlds.map(watch),
      button("Act", () => actionsFor(one.name, one.network)),
    ),
  );
  return [
    card(
      `${total} ${wanted === EVERYONE ? "online" : "found"}`,
      form(
        "inline",
        find,
        labelled("Name or address", search),
        el("button", null, "Find"),
        button("Act on it", () => actionsFor(search.value.trim())),
      ),
    ),
    pagedCard(rows, "Nobody like that is online.", Number(page), "admin", "people", wanted),
  ];
}

async function worlds(order = "cpu") {
  const rows = (await client.request("usage", order)).worlds.map((one) =>
    row(
      `${titleOf(one.game)} #${one.world}`,
      `${one.cpu}% CPU · ${one.bytes_per_second.toLocaleString()} bytes/s · ${one.phase} · ` +
        `${counted(one.players, "player")} · ${counted(one.watchers, "watcher")}`,
      link("Watch", address("watch", one.world)),
      button("Close", () => closeWorld(one.world)),
    ),
  );
  const orders = Object.entries({ cpu: "By CPU", bytes: "By bytes" });
  return [
    tabs("Order", orders, order, "admin", "worlds"),
    card("The last second", listOf(rows, "There is no world."), button("Measure again", refresh)),
  ];
}

async function sanctions(page = "1") {
  const rows = (await client.request("sanctions", page)).sanctions.map((one) =>
    row(
      one.name,
      sanctionWords(one.kind, one),
      button("Lift", () => send(`un${one.kind}`, one.name)),
    ),
  );
  return pagedCard(rows, "Nobody is muted or banned.", Number(page), "admin", "sanctions");
}

async function stored() {
  const kept = (await client.request("kept")).worlds.map(({ world, cause, names }) =>
    row(
      `#${world}: ${names.join(", ")}`,
      cause,
      button("Close", () => closeWorld(world)),
    ),
  );
  const versions = (await client.request("versions")).versions.map((one) =>
    row(
      `${titleOf(one.game)} ${one.version}`,
      `${dateAndTime(one.date)} · ${one.bytes.toLocaleString()} bytes · ${counted(one.worlds, "world")}`,
    ),
  );
  return [
    card("Kept worlds", listOf(kept, "Every world could be recovered.")),
    card("Versions", listOf(versions, "No versions are stored.")),
  ];
}

async function site() {
  const { guests, overruled } = await client.request("guests");
  const policy = select(["setting", "allowed", "silent", "off"], overruled ? guests : "setting");
  const notice = el("input", { value: (await client.request("notice")).notice });
  const news = el("input", { required: true });
  async function announce() {
    await client.request("announce", news.value);
    news.value = "";
    toast("Everyone has been told");
  }
  const line = (label, control, action, submit) =>
    form("inline", submit, labelled(label, control), el("button", null, action));
  return card(
    "For everyone",
    line(`Guests (now ${guests})`, policy, "Change", () => send("guests", policy.value)),
    line("Notice at each login", notice, "Set", () => send("notice", notice.value.trim() || "off")),
    line("Announcement", news, "Announce", announce),
  );
}

async function log(page = "1") {
  const rows = (await client.request("audit", page)).audit.map((one) =>
    row(
      [one.command, one.subject, one.detail].join(" "),
      `${one.admin} · ${dateAndTime(one.date)}`,
    ),
  );
  return pagedCard(rows, "Nothing has been done.", Number(page), "admin", "log");
}

const PARTS = { people, worlds, sanctions, stored, site, log };

export async function adminScreen({ root, signal }, part = "people", ...rest) {
  if (!Object.hasOwn(PARTS, part)) throw new Error("There is no such page.");
  await whenOnline(signal);
  const choices = Object.keys(PARTS).map((key) => [key, titled(key)]);
  const head = [el("h1", null, "Admin"), tabs("Admin", choices, part, "admin")];
  fill(root, client.state.admin && head);
  fill(root, head, await PARTS[part](...rest));
}
