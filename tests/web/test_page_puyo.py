from playwright.sync_api import expect

from tests.waiting import until
from tests.web.tables import TableCase


class SoloPuyoTests(TableCase):
    def test_p_and_the_button_pause_and_space_is_the_hard_drop(self):
        self.open_page()
        self.sit("puyo")
        self.start()
        self.page.keyboard.press("p")
        self.button("Go on").click()
        expect(self.button("Pause")).to_be_visible()
        self.page.keyboard.press("Space")
        until(lambda: len(self.inputs()) > 2)
        self.assertEqual(self.inputs(), ["P", "P", "H"])

    def test_a_duel_has_no_pause(self):
        self.open_page()
        self.sit("puyo", "players=2", rivals=["bob"])
        self.start()
        self.page.keyboard.press("p")
        self.page.keyboard.press("x")
        until(self.inputs)
        self.assertEqual(self.inputs(), ["X"])
        expect(self.button("Pause")).to_be_hidden()
