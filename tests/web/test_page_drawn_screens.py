"""The screens that games describe in Python, on a small phone."""

import shutil

from playwright.sync_api import expect

from tests.server.harness import temporary_folder
from tests.web import screen_games
from tests.web.browser import TICTACTOE
from tests.web.tables import TableCase


class DrawnScreenTests(TableCase):
    def setUp(self):
        self.open_page("--game", screen_games.__file__, "--game", str(TICTACTOE))
        context = self.page.context
        self.page.close()
        self.page = context.browser.new_page(has_touch=True, viewport={"width": 320, "height": 568})
        self.page.on("pageerror", lambda error: errors.append(error.stack))
        self.addCleanup(self.assertEqual, errors := [], [])
        self.board = self.page.get_by_label("The board")

    def sit_at_desk(self):
        [self.rival] = self.sit("desk", rivals=["bob"])
        self.start()

    def rival_plays(self, text):
        self.rival.do("play", text)
        self.sees(f"Last: {text}")

    def test_tictactoe_is_tapped_to_a_result_and_replayed(self):
        [rival] = self.sit("tictactoe", rivals=["bob"])
        self.start()
        place = self.board.bounding_box()
        self.assertGreater(place["width"], 280)
        self.assertLessEqual(place["x"] + place["width"], 320)
        for theirs, ours in "14", "25", "96":
            expect(self.button(ours)).to_be_disabled()
            rival.do("play", theirs)
            self.button(ours).tap()
            self.sees_mark("O", ours)
            self.assertEqual(self.board.bounding_box(), place)
        self.sees("You win!")
        self.follow("Replay")
        self.sees("step 7 of 7")
        expect(self.board).to_have_text("XXOOOX")
        self.button("Back").tap()
        expect(self.board).to_have_text("XXOOX")

    def test_moves_of_two_taps_and_questions(self):
        self.sit_at_desk()
        pawn = self.button("a2, pawn")
        expect(self.button("a1")).to_be_disabled()
        pawn.tap()
        self.rival_plays("a view between the taps")
        self.button("a1, move here").tap()
        self.button("ace").tap()
        self.button("a1, move here").tap()
        pawn.tap()
        self.button("b2, move here").tap()
        self.button("R").tap()
        pawn.tap()
        self.button("b2, move here").tap()
        self.rival_plays("freeze")
        expect(self.button("R")).to_have_count(0)
        for answer in "Cancel", "Resign":
            self.button("Resign").tap()
            self.page.get_by_role("dialog").get_by_role("button", name=answer).tap()
        self.sees("resigned")
        self.assertEqual(self.inputs(), ["step", "lay", "be R", "resign"])

    def test_the_keyboard_reaches_every_tile_and_keeps_its_place(self):
        self.sit_at_desk()
        self.button("a2, pawn").focus()
        for key in "Enter", "Escape", "ArrowDown", "Enter", "ArrowUp", "Space", "ArrowDown":
            self.page.keyboard.press(key)
        self.rival_plays("x")
        for key in "Enter", "ArrowRight", "Enter", "Tab":
            self.page.keyboard.press(key)
        expect(self.button("ace")).to_be_focused()
        self.assertEqual(self.inputs(), ["step", "tap"])

    def test_typing_outlasts_new_views_and_a_refusal(self):
        self.sit_at_desk()
        box = self.page.get_by_label("Your word")
        box.tap()
        for letter, text in zip("no", ("grow", "shrink"), strict=True):
            self.page.keyboard.type(letter)
            self.rival_plays(text)
        self.page.keyboard.press("Enter")
        self.sees("Not that")
        expect(box).to_have_value("no")
        self.page.keyboard.type("w <img src=x>\n")
        self.sees("Last: say now <img src=x>")
        expect(box).to_have_value("")
        expect(self.page.locator(".sheet img")).to_have_count(0)

    def test_text_that_is_too_long_to_send_is_kept(self):
        self.sit_at_desk()
        box = self.page.get_by_label("Your word")
        box.fill("漢" * 300)
        box.press("Enter")
        self.sees("900 bytes at most")
        expect(box).to_have_value("漢" * 300)

    def test_a_line_that_goes_keeps_its_room(self):
        self.sit_at_desk()
        self.rival_plays("a line so long that on a phone it takes two or three")
        place = self.board.bounding_box()
        self.rival_plays("short")
        self.assertEqual(self.board.bounding_box(), place)
        self.rival.do("play", "hide")
        expect(self.page.get_by_text("Last:")).to_have_count(0)
        self.assertEqual(self.board.bounding_box(), place)

    def test_a_long_text_leaves_the_board_playable_and_gives_its_room_back(self):
        self.page.set_viewport_size({"width": 375, "height": 667})
        self.sit_at_desk()
        self.rival_plays("short")
        height = self.board.bounding_box()["height"]
        self.rival_plays("W" * 600)
        self.assertGreater(self.board.bounding_box()["height"], 2 * 40)
        expect(self.button("Resign")).to_be_in_viewport(ratio=1)
        self.rival_plays("short")
        # It is fitted afresh, so not to the pixel.
        self.assertGreater(self.board.bounding_box()["height"], 0.95 * height)

    def test_small_text_keeps_its_colour_and_a_marked_white_card_shows(self):
        self.sit_at_desk()
        self.rival_plays("grow")
        small = self.page.locator(".sheet-text", has_text="More")
        expect(small).to_have_css("color", "rgb(255, 117, 151)")
        expect(self.button("ace, marked")).to_have_css("border-top-style", "solid")

    def test_a_tile_of_an_unknown_colour_is_readable(self):
        self.sit_at_desk()
        self.rival_plays("odd")
        expect(self.button("b2, odd")).to_have_css("color", "rgb(23, 20, 47)")
        expect(self.button("b2, odd")).to_have_css("background-color", "rgb(165, 162, 192)")

    def test_a_long_note_leaves_room_for_the_text(self):
        self.sit_at_desk()
        self.rival_plays("odd")
        expect(self.board.get_by_text("Owl")).to_be_in_viewport(ratio=0.99)

    def test_a_clock_runs_only_while_the_match_does(self):
        self.page.clock.install()
        self.sit("desk", rivals=["bob"])
        ann, bob = (self.page.locator(".sheet-clock", has_text=name) for name in ("Ann", "Bob"))
        expect(ann).to_have_text("Ann10:00")
        self.page.clock.run_for(1500)
        expect(ann).to_have_text("Ann10:00")
        self.start()
        expect(ann).to_contain_text("Ann9:")
        expect(bob).to_have_text("Bob1:30")

    def test_with_ticks_a_tile_takes_a_slow_press_and_controls_keep_their_buttons(self):
        self.sit("moles")
        self.start()
        tile = self.board.get_by_role("button")
        tile.hover()
        self.page.mouse.down()
        expect(tile).not_to_have_text(tile.text_content())
        self.page.mouse.up()
        self.sees("1 hits")
        self.button("Whack").tap()
        self.sees("2 hits")


class ModuleFirstTests(TableCase):
    def test_a_drawing_in_javascript_comes_first_and_falls_back_to_the_screen(self):
        folder = temporary_folder(self)
        game = shutil.copy(TICTACTOE, folder)
        (folder / "tictactoe.js").write_text(
            """export default ({ root }) => ({ show({ board }) {
              if (board[0] === "X") throw new Error("It cannot draw a cross");
              root.textContent = "My own drawing";
            } });"""
        )
        self.open_page("--game", str(game))
        # In a context of its own, where the module's error fails no test.
        self.page = self.page.context.browser.new_page()
        [rival] = self.sit("tictactoe", rivals=["bob"])
        self.sees("My own drawing")
        rival.do("play", "1")
        self.sees_mark("X", 1)
        self.button("5").click()
        self.sees_mark("O", 5)
