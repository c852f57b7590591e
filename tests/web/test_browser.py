import re
from pathlib import Path

from playwright.sync_api import expect
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.games import puyo
from tests.web.browser import LEDGER, TICTACTOE, BrowserCase


class SoundTests(SynchronousTestCase):
    def test_puyo_has_a_sound_for_each_event(self):
        folder = Path(puyo.__file__).parent
        events = re.findall(r'emit\(\s*"(\w+)"', (folder / "game.py").read_text())
        sounds = re.findall(r"^  (\w+)[:(]", (folder / "sounds.js").read_text(), re.MULTILINE)
        self.assertIn("chain", events)
        self.assertEqual(set(events), set(sounds))


class BrowserTests(BrowserCase):
    def setUp(self):
        self.open_page("--game", str(TICTACTOE), "--game", str(LEDGER))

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
        self.page.get_by_role("region", name="Rock paper scissors").get_by_text(
            "Quick match"
        ).click()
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
        self.page.get_by_role("link", name="Rock paper scissors").click()
        expect(self.page.get_by_role("listitem").first).to_contain_text("ann")

    def test_board_by_private_invitation(self):
        self.button("Invite", "Gem hunt").click()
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

    def test_a_game_without_javascript_is_played_and_watched(self):
        bob = self.telnet("guest bob", "run tictactoe", "join 1")
        self.page.get_by_role("link", name="Join").click()
        self.read(bob, "Your move")
        bob.send("play 1")
        self.sees_mark("X", 1)
        self.button("5").click()
        self.sees_mark("O", 5)
        latecomer = self.page.context.browser.new_page()
        latecomer.goto(self.page.url)
        expect(latecomer.get_by_text("You are watching")).to_be_visible()
        latecomer.reload()
        self.sees_mark("O", 5, latecomer)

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
