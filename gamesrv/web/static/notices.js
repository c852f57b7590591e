// The state of the link, and the server's notices, which stay until they are dismissed.

import { button, dismiss, el, update } from "./dom.js";
import { explain, withoutCommands } from "./errors.js";
import { client } from "./player.js";

const MOST_NOTICES = 3;
const STOPPING = "The server is stopping";

const notices = document.getElementById("notices");
const connection = document.getElementById("connection");

export function notify(text) {
  const notice = el("p.banner", null, el("span.grow", { dir: "auto" }, text));
  notice.append(dismiss("Dismiss", () => notice.remove()));
  [...notices.children].find((old) => old.firstChild.textContent === text)?.remove();
  notices.append(notice);
  if (notices.childElementCount > MOST_NOTICES) notices.firstChild.remove();
}

function troubleWith({ link, problem }) {
  if (link === "stalled") return "The server is not answering…";
  if (link === "online" || !problem) return "";
  if (link === "closed") return explain(problem).text;
  return `${problem.code === "lost" ? "The connection is lost." : explain(problem).text} Reconnecting…`;
}

export function showNotices() {
  client.listen(({ event, text }) => event === "notice" && notify(withoutCommands(text)));
  client.subscribe((state, before) => {
    if (state.link === "online" && before?.link === "connecting") {
      [...notices.children].find((one) => one.textContent.startsWith(STOPPING))?.remove();
    }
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
