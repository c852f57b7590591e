"""The whole page on a small phone, upright and on its side, with the longest names."""

from playwright.sync_api import expect

from gamesrv.model.identity import NAME_LENGTH
from tests.web.tables import COINS, GAMES, TableCase

SIZES = {"width": 320, "height": 500}, {"width": 568, "height": 320}
NAMES = [letter.ljust(NAME_LENGTH, "W") for letter in "ABCDEFGH"]
#: Those that a finger could not press without scrolling.
UNREACHABLE = """all => all.filter((one) => {
  const { left, right, top, bottom, width } = one.getBoundingClientRect();
  const isAt = (y) => one.contains(document.elementFromPoint((left + right) / 2, y));
  return width && !(left >= 0 && right <= innerWidth && isAt(top + 2) && isAt(bottom - 2));
}).map((one) => one.textContent)"""


class SmallScreenTests(TableCase):
    def setUp(self):
        self.open_page("--game", COINS, "--game", GAMES, "--site-title", NAMES[0])
        browser, address = self.page.context.browser, self.page.url
        self.page.close()
        self.page = browser.new_page(has_touch=True, viewport=SIZES[0])
        self.page.goto(address)
        self.register(NAMES[0])

    def each_size(self):
        for size in SIZES:
            self.page.set_viewport_size(size)
            yield size

    def assertFits(self, within_reach="header a, header button"):
        for size in self.each_size():
            width = self.page.evaluate("scrollTo(0, 0), document.documentElement.scrollWidth")
            self.assertEqual(width, size["width"])
            self.assertEqual(self.page.locator(within_reach).evaluate_all(UNREACHABLE), [], size)

    def assertLarge(self, selector, width):
        for size in self.each_size():
            self.assertGreater(self.page.locator(selector).bounding_box()["width"], width, size)

    def test_the_lobby_and_the_lists(self):
        rival = self.websocket()
        rival.do("register", NAMES[1], "long-enough")
        rival.do("say", "W" * 200)
        self.guest(NAMES[2]).do("join", rival.do("run", "snake")["world"])
        expect(self.page.get_by_role("link", name="Join")).to_be_visible()
        self.assertFits()
        self.assertLarge("#account", 75)
        self.visit("queue/rps")
        expect(self.page.locator(".dots")).to_be_visible()
        self.assertFits("main button, main a")
        rival.do("match", "rps")
        expect(self.button("Start clock")).to_be_visible()
        self.assertFits(".play button")
        rival.do("ready")
        self.start()
        rival.do("play", "rock")
        rival.do("leave")
        expect(self.button("Leave table")).to_be_visible()
        self.assertFits(".panel button, .panel a")
        for path in "rankings/rps", f"history/{NAMES[1]}":
            self.visit(path)
            expect(self.page.locator(".rows").last).to_contain_text(NAMES[1])
            self.assertFits()
        self.visit("replay/1/1")
        expect(self.button("Step")).to_be_visible()
        self.assertFits(".transport > *")
        self.assertLarge(".stage canvas", 160)

    def test_puyo_has_large_fields_and_all_its_buttons(self):
        self.sit("puyo", "players=2", rivals=NAMES[1:2])
        self.assertFits(".panel button")
        self.start()
        self.assertFits(".pad button")
        self.assertLarge(".stage canvas", 240)

    def test_a_table_for_six_from_its_invitation_to_its_result(self):
        rivals = self.sit("board", "players=6")
        expect(self.button("Copy link")).to_be_visible()
        self.assertFits(".panel button")
        for name in NAMES[1:6]:
            rivals.append(self.guest(name))
            rivals[-1].do("join", 1)
        expect(self.button("Start clock")).to_be_visible()
        self.assertFits(".play button, .seats li")
        self.assertLarge(".stage canvas", 190)
        for rival in rivals:
            rival.do("ready")
        self.start()
        for rival in rivals:
            rival.do("leave")
        expect(self.button("Leave table")).to_be_visible()
        self.assertFits(".panel button, .panel a")

    def test_an_arena_for_eight(self):
        self.sit("coins", "players=8", rivals=NAMES[1:])
        expect(self.page.locator(".table[data-phase=playing]")).to_be_visible()
        self.assertFits(".pad button, .seats li")
        self.assertLarge(".stage canvas", 280)

    def test_nine_controls_and_the_move_box(self):
        self.sit("keypad", rivals=NAMES[1:2])
        expect(self.button("Start clock")).to_be_visible()
        self.assertFits(".play button, .play input")

    def test_a_text_game_with_many_moves(self):
        [rival] = self.sit("squares", rivals=NAMES[1:2])
        rival.do("play", "a1")
        expect(self.button("a2")).to_be_visible()
        self.assertFits(".pad [value], .box form > *, .moves > :first-child")
        self.button("h8").tap()
        expect(self.page.get_by_label("The board")).to_have_text("taken: a1 h8")
        self.assertFits(".text pre")
