"""A game without a drawing."""

from playwright.sync_api import expect

from tests.web.tables import GAMES, TableCase


class TextGameTests(TableCase):
    def setUp(self):
        self.open_page("--game", GAMES)
        [self.rival] = self.sit("squares", rivals=["bob"])
        self.board = self.page.get_by_label("The board")
        self.rival.do("play", "a1")
        expect(self.board).to_contain_text("your move")

    def test_every_move_has_a_button_and_the_box_stays_beside_a_control(self):
        expect(self.page.locator(".moves button")).to_have_count(63)
        self.button("h8").click()
        expect(self.board).to_have_text("taken: a1 h8")
        self.rival.do("play", "a2")
        expect(self.board).to_contain_text("your move")
        self.page.get_by_label("Your move").fill("g7")
        self.page.keyboard.press("Enter")
        expect(self.board).to_have_text("taken: a1 h8 a2 g7")
        self.button("Resign").click()
        self.assertEqual(self.rival.event("result")["reason"], "resigned")

    def test_the_board_stays_where_it_is_from_turn_to_turn(self):
        before = self.board.bounding_box()
        self.button("a2").click()
        expect(self.board).to_have_text("taken: a1 a2")
        self.assertEqual(self.board.bounding_box(), before)
