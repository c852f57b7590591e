"""The page's way into a drop-in game and out of it, and what it says on the way."""

from pathlib import Path

from playwright.sync_api import expect

from tests.server import arena_games
from tests.web.browser import BrowserCase


class ArenaTests(BrowserCase):
    def setUp(self):
        self.open_page(f"--game={Path(arena_games.__file__)}")

    def test_a_quick_match_begins_at_once_and_leaving_says_what_it_costs(self):
        self.page.get_by_role("region", name="Yard", exact=True).locator(".primary").click()
        self.button("Start").click()
        self.is_seated("playing")
        self.sees("Biscuit (bot)")
        self.guest("bob").do("match", "yard")
        expect(self.page.locator(".seats")).to_contain_text("bob")
        self.button("Leave").click()
        self.sees("You can join again while there is room")
        self.button("Leave the round").click()
        row = self.page.get_by_label("World 1")
        expect(row).to_contain_text("1/6")
        expect(row.get_by_role("link", name="Join")).to_be_visible()

    def test_a_result_lists_only_those_who_stayed(self):
        self.go("queue/yard")
        self.button("Start").click()
        visitors = [self.guest(name) for name in ("bob", "cy", "dee", "eve")]
        for visitor in visitors:
            visitor.do("join", 1)
        self.sees("eve (guest) has joined")
        visitors[-1].do("leave")
        self.sees("eve (guest) left")
        visitors[0].do("play", "win")
        expect(self.page.locator(".panel li")).to_have_count(4)

    def test_the_queue_promises_no_rating(self):
        self.go("queue/salon")
        self.sees("This game is never rated")

    def test_a_replay_names_whoever_had_each_seat_at_the_time(self):
        ann, bob = self.guest("ann"), self.guest("bob")
        ann.do("join", ann.do("run", "porch")["world"])
        ann.do("play", "add")
        bob.do("join", 1)
        bob.do("play", "add")
        bob.do("leave")
        ann.do("play", "win")
        ann.event("result")
        self.go("replay/1/1")
        chips = self.page.locator(".seats")
        expect(chips).to_contain_text("Biscuit (bot)")
        self.button("Step").click()
        self.button("Step").click()
        expect(chips).to_contain_text("bob")
