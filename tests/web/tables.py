"""Gets the page to a table, or a match into the history, without going through the lobby."""

from pathlib import Path

from playwright.sync_api import expect

from tests.web import games
from tests.web.browser import BrowserCase

GAMES = games.__file__
COINS = str(Path(__file__).with_name("drawn") / "coins.py")
# Before the page's own scripts, so that it sees every input that they send.
NOTE_INPUTS = """
window.inputs = [];
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (line) {
  const { cmd, args } = JSON.parse(line);
  if (cmd === "play") inputs.push(args[0]);
  send.call(this, line);
};
"""


class TableCase(BrowserCase):
    def visit(self, path):
        self.page.goto("about:blank")
        self.page.goto(f"http://localhost:{self.server.web_port}/#/{path}")

    def sit(self, *run, rivals=()):
        """The page takes the seat after those of its rivals, who are given back."""
        self.page.add_init_script(NOTE_INPUTS)
        world = self.guest("host").do("run", *run)["world"]
        others = [self.guest(name) for name in rivals]
        for other in others:
            other.do("join", world)
        self.visit(f"play/{world}")
        expect(self.page.locator(".seats .mine")).to_be_visible()
        for other in others:
            other.do("ready")
        return others

    def start(self):
        self.page.locator(".play").get_by_role("button", name="Start").click()
        expect(self.page.locator(".table[data-phase=playing]")).to_be_visible()

    def inputs(self):
        return self.page.evaluate("inputs")

    def finish_alone(self, player, run, inputs):
        """Gives the record."""
        player.do("join", player.do("run", *run.split())["world"])
        for text in inputs:
            player.do("play", text)
        record = player.event("result")["record"]
        player.do("leave")
        return record
