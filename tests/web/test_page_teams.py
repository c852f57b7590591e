"""The page for a game with teams that fills the window, and whose table bots fill."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.web import action_games
from tests.web.browser import BrowserCase


class TeamTests(BrowserCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.file = Path(shutil.copy(action_games.__file__, folder.name))
        self.open_page("--reload", f"--game={self.file}")

    def play_bots(self):
        self.button("Play a bot", "Polo").click()
        expect(self.button("Start")).to_be_visible()

    def test_the_ready_screen_offers_the_teams_once(self):
        self.play_bots()
        expect(self.button("Teams")).to_have_count(1)

    def test_a_draw_and_a_loss_are_shown_by_team(self):
        self.play_bots()
        self.button("Start").click()
        self.is_seated("playing")
        self.page.keyboard.press("e")
        panel = self.page.get_by_role("region", name="A draw")
        expect(panel.get_by_title("Score")).to_have_text(["1", "1"])
        expect(panel.locator(".team-tag")).to_have_text(["Red", "Blue"])
        expect(panel.locator("li.mine")).to_contain_text("Comet (bot), Ember (bot)")
        expect(panel).not_to_contain_text("Your score")
        self.button("Play again").click()
        self.button("Start").click()
        self.is_seated("playing")
        self.page.keyboard.press("h")
        self.page.keyboard.press("e")
        panel = self.page.get_by_role("region", name="You lose")
        expect(panel.get_by_title("Score")).to_have_text(["2", "1"])
        expect(panel.locator(".team-tag")).to_have_text(["Blue", "Red"])
        history = self.another_page("history")
        self.sees("A draw · Red 1, Blue 1", history)
        self.sees("won · Blue 2, Red 1", history)

    def test_an_invitation_is_for_the_default_number_of_people(self):
        self.button("Invite", "Polo").click()
        expect(self.page.get_by_label("Players")).to_have_value("4")

    def test_the_queue_promises_no_rating(self):
        self.go("queue/polo")
        self.sees("This game is never rated")

    def test_a_file_that_does_not_load_is_told_of_over_the_game_until_it_does(self):
        self.play_bots()
        source = self.file.read_text()
        self.file.write_text(f"{source}\n(")
        notice = self.page.locator("#notices p", has_text="does not load")
        # A trial click fails if anything covers the notice.
        notice.get_by_role("button").click(trial=True)
        self.file.write_text(f"{source}\nMENDED = True\n")
        expect(notice).to_have_count(0)
