"""What the tests that drive the page in Chromium have in common."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.launch import PATIENCE, LineClient
from tests.waiting import until
from tests.web.chromium import NO_CHROMIUM, shared_browser
from tests.web.clients import WebCase

TICTACTOE = Path(__file__).resolve().parents[2] / "scripts/examples/tictactoe.py"
LEDGER = Path(__file__).resolve().parents[1] / "client/ledger.py"
NONSENSE = Path(__file__).with_name("nonsense.js")
# The lobby loads each game's cover, and reports any that a test cuts short.
LOAD_DRAWINGS = """async () => {
  const { games } = await (await fetch("/api/games")).json();
  await Promise.allSettled(games.map(({ drawing }) => drawing && import(drawing)));
}"""


class BrowserCase(WebCase):
    skip = NO_CHROMIUM

    def open_page(self, *options):
        self.serve(*options)
        self.page = shared_browser(self).new_context().new_page()
        self.page.context.add_init_script(path=NONSENSE)
        errors = []
        self.page.context.on("weberror", lambda one: errors.append(one.error.stack or one.error))
        self.page.context.set_default_timeout(PATIENCE * 1000)
        self.addCleanup(self.assertEqual, errors, [])
        self.page.goto(f"http://localhost:{self.server.web_port}/")
        self.page.evaluate(LOAD_DRAWINGS)

    def button(self, name, game=None, page=None):
        page = page or self.page
        within = page.get_by_role("region", name=game, exact=True) if game else page
        return within.get_by_role("button", name=name, exact=True)

    def another_page(self, path):
        page = self.page.context.new_page()
        page.goto(f"http://localhost:{self.server.web_port}/#/{path}")
        return page

    def submit_login(self, name, action, password="long-enough"):
        self.page.get_by_role("button", name="Account:").click()
        self.page.get_by_label("Name", exact=True).fill(name)
        self.page.get_by_label("Password").fill(password)
        self.button(action).click()

    def register(self, name):
        self.submit_login(name, "Register")
        expect(self.button(f"Account: {name}")).to_be_visible()

    def sees(self, text, page=None):
        expect((page or self.page).get_by_text(text).first).to_be_visible()

    def sees_mark(self, mark, cell, page=None):
        """On the board of tic-tac-toe."""
        expect(self.button(f"{cell}, {mark}", page=page)).to_be_visible()

    def is_seated(self, phase, page=None):
        seat = (page or self.page).locator(f".table[data-phase={phase}] .seats .mine")
        expect(seat).to_be_visible()

    def follow(self, name, page=None):
        (page or self.page).get_by_role("link", name=name, exact=True).click()

    def go(self, path, page=None):
        """As a link to this page's own address would."""
        (page or self.page).evaluate("hash => location.hash = hash", f"#/{path}")

    def meet(self, game, *, rival="guest bob"):
        """Has the queue seat the page first, and gets the match under way. Gives the rival."""
        self.go(f"queue/{game}")
        self.sees("You are in the queue")
        other = self.websocket()
        other.do(*rival.split())
        other.do("match", game)
        other.event("start")
        other.do("ready")
        self.button("Start clock").click()
        self.is_seated("playing")
        return other

    def telnet(self, *lines):
        client = LineClient(self.server.port)
        self.addCleanup(client.close)
        for line in "via tcp", *lines:
            client.send(line)
        return client

    def read(self, client, text):
        while text not in client.line():
            pass

    def press_until_result(self, *keys):
        def is_over():
            for key in keys:
                self.page.keyboard.press(key)
            return self.button("Play again").count()

        until(is_over, 3 * PATIENCE)
        expect(self.button("Play again")).to_be_visible()
