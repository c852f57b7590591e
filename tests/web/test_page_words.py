"""The page says things in a player's words, and shows whole what people and games wrote.

As in all tests of the page, `nonsense.js` has replaced the server's own sentences.
"""

import subprocess

from playwright.sync_api import expect

from tests.client.fixtures import GAMESRV
from tests.server.harness import temporary_folder
from tests.web.browser import TICTACTOE
from tests.web.tables import TableCase

FOUR = str(TICTACTOE.with_name("connect_four.py"))
RULES = "Tournament on Friday. For the rules, see: example.org/cup"
RESULT = "Four in a row with bob (guest) is over. ann won."
PICKY = """
from typing import Annotated

import attrs
from msgspec import Meta
from gamesrv.game import Control, Game, Options, Refused

@attrs.frozen(kw_only=True)
class PickyOptions(Options):
    lock_count: Annotated[int, Meta(ge=2, le=9)] = 2

@attrs.define
class Picky(Game):
    "Takes nothing."
    controls = (Control("g", "Go", "go"),)
    secret = True
    options: PickyOptions

    def play(self, seat, text):
        raise Refused("Not yet. To open it, use: the key")

    def view(self, seat):
        return {}
"""


class WordsTests(TableCase):
    def admin(self):
        admin = self.websocket()
        admin.do("register", "root", "long-enough")
        command = [*GAMESRV, "user", "admin", "root"]
        subprocess.run(command, cwd=self.server.folder, check=True, capture_output=True)
        return admin

    def notice(self, text):
        return self.page.locator("#notices .banner", has_text=text)

    def test_what_an_admin_wrote_is_shown_whole(self):
        self.open_page()
        self.register("ann")
        admin = self.admin()
        admin.do("notice", RULES)
        self.sees(f"Notice: {RULES}")
        admin.do("announce", f"<b>{RULES}</b>")
        self.sees(f"Announcement: <b>{RULES}</b>")
        admin.do("mute", "ann", "90m", RULES)
        self.sees(f"You are muted for 90 minutes: {RULES}")
        self.page.get_by_label("Message").fill("hello")
        self.button("Send").click()
        expect(self.page.locator(".chat .problem")).to_contain_text(f"minutes: {RULES}")
        admin.do("ban", "ann", "2w", RULES)
        self.sees(f"You are banned for 2 weeks: {RULES}")

    def test_a_name_with_dots_is_shown_whole(self):
        self.open_page()
        self.sit("rps", "players=2")
        rival = self.websocket()
        rival.do("register", "J.R.", "long-enough")
        rival.do("join", 1)
        rival.do("leave")
        expect(self.page.get_by_role("log").locator("p")).to_have_text(
            ["J.R. has joined", "J.R. left"]
        )

    def open_picky(self):
        path = temporary_folder(self) / "picky.py"
        path.write_text(PICKY)
        self.open_page("--game", str(path))

    def test_a_bad_option_is_named_by_its_label(self):
        self.open_picky()
        self.page.get_by_role("region", name="Picky").get_by_role("button", name="Invite").click()
        self.page.get_by_text("Options").click()
        self.page.get_by_label("Lock count").fill("1")
        self.button("Get a link").click()
        self.sees("Lock count must be a whole number that is at least 2 and at most 9.")

    def test_a_match_without_a_replay_still_shows_its_result(self):
        self.open_picky()
        [bob] = self.sit("picky", rivals=["bob"])
        bob.do("ready")
        self.page.locator(".play").get_by_role("button", name="Go").click()
        expect(self.page.locator(".table[data-phase=playing]")).to_be_visible()
        bob.do("leave")
        self.sees("bob (guest) gave up")
        self.visit("replay/1")
        self.sees("has no replay")
        self.sees("won: bob (guest) gave up")

    def test_a_games_refusal_is_shown_whole(self):
        self.open_picky()
        self.sit("picky", rivals=["bob"])
        self.page.locator(".play").get_by_role("button", name="Go").click()
        expect(self.page.locator("#toasts")).to_have_text("Not yet. To open it, use: the key")

    def leave_a_match_by_correspondence(self):
        """Gives the rival, whose move it is."""
        self.open_page("--game", FOUR)
        self.register("ann")
        [bob] = self.sit("four", rivals=["bob"])
        self.go(f"play/{bob.do('run', 'four')['world']}")
        self.is_seated("waiting")
        return bob

    def test_a_notice_of_your_move_names_the_game_and_the_rival_and_leads_there(self):
        bob = self.leave_a_match_by_correspondence()
        bob.do("play", "4")
        notice = self.notice("It is your move in Four in a row with bob (guest).")
        notice.get_by_role("link", name="Go to the match").click()
        self.is_seated("playing")
        expect(notice).to_have_count(0)

    def test_a_notice_of_a_result_leads_to_the_world(self):
        bob = self.leave_a_match_by_correspondence()
        bob.do("leave")
        notice = self.notice(RESULT)
        expect(notice.get_by_role("link")).to_have_attribute("href", "#/play/1")

    def test_a_result_that_was_missed_is_told_at_a_login_and_leads_to_its_record(self):
        self.open_page("--game", FOUR)
        ann = self.websocket()
        ann.do("register", "ann", "long-enough")
        ann.do("join", ann.do("run", "four")["world"])
        bob = self.guest("bob")
        bob.do("join", 1)
        ann.do("join", ann.do("run", "four")["world"])
        bob.do("leave")
        self.submit_login("ann", "Log in")
        self.notice(RESULT).get_by_role("link", name="See the match").click()
        self.sees("Four in a row replay")
