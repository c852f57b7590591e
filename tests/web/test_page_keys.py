"""Keys go where the eye is."""

from playwright.sync_api import expect

from tests.waiting import until
from tests.web.tables import TableCase


class KeyTests(TableCase):
    def setUp(self):
        self.open_page()

    def key(self, type, **event):
        self.page.dispatch_event("body", type, event)

    def test_each_key_of_a_board_is_written_where_it_leads(self):
        self.sit("board", "players=1", "seed=1")
        swap = self.page.get_by_label("Swap the").first
        expect(swap.locator("kbd")).to_be_visible()
        expect(self.page.locator(".targets button:not(:has(kbd))")).to_have_count(0)
        card = swap.get_attribute("aria-label")[-1]
        self.page.keyboard.press(swap.inner_text())
        self.assertEqual(until(self.inputs), [f"pass {card}"])

    def test_letters_work_on_a_cyrillic_layout_and_follow_a_latin_one(self):
        self.sit("rps", "players=1")
        expect(self.button("Rock")).to_be_visible()
        self.key("keydown", key="к", code="KeyR")
        self.assertEqual(until(self.inputs), ["r"])
        self.page.wait_for_timeout(1000)
        # On Dvorak's layout, O is where S is on others, and P where R is.
        self.key("keydown", key="o", code="KeyS")
        self.key("keydown", key="p", code="KeyR")
        until(lambda: len(self.inputs()) > 1)
        self.assertEqual(self.inputs(), ["r", "p"])

    def test_a_held_key_is_let_go_when_cmd_goes_down(self):
        self.sit("puyo")
        self.start()
        self.page.keyboard.down("ArrowLeft")
        until(lambda: len(self.inputs()) > 2)
        self.page.keyboard.down("Meta")
        sent = self.inputs()
        self.page.wait_for_timeout(400)
        self.assertEqual(self.inputs(), sent)

    def test_each_quick_tap_in_snake_is_a_step(self):
        [rival] = self.sit("snake", "walls=0", "timeout=60", rivals=["bob"])
        self.start()
        rival.do("play", "right")
        # To the page, the rival answers each turn at once, as a bot does.
        self.page.evaluate("at => { performance.now = () => at; }", 1e6)
        taps = ["Left", "Down"] * 2 + ["Left"] * 4
        for way in taps:
            self.key("keydown", key=f"Arrow{way}")
            self.key("keyup", key=f"Arrow{way}")
        steps = []
        for _ in taps:
            steps.append(rival.event("move")["directions"][1].title())
            rival.do("play", "right")
        self.assertEqual(steps, taps)

    def test_a_step_can_be_changed_while_the_rival_thinks(self):
        [rival] = self.sit("snake", "walls=0", "timeout=60", rivals=["bob"])
        self.start()
        self.page.keyboard.press("ArrowLeft")
        self.page.keyboard.press("ArrowDown")
        until(lambda: self.inputs() == ["left", "down"])
        # Its reply shows that the server has had both.
        self.page.evaluate("import('/static/player.js').then(m => m.client.request('id'))")
        rival.do("play", "right")
        self.assertEqual(rival.event("move")["directions"], ["right", "down"])

    def test_space_plays_a_replay_after_a_click_on_step(self):
        ann, bob = self.guest("ann"), self.guest("bob")
        world = ann.do("run", "snake", "walls=0", "pace=0")["world"]
        for player in ann, bob:
            player.do("join", world)
        for way in ["right"] * 10 + ["left"]:
            ann.do("play", way)
            bob.do("play", "left")
        self.visit(f"replay/{ann.event('result')['record']}/1")
        self.button("Step").click()
        expect(self.page.get_by_text("step 2 of")).to_be_visible()
        self.page.keyboard.press("Space")
        expect(self.button("Pause")).to_be_visible()
