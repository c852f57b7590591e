"""Rankings, history and replays say what is so."""

import gzip
import re

from playwright.sync_api import expect

from tests.web.tables import COINS, GAMES, TableCase


class ListTests(TableCase):
    def setUp(self):
        self.open_page("--game", GAMES, "--game", COINS)

    def assertShows(self, path, text):
        self.visit(path)
        expect(self.page.get_by_text(text)).to_be_visible()

    def test_an_empty_list_says_why(self):
        self.assertShows("rankings/RPS", "Nobody is ranked in Rock paper scissors yet")
        self.assertShows("rankings/coins", "Coin race has no ranking")
        self.assertShows("rankings/rps/2", "The list ends before this page")
        self.finish_alone(self.guest("ann"), "snake players=1", ["left"])
        self.assertShows("history/-", "You have no finished match")
        self.assertShows("history/*/2", "The list ends before this page")

    def test_a_link_opens_its_step_past_the_first_part_and_at_the_end(self):
        record = self.finish_alone(self.guest("ann"), "bulky", "x" * 24)
        first_part = self.fetch(f"/api/records/{record}/replay", {"Accept-Encoding": "gzip"}).body
        self.assertNotIn(b'turn":22', gzip.decompress(first_part))
        board, link = self.page.get_by_label("The board"), self.page.get_by_label("Link to this")
        self.assertShows(f"replay/{record}/23", "step 23 of")
        for _ in range(2):
            self.button("Step").click()
        expect(board).to_have_text("turn 24.")
        expect(link).to_have_value(re.compile(f"/{record}/25$"))
        self.assertShows(f"replay/{record}/25", "step 25 of 25")
        expect(self.button("Play")).to_be_visible()

    def test_a_replay_plays_on_from_part_to_part(self):
        record = self.finish_alone(self.guest("ann"), "bulky", "x" * 24)
        self.visit(f"replay/{record}")
        # The second part has come before the first is over, so nothing stands still for it.
        self.sees(re.compile(r"step 1?\d of 25$"))
        self.sees("step 25 of 25")
        expect(self.page.get_by_label("Link to this")).to_have_value(
            re.compile(f"replay/{record}$")
        )

    def play_in_private(self):
        world = self.guest("host").do("run", "snake", "players=1", "password=sesame")["world"]
        self.visit(f"play/{world}/sesame")
        expect(self.page.locator(".seats .mine")).to_be_visible()
        self.press_until_result("ArrowLeft")

    def test_mine_never_shows_the_previous_users_matches(self):
        self.register("ann")
        self.play_in_private()
        self.assertShows("history/-", "ann v")
        self.button("Account: ann").click()
        self.button("Log out").click()
        expect(self.page.get_by_text("You have no finished match")).to_be_visible()

    def test_a_guests_link_to_a_private_replay_opens_in_a_new_tab(self):
        self.play_in_private()
        expect(self.another_page("replay/1/2").get_by_text("step 2 of")).to_be_visible()
