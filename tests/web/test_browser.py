import re
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.games import puyo
from scripts.launch import PATIENCE, LineClient
from tests.client.tally import write_tally
from tests.waiting import until
from tests.web.clients import WebCase

CHROMIUM = shutil.which("chromium")
TICTACTOE = Path(__file__).resolve().parents[2] / "scripts/examples/tictactoe.py"
LEDGER = Path(__file__).resolve().parents[1] / "client/ledger.py"


class SoundTests(SynchronousTestCase):
    def test_puyo_has_a_sound_for_each_event(self):
        folder = Path(puyo.__file__).parent
        events = re.findall(r'emit\(\s*"(\w+)"', (folder / "game.py").read_text())
        sounds = re.findall(r"^  (\w+)[:(]", (folder / "sounds.js").read_text(), re.MULTILINE)
        self.assertIn("chain", events)
        self.assertEqual(set(events), set(sounds))


class BrowserCase(WebCase):
    if not CHROMIUM:
        skip = "The browser tests need chromium on the PATH"

    def open_page(self, *options):
        self.serve(*options)
        playwright = sync_playwright().start()
        self.addCleanup(playwright.stop)
        expect.set_options(timeout=PATIENCE * 1000)
        self.page = playwright.chromium.launch(executable_path=CHROMIUM).new_context().new_page()
        errors = []
        self.page.on("pageerror", lambda error: errors.append(error.stack))
        self.addCleanup(self.assertEqual, errors, [])
        self.page.goto(f"http://localhost:{self.server.web_port}/")

    def button(self, name, game=None):
        within = self.page.get_by_role("region", name=game, exact=True) if game else self.page
        return within.get_by_role("button", name=name, exact=True)


class BrowserTests(BrowserCase):
    def setUp(self):
        self.open_page("--game", str(TICTACTOE), "--game", str(LEDGER))

    def register(self, name):
        self.page.get_by_role("button", name="Account:").click()
        self.page.get_by_label("Name", exact=True).fill(name)
        self.page.get_by_label("Password").fill("long-enough")
        self.button("Register").click()
        expect(self.button(f"Account: {name}")).to_be_visible()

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

    def test_snake_through_a_reload_and_a_restart_and_then_its_replay(self):
        self.button("Play a bot", "Snake").click()
        self.button("Start clock").click()
        expect(self.page.locator(".table[data-phase=playing]")).to_be_visible()
        self.page.reload()
        expect(self.page.locator(".seats .mine")).to_be_visible()
        self.server.stop()
        expect(self.page.get_by_text("Reconnecting")).to_be_visible()
        # A move that is lost must not keep the later ones back.
        self.page.keyboard.press("ArrowLeft")
        self.server.start()
        expect(self.page.get_by_text("Reconnecting")).to_be_hidden()
        expect(self.page.get_by_text("The match is paused")).to_be_visible()
        self.button("Carry on").click()
        expect(self.page.locator(".table[data-phase=playing]")).to_be_visible()
        self.press_until_result("ArrowLeft")
        expect(self.page.get_by_role("heading", name="You lose")).to_be_visible()
        self.assertIn("crashed", self.json("/api/records/1")["result"]["reason"])
        self.page.get_by_role("link", name="Replay").click()
        self.page.get_by_label("Position").fill("1")
        self.button("Back").click()
        self.button("Step").click()
        expect(self.page.get_by_label("Link to this replay")).to_have_value(re.compile("/1/2$"))
        self.page.goto(self.page.get_by_label("Link to this replay").input_value())
        expect(self.page.get_by_text("step 2 of")).to_be_visible()

    def test_puyo_waits_for_the_player_and_is_played_to_its_result(self):
        self.button("Play a bot", "Puyo").click()
        expect(self.button("Start")).to_be_visible()
        self.assertEqual(self.json("/api/worlds/1")["phase"], "starting")
        self.button("Start").click()
        self.press_until_result("ArrowDown")
        self.button("Play again").click()
        expect(self.button("Start")).to_be_visible()

    def test_a_rated_rps_duel_against_telnet_with_html_in_the_chat(self):
        self.register("ann")
        self.page.get_by_role("region", name="Rps").get_by_text("Quick match").click()
        bob = self.telnet("register bob long-enough", "match rps")
        expect(self.page.locator(".seats .mine")).to_be_visible()
        bob.send("say <img src=x><b>hi</b>")
        expect(self.page.get_by_role("log")).to_contain_text("<img src=x><b>hi</b>")
        for _ in range(3):
            self.button("Paper").click()
            expect(self.button("Paper")).to_have_count(0)
            bob.send("play r")
        self.read(bob, "ann won")
        expect(self.page.get_by_role("heading", name="You win!")).to_be_visible()
        self.page.get_by_role("link", name="Rankings").click()
        self.page.get_by_role("link", name="Rps").click()
        expect(self.page.get_by_role("listitem").first).to_contain_text("ann")

    def test_a_link_in_a_second_tab_does_not_give_up_the_match_unasked(self):
        self.register("ann")
        self.button("Play a bot", "Board").click()
        self.button("Start clock").click()
        expect(self.page.locator(".table[data-phase=playing]")).to_be_visible()
        second = self.page.context.new_page()
        second.on("dialog", lambda dialog: dialog.dismiss())
        second.goto(self.page.url.replace("/play/", "/watch/"))
        expect(second.locator(".table[data-phase=playing] .seats .mine")).to_be_visible()
        self.button("Play here instead").click()
        expect(second.get_by_text("You are playing elsewhere")).to_be_visible()

    def test_board_by_private_invitation(self):
        self.button("Invite", "Board").click()
        self.page.get_by_label("Password").fill("sesame")
        self.button("Get a link").click()
        expect(self.page.get_by_label("Invite link")).to_have_value(re.compile("play/1/sesame$"))
        expect(self.page.get_by_text("only on this machine")).to_be_visible()
        bob = self.telnet("guest bob", "join 1 sesame")
        for _ in range(12):
            self.page.get_by_label("Swap the").first.click()
            expect(self.page.get_by_label("Swap the")).to_have_count(0)
            while not (moves := re.match("Send one of: ([^,]+)", bob.line())):
                pass
            bob.send(f"play {moves[1]}")
        expect(self.page.get_by_text("12 rounds were played")).to_be_visible()

    def test_a_game_without_javascript_is_played_and_watched_as_text(self):
        bob = self.telnet("guest bob", "run tictactoe", "join 1")
        self.page.get_by_role("link", name="Join").click()
        self.read(bob, "Your move")
        bob.send("play 1")
        expect(self.page.get_by_label("The board")).to_contain_text("X 2 3")
        self.button("5").click()
        expect(self.page.get_by_label("The board")).to_contain_text("4 O 6")
        latecomer = self.page.context.browser.new_page()
        latecomer.goto(self.page.url)
        expect(latecomer.get_by_text("You are watching")).to_be_visible()
        latecomer.reload()
        expect(latecomer.get_by_label("The board")).to_contain_text("4 O 6")

    def test_a_result_that_came_while_the_player_was_away_is_shown(self):
        bob = self.telnet("guest bob", "run ledger players=2", "join 1")
        self.page.get_by_role("link", name="Join").click()
        self.button("Start clock").click()
        bob.send("ready")
        expect(self.page.locator(".table[data-phase=playing]")).to_be_visible()
        address = self.page.url
        self.page.goto("about:blank")
        self.read(bob, "won")
        self.page.goto(address)
        expect(self.page.get_by_role("heading", name="bob (guest) won")).to_be_visible()
        self.assertEqual(self.json("/api/worlds/1")["players"], 1)


