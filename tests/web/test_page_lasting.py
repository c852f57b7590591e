"""Matches by correspondence and high scores, on the page."""

import json

from playwright.sync_api import expect

from tests.server import lasting_games
from tests.web.browser import TICTACTOE
from tests.web.tables import TableCase


class LastingTests(TableCase):
    def setUp(self):
        four = TICTACTOE.with_name("connect_four.py")
        self.open_page("--game", lasting_games.__file__, "--game", str(four))

    def match(self, world):
        return self.page.get_by_label(f"Your match {world}")

    def test_going_elsewhere_keeps_a_seat_and_the_lobby_says_whose_move_it_is(self):
        self.register("ann")
        [bob] = self.sit("four", rivals=["bob"])
        expect(self.page.get_by_role("timer")).to_have_text("3d")
        self.go(f"play/{bob.do('run', 'four')['world']}")
        self.is_seated("waiting")
        self.go("")
        expect(self.match(1)).to_contain_text("with bob (guest)Waiting")
        bob.do("play", "4")
        self.match(1).get_by_role("link", name="Your move").click()
        self.is_seated("playing")
        self.visit("")
        expect(self.match(2)).to_contain_text("Waiting")

    def test_logging_out_keeps_the_seat(self):
        self.register("ann")
        [bob] = self.sit("four", rivals=["bob"])
        self.button("Account: ann").click()
        self.button("Log out").click()
        expect(self.button("Account: ann")).to_have_count(0)
        self.assertEqual([seat["world"] for seat in bob.do("seats")["seats"]], [1])
        bob.do("play", "4")

    def test_high_scores(self):
        bob = self.guest("bob")
        bob.do("join", bob.do("run", "casino")["world"])
        bob.do("play", "score 1234")
        bob.do("leave")
        self.visit("rankings/casino")
        expect(self.page.locator(".rows li")).to_have_text("1bob (guest)1,234")
        self.follow("This week")
        expect(self.page.get_by_role("link", name="This week")).to_have_attribute(
            "aria-current", "true"
        )
        expect(self.page.locator(".rows li")).to_have_text("1bob (guest)1,234")
        answer = json.loads(self.fetch("/api/scores/casino?period=week").body)
        self.assertEqual(answer, {"scores": [{"rank": 1, "name": "bob (guest)", "score": 1234}]})
