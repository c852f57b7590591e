import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.client.tally import write_tally
from tests.web.browser import BrowserCase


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
