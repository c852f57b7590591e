"""Play over a bad link, and from a page on another origin."""

import functools
import http.server
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import expect

from tests.support.launch import HOST
from tests.support.relay import Relay
from tests.web.browser import TICTACTOE, BrowserCase

EXAMPLE = TICTACTOE.with_name("own_page") / "index.html"


class BadLinkTests(BrowserCase):
    def test_the_word_that_the_server_is_stopping_goes_when_it_is_back(self):
        self.open_page()
        expect(self.page.get_by_role("button", name="Account:")).to_be_visible()
        self.server.stop()
        self.sees("The server is stopping")
        self.server.start()
        expect(self.page.get_by_text("The server is stopping")).to_have_count(0)

    def test_a_match_is_played_through_delay_and_a_cut(self):
        self.open_page(f"--game={TICTACTOE}")
        relay = Relay(self.server.web_port)
        self.addCleanup(relay.stop)
        self.page.goto(f"http://localhost:{relay.port}/")
        bob = self.meet("tictactoe")
        relay.delay = 0.25
        self.button("1").click()
        self.sees_mark("X", 1)
        relay.is_cut = True
        self.page.wait_for_function("() => !document.getElementById('connection').hidden")
        bob.do("play", "4")
        self.page.wait_for_timeout(200)
        left = (clock := self.page.get_by_label("Seconds left")).text_content()
        self.sees("Reconnecting")
        self.assertEqual(clock.text_content(), left)
        relay.reset()
        relay.is_cut = False
        expect(self.page.locator("#connection")).to_be_hidden()
        self.sees_mark("O", 4)
        self.button("2").click()
        self.sees_mark("X", 2)
        bob.do("play", "5")
        self.sees_mark("O", 5)
        self.button("3").click()
        self.sees("You win!")


class _Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class ExampleTests(BrowserCase):
    def test_two_tabs_of_the_example_play_each_other_through_a_reload(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        handler = functools.partial(_Files, directory=folder)
        site = self.enterContext(http.server.ThreadingHTTPServer((HOST, 0), handler))
        threading.Thread(target=site.serve_forever, daemon=True).start()
        self.addCleanup(site.shutdown)
        origin = f"http://localhost:{site.server_port}"
        self.open_page(f"--game={TICTACTOE}", f"--origin={origin}")
        source = EXAMPLE.read_text()
        self.assertLess(len(source.splitlines()), 100)
        (folder / "index.html").write_text(source.replace("9998", str(self.server.web_port)))
        tabs = self.page, self.page.context.new_page()
        for tab in tabs:
            tab.goto(origin)
            self.button("Find a rival", page=tab).click()
            expect(self.button("Find a rival", page=tab)).to_be_hidden()
        for turn, cell in enumerate("14253"):
            self.button(f"Cell {cell}", page=tabs[turn % 2]).click()
            if turn == 2:
                tabs[1].reload()
        self.sees("You win!", tabs[0])
        self.sees("You lose.", tabs[1])
