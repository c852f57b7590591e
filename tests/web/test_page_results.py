"""The result of an arena's match says how everyone did, and stays until it has been read."""

from playwright.sync_api import expect

from tests.web.tables import GAMES, TableCase


class ResultTests(TableCase):
    def test_scores_are_shown_and_outlast_stray_presses_and_a_rivals_rematch(self):
        self.open_page("--game", GAMES)
        ann, _ = self.sit("rounds", "players=3", rivals=["ann", "bob"])
        self.is_seated("playing")
        keyboard = self.page.keyboard
        keyboard.down("Space")
        ann.do("play", "end")
        self.assertIn("Scores: ann (guest) 39, ", ann.event("result")["text"])
        panel = self.page.get_by_role("region", name="2nd place")
        expect(panel).to_be_focused()
        expect(panel.get_by_title("Score")).to_have_text(["39", "14", "0"])
        expect(panel.locator(".rank")).to_have_text(["1", "2", "3"])
        self.sees("Your score: 14")

        keyboard.down("Space")
        keyboard.up("Space")
        keyboard.press("Space")
        self.page.evaluate("import('/static/player.js').then(m => m.client.request('id'))")
        self.assertEqual(self.json("/api/worlds/1")["phase"], "over")

        ann.do("rematch")
        self.sees("The next match has begun")
        self.sees("Your score: 14")
        self.button("Play again").click()
        expect(panel).to_be_hidden()
        self.is_seated("playing")
