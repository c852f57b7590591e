"""Words go only where the box says, and keys go where the eye is."""

from playwright.sync_api import expect

from tests.server import games
from tests.support.relay import Relay
from tests.web.browser import TICTACTOE, BrowserCase


class ChatTests(BrowserCase):
    def setUp(self):
        self.open_page(f"--game={TICTACTOE}")
        self.box = self.page.get_by_label("Message")

    def say(self, text, page=None):
        box = (page or self.page).get_by_label("Message")
        box.fill(text)
        box.press("Enter")

    def test_a_box_is_shut_while_the_player_is_not_in_its_room(self):
        bob = self.guest("bob")
        bob.do("run", "tictactoe", "password=sesame")
        self.go("play/1")
        self.sees("This world is private")
        expect(self.box).to_be_disabled()
        self.page.get_by_label("Password").fill("sesame")
        self.button("Enter").click()
        expect(self.box).to_be_enabled()
        self.follow("Play")
        self.sees("Lobby chat")
        expect(self.box).to_be_disabled()
        self.follow("Back to the game")
        expect(self.box).to_be_enabled()
        bob.do("kill", 1)
        self.sees("This world has closed")
        expect(self.box).to_be_disabled()

    def test_a_second_tab_talks_to_the_lobby_and_the_first_to_the_rival(self):
        self.register("ann")
        bob, eve = self.meet("tictactoe"), self.guest("eve")
        second = self.another_page("")
        self.say("to the lobby", second)
        self.assertEqual(eve.event("said")["text"], "to the lobby")
        self.say("to bob")
        self.assertEqual(bob.event("said")["text"], "to bob")
        self.go("play/1", second)
        self.sees("You are playing elsewhere")
        expect(self.box).to_be_disabled()

    def test_what_is_said_while_the_player_reads_the_rankings_is_kept(self):
        bob = self.meet("tictactoe")
        self.follow("Rankings")
        bob.do("say", "שלום, ann!")
        self.follow("Back to the game")
        line = self.page.get_by_role("log").locator("p", has_text="שלום")
        expect(line).to_have_css("direction", "rtl")

    def test_the_box_keeps_the_keys_until_escape(self):
        bob = self.meet("tictactoe")
        self.box.fill("first")
        self.button("Send").click()
        expect(self.page.get_by_role("log")).to_contain_text("first")
        self.sees("Your keys go to the chat")
        self.page.keyboard.type("1 more\n")
        self.assertEqual([bob.event("said")["text"] for _ in range(2)], ["first", "1 more"])
        self.page.keyboard.press("Escape")
        self.page.keyboard.press("5")
        expect(self.page.get_by_label("The board")).to_have_text("X")
        self.sees_mark("X", 5)

    def test_an_empty_box_gives_up_the_keys_when_a_match_starts(self):
        bob = self.guest("bob")
        self.go(f"play/{bob.do('run', 'tictactoe')['world']}")
        self.is_seated("waiting")
        self.box.click()
        bob.do("join", 1)
        self.is_seated("starting")
        self.page.keyboard.press("5")
        self.sees_mark("X", 5)

    def test_space_presses_play_again_only_once_it_can_be_seen(self):
        bob = self.meet("tictactoe")
        # Holds the panel at the start of its arrival, however slow this machine is.
        overlay = self.page.locator(".overlay")
        overlay.evaluate("one => one.style.animationPlayState = 'paused'")
        self.page.keyboard.press("1")
        for turn, (mine, theirs) in enumerate(["24", "35"]):
            while bob.event("state")["turn"] != 2 * turn + 1:
                pass
            bob.do("play", theirs)
            self.sees_mark("O", theirs)
            self.page.keyboard.press(mine)
        self.is_seated("over")
        self.page.keyboard.press("Space")
        overlay.evaluate("one => one.style.animationPlayState = ''")
        expect(self.button("Play again")).to_be_focused()
        self.assertFalse(self.json("/api/worlds/1")["seats"][0]["rematch"])
        self.page.keyboard.press("Space")
        self.sees("Waiting for bob (guest) to agree")

    def test_a_double_click_plays_one_round(self):
        self.button("Play a bot", "Rock paper scissors").click()
        bob = self.guest("bob")
        self.button("Start clock").click()
        bob.do("watch", 1)
        while not bob.event("state")["data"]["picked"][1]:
            pass
        self.button("Paper").dblclick(delay=120)
        self.say("done")
        bob.event("said")
        bob.do("look")
        view = bob.event("state")["data"]
        self.assertEqual((len(view["rounds"]), view["picked"][0]), (1, False))


class TeamLineTests(BrowserCase):
    def setUp(self):
        self.open_page(f"--game={games.__file__}")
        self.relay = Relay(self.server.web_port)
        self.addCleanup(self.relay.stop)
        self.bob = self.guest("bob")
        self.bob.do("run", "tug")
        for player in self.guest("cy"), self.guest("dee"), self.bob:
            player.do("join", 1)
        self.page.goto(f"http://localhost:{self.relay.port}/#/play/1")
        self.sees("Only your team hears")
        self.box = self.page.get_by_label("Message")
        self.box.press_sequentially("the plan")

    def assert_nothing_was_said(self):
        self.sees("That was not sent")
        self.bob.do("id")
        self.assertNotIn("the plan", self.bob.heard)

    def test_a_line_for_the_team_goes_to_everyone_only_by_its_own_button(self):
        self.bob.do("play", "talk open")
        self.sees("Everyone hears")
        self.box.press_sequentially(" is")
        for _ in range(2):
            self.box.press("Enter")
            expect(self.box).to_have_value("the plan is")
        self.assert_nothing_was_said()
        self.button("Send to everyone").click()
        self.assertEqual(self.bob.event("said")["text"], "the plan is")
        expect(self.button("Send to everyone")).to_be_hidden()

    def test_a_line_that_crosses_the_result_is_not_sent_and_a_new_one_is(self):
        self.relay.is_cut = True
        self.bob.do("play", "win")
        self.box.press("Enter")
        self.relay.is_cut = False
        self.assert_nothing_was_said()
        self.box.clear()
        self.box.press_sequentially("well played\n")
        self.assertEqual(self.bob.event("said")["text"], "well played")


class RefusedLineTests(BrowserCase):
    def serve(self, *options):
        super().serve(*options, limits="chat = { burst = 1, per_second = 0.001 }", trust=False)

    def test_a_refused_line_stays_in_the_box(self):
        self.open_page()
        box = self.page.get_by_label("Message")
        box.fill("one")
        box.press("Enter")
        expect(self.page.get_by_role("log")).to_contain_text("one")
        box.fill("two")
        box.press("Enter")
        self.sees("Too many messages")
        expect(box).to_have_value("two")
