// Shows trouble with the connection, and the server's notices, which stay until they are dismissed.

import { catalog, titleOf } from "./api.js";
import { button, dismiss, el, link, update } from "./dom.js";
import { client } from "./player.js";
import { explain } from "./words.js";

const MOST_NOTICES = 3;

const notices = document.getElementById("notices");
const connection = document.getElementById("connection");

/** Shows a notice, in place of any that is the same. `step` is the label and address of a link. */
export function notify(text, { step, code = "" } = {}) {
  const next = step && link(...step, "primary");
  const words = el("span.grow", { dir: "auto" }, text);
  const notice = el("p.banner", { "data-code": code }, words, next);
  const remove = () => notice.remove();
  next?.addEventListener("click", remove);
  notice.append(dismiss("Dismiss", remove));
  [...notices.children].find((old) => old.isEqualNode(notice))?.remove();
  notices.append(notice);
  if (notices.childElementCount > MOST_NOTICES) notices.firstChild.remove();
}

async function showNotice(event) {
  const game = event.fields?.game;
  // Without the catalog, the game's name stands in for its title.
  if (game) await catalog().catch(() => {});
  // A notice that comes with a login may be here before the client has taken its new name.
  const ownName = event.fields?.you ?? client.state.me?.name;
  const reader = { title: game && titleOf(game), ownName };
  const { text, step } = explain(event, reader);
  notify(text, { step, code: event.code });
}

/** What `--reload` could not do is no longer true of another version of the game. */
function forgetReloadTrouble() {
  for (const code of ["reload_broken", "reload_failed", "reload_unfit"]) {
    notices.querySelector(`[data-code=${code}]`)?.remove();
  }
}

function troubleWith({ link, problem }) {
  if (link === "stalled") return "The server is not answering…";
  if (link === "online" || !problem) return "";
  if (link === "closed") return explain(problem).text;
  const cause = problem.code === "lost" ? "The connection is lost." : explain(problem).text;
  return `${cause} Reconnecting…`;
}

export function showNotices() {
  client.listen((event) => event.event === "notice" && showNotice(event));
  client.subscribe((state, before) => {
    if (state.link === "online" && before?.link === "connecting") {
      notices.querySelector("[data-code=stopping]")?.remove();
    }
    if (state.world?.version !== before?.world?.version) forgetReloadTrouble();
    const text = troubleWith(state);
    connection.hidden = !text;
    update(connection, [text], () => [
      text,
      state.link === "closed" &&
        state.problem?.code !== "login_closed" &&
        button("Reconnect", () => client.reconnect()),
    ]);
  });
}
