"""The screen is true, says whom it waits for, and speaks in the page's own words."""

import re
import subprocess
from pathlib import Path

from playwright.sync_api import expect

from tests.client.fixtures import GAMESRV
from tests.web.browser import TICTACTOE, BrowserCase

HASTY = Path(__file__).with_name("hasty.py")


class ScreenTests(BrowserCase):
    def setUp(self):
        self.open_page(f"--game={TICTACTOE}", f"--game={HASTY}")

    def drop_in(self, *names):
        self.go(f"play/{self.guest('host').do('run', 'hasty', 'players=1')['world']}")
        self.button("Score").click()
        self.is_seated("playing")
        visitors = [self.guest(name) for name in names]
        for visitor in visitors:
            visitor.do("join", 1)
        return visitors

    def test_each_wait_says_for_whom_and_how_long(self):
        self.go("queue/tictactoe")
        self.sees(re.compile(r"You have waited \d+ s"))
        (bob := self.guest("bob")).do("match", "tictactoe")
        self.sees(re.compile(r"No clock runs yet. Waiting for you and bob .* for up to \d\d s"))
        self.button("Start clock").click()
        self.sees("Waiting for bob (guest) to move")
        bob.do("ready")
        self.is_seated("playing")
        bob.close()
        self.sees(re.compile(r"Waiting for bob \(guest\) to return, for up to [23]\d s"))

    def test_a_running_round_invites_and_tells_of_a_turn_that_timed_out(self):
        [bob] = self.drop_in("bob")
        expect(self.page.get_by_label("Invite link")).to_have_value(re.compile("play/1$"))
        bob.do("play", "hurry")
        expect(self.page.locator("#toasts")).to_have_text("Somebody was too slow")

    def test_the_result_has_scores_puts_leavers_last_and_can_be_closed(self):
        bob, _ = self.drop_in("bob", "eve")
        expect(self.page.locator(".seats li")).to_have_count(3)
        bob.do("leave")
        expect(self.page.locator(".seats li")).to_have_count(2)
        self.button("End").click()
        rows = [re.compile(r"^1.*7$"), "2eve (guest)0", "3bob (guest) left0"]
        expect(self.page.locator(".panel li")).to_have_text(rows)
        self.button("Close the result").click()
        expect(self.page.locator(".panel")).to_have_count(0)
        self.button("Show the result").click()
        self.button("Play again").click()
        self.is_seated("starting")

    def test_a_rematch_is_not_offered_as_rated(self):
        self.register("ann")
        bob = self.meet("rps", rival="register bob long-enough")
        expect(self.page.get_by_text("Rated", exact=True)).to_be_visible()
        for _ in range(3):
            self.button("Paper").click()
            expect(self.button("Paper")).to_have_count(0)
            bob.do("play", "r")
        self.sees("A rematch is not rated")
        expect(self.page.get_by_text("Rated", exact=True)).to_have_count(0)

    def test_an_announcement_stays_until_it_is_dismissed(self):
        self.page.get_by_role("button", name="Account:").wait_for()
        (admin := self.websocket()).do("register", "root", "long-enough")
        subprocess.run(
            [*GAMESRV, "user", "admin", "root"],
            cwd=self.server.folder,
            check=True,
            capture_output=True,
        )
        self.page.clock.install()
        admin.do("announce", "Closing at six")
        self.sees("Closing at six")
        self.page.clock.fast_forward(60_000)
        self.follow("Rankings")
        self.button("Dismiss").click()
        expect(self.page.get_by_text("Closing at six")).to_have_count(0)

    def test_errors_are_in_the_words_of_the_page_with_a_next_step(self):
        for name, action, password, words in (
            ("ann", "Log in", "long-enough", "If you are new, press Register"),
            ("ann", "Register", "x" * 1100, "That is too long"),
            (" ", "Register", "long-enough", re.compile("Fill in every field|A name has")),
        ):
            self.submit_login(name, action, password)
            self.sees(words)
            self.button("Close").click()
        self.go("replay/9")
        self.follow("See other matches")
        self.go("queue/tictactoe")
        self.sees("You are in the queue")
        (bob := self.guest("bob")).do("match", "tictactoe")
        self.is_seated("starting")
        bob.do("leave")
        self.sees("The match is called off")
        expect(self.page.locator("body")).not_to_contain_text("use:")
        self.follow("Find another rival")
        self.sees("You are in the queue")

    def test_a_screen_that_failed_for_want_of_the_server_comes_back_with_it(self):
        self.page.get_by_role("button", name="Account:").wait_for()
        self.server.stop()
        self.follow("History")
        self.sees("The server cannot be reached")
        expect(self.button("Try again")).to_be_visible()
        self.server.start()
        expect(self.page.get_by_role("heading", name="History")).to_be_visible()
