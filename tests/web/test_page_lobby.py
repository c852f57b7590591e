from playwright.sync_api import expect

from tests.web.browser import BrowserCase


class LobbyTests(BrowserCase):
    def test_it_is_told_of_worlds_and_asks_only_for_a_filter(self):
        self.open_page()
        self.sees("All quiet")
        asked = []
        self.page.on("request", lambda request: "/api/" in request.url and asked.append(request))
        (bob := self.guest("bob")).do("run", "snake")
        expect(self.page.get_by_label("World 1")).to_contain_text("Snake")
        bob.do("match", "puyo")
        self.sees("1 queued")
        self.assertEqual(asked, [])
        self.page.get_by_label("Game", exact=True).select_option("puyo")
        self.sees("No world fits this filter")
        bob.do("run", "puyo")
        expect(self.page.get_by_label("World 2")).to_be_visible()
        expect(self.page.get_by_label("World 1")).to_have_count(0)

    def test_a_double_click_makes_one_world(self):
        self.open_page()
        self.button("Invite", "Snake").click()
        self.button("Get a link").evaluate("button => { button.click(); button.click(); }")
        self.is_seated("waiting")
        self.assertEqual(self.json("/api/worlds")["total"], 1)

    def test_with_one_game_it_is_the_front_page_of_that_game(self):
        self.open_page(
            "--only=snake", "--site-title=Slither", "--rules-url=https://example.com/rules"
        )
        expect(self.page).to_have_title("Slither")
        expect(self.page.get_by_role("heading")).to_contain_text(
            ["Slither", "Snake", "How to play"]
        )
        rules = self.page.get_by_role("link", name="Rules")
        expect(rules).to_have_attribute("href", "https://example.com/rules")
        expect(self.page.get_by_role("link", name="Contact")).to_have_count(0)
        self.button("Play a bot").click()
        expect(self.page).to_have_title("Ready? Snake · Slither")