class VersionTests(BrowserCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        write_tally(self.folder)

    def begin_match(self, *options):
        self.open_page(*options, f"--game={self.folder / 'tally.py'}")
        self.button("Play", "Tally").click()
        self.button("Add 1").click()
        self.shows("plain: 1")

    def shows(self, text, page=None):
        expect((page or self.page).locator(".surface")).to_have_text(text)

    def another_page(self, path):
        page = self.page.context.new_page()
        page.goto(f"http://localhost:{self.server.web_port}/#/{path}")
        return page

    def test_open_pages_follow_each_reload(self):
        self.begin_match("--reload")
        self.page.evaluate("window.isSamePage = true")
        watcher, lobby = self.another_page("watch/1"), self.another_page("")
        self.shows("plain: 1", watcher)
        expect(lobby.get_by_text("Count in steps of 1.")).to_be_visible()
        write_tally(self.folder, look="fancy")
        self.shows("fancy: 1")
        write_tally(self.folder, look="fancy", step=10)
        self.shows("fancy: 10")
        self.shows("fancy: 10", watcher)
        expect(self.page.locator("details")).to_contain_text("Count in steps of 10.")
        expect(lobby.get_by_text("Count in steps of 10.")).to_be_visible()
        # The old keys must be gone, or this would count twice.
        self.page.keyboard.press("a")
        self.shows("fancy: 20")
        # The inputs so far no longer fit, and there is no drawing.
        write_tally(self.folder, look=None, step=7, word="more")
        self.shows("text: 0")
        self.button("Add 7").click()
        self.shows("text: 7")
        self.assertTrue(self.page.evaluate("window.isSamePage"))

    def test_a_match_keeps_its_version_and_the_rematch_takes_the_newest(self):
        self.begin_match()
        self.server.stop()
        write_tally(self.folder, look="fancy", step=10, word="more")
        self.server.start()
        self.page.reload()
        self.button("Add 1").click()
        self.button("Add 1").click()
        self.shows("plain: 3")
        self.button("Play again").click()
        self.button("Add 10").click()
        self.shows("fancy: 10")
        self.shows("plain: 3", self.another_page("replay/1/4"))

    def test_a_game_that_is_not_served_is_played_watched_and_replayed(self):
        self.begin_match()
        self.server.stop()
        write_tally(self.folder, look="fancy", step=10)
        self.server.command.pop()
        self.server.start()
        self.page.reload()
        self.shows("plain: 1", self.another_page("watch/1"))
        self.button("Add 1").click()
        self.button("Add 1").click()
        self.page.get_by_role("link", name="Replay").click()
        expect(self.page.get_by_text("step 4 of 4")).to_be_visible()
        self.shows("plain: 3")
        self.assertIsNone(self.json("/api/records/1")["journal"])

    def test_a_secret_match_offers_no_replay(self):
        write_tally(self.folder, secret=True)
        self.begin_match()
        self.button("Add 1").click()
        self.button("Add 1").click()
        expect(self.button("Play again")).to_be_visible()
        expect(self.page.get_by_role("link", name="Replay")).to_have_count(0)
        expect(self.another_page("replay/1").get_by_text("has no replay")).to_be_visible()
