"""An action game on the page: what each device makes the server read, and the table around it."""

from playwright.sync_api import expect

from tests.waiting import until
from tests.web import action_games
from tests.web.tables import TableCase

READ = "import('/static/player.js').then(m => m.client.state.view.data)"
AT_REST = {"move": [0, 0], "held": []}
PLUG_IN = """() => {
  const buttons = Array.from({ length: 16 }, () => ({ pressed: false }));
  window.pad = { mapping: "standard", axes: [0.1, -0.1, 0.2, 0], buttons };
  navigator.getGamepads = () => [null, pad];
}"""
#: The pairs of the page's own parts and the game's overlay that overlap.
OVERLAPS = """() => {
  const boxes = (selector) => [...document.querySelectorAll(selector)]
    .map((one) => [one.className || one.textContent, one.getBoundingClientRect()])
    .filter(([, box]) => box.width);
  const own = boxes(".menu, .seats li, .clock, .pad button, .thumb-stick, .thumb-buttons button");
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return own.flatMap(([name, a], index) => [...own.slice(0, index), ...boxes("[data-place]")]
    .filter(([, b]) => meet(a, b)).map(([other]) => [name, other]));
}"""


class ActionTests(TableCase):
    def setUp(self):
        self.open_page("--game", action_games.__file__)

    def reads(self, **expected):
        """Waits until the server reads these values."""
        until(lambda: expected.items() <= self.page.evaluate(READ).items())

    def test_keys_the_mouse_and_a_gamepad_combine_and_are_let_go(self):
        self.sit("regatta")
        keys, mouse = self.page.keyboard, self.page.mouse
        expect(self.page.locator(".panel .legend")).to_contain_text("Space / Right clickJump")
        mouse.move(640, 700, steps=3)
        self.assertEqual(self.inputs(), [])
        # On a French keyboard, Z is where W is on others.
        self.page.dispatch_event("body", "keydown", {"key": "z", "code": "KeyW"})
        self.is_seated("playing")
        keys.down("ArrowRight")
        self.reads(move=[0.7, -0.7], aim=1.6)
        keys.down("d")
        keys.up("ArrowRight")
        keys.press("h")
        self.reads(move=[0.7, -0.7], horns=1)

        mouse.down()
        mouse.move(-100, 400)
        self.reads(aim=3.1, held=["fire"])
        mouse.move(100, 400)
        mouse.down(button="right")
        self.reads(held=["fire", "jump"])
        keys.down("Space")
        mouse.up(button="right")
        mouse.up()
        self.reads(held=["jump"])
        self.page.evaluate("dispatchEvent(new Event('blur'))")
        self.reads(**AT_REST)

        self.page.evaluate(PLUG_IN)
        keys.down("s")
        self.reads(move=[0, 1])
        self.page.evaluate("pad.axes = [-1, 0, 0, -1]; pad.buttons[7].pressed = true")
        self.reads(move=[-0.7, 0.7], aim=-1.6, held=["fire"])
        self.sees("Right stick")
        self.page.evaluate("pad.axes = [0, 0, 0, 0]; pad.buttons[15].pressed = true")
        self.reads(move=[0.7, 0.7], aim=-1.6)

        keys.press("Enter")
        self.reads(**AT_REST)
        keys.type("sad\n")
        self.reads(move=[1, 0], held=["fire"])
        keys.press("Escape")
        expect(self.page.get_by_role("log")).to_contain_text("sad")
        self.page.get_by_role("button", name="Account:").click()
        self.reads(**AT_REST)

    def test_thumbs_play_on_a_phone_whose_window_the_game_fills(self):
        browser = self.page.context.browser
        self.page.close()
        self.page = browser.new_page(has_touch=True, viewport={"width": 390, "height": 700})
        self.sit("regatta", "players=9", rivals=[f"rival{number}" for number in range(8)])
        session = self.page.context.new_cdp_session(self.page)

        def touch(kind, *places):
            points = [{"id": id, "x": x, "y": y} for id, (x, y) in enumerate(places)]
            session.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )

        touch("Start", (100, 620))
        touch("Move", (100, 540))
        self.is_seated("playing")
        self.reads(move=[0, -1])
        # The stick trails its thumb, even into the other half.
        touch("Move", (380, 584))
        touch("Start", (380, 584), (300, 100))
        touch("Move", (380, 584), (300, 160))
        self.reads(move=[1, 0], aim=1.6, held=["fire"])
        touch("End")
        self.reads(**AT_REST)
        box = self.button("Jump").bounding_box()
        touch("Start", (box["x"] + 30, box["y"] + 30))
        self.reads(move=[0, 0], aim=1.6, held=["jump"])
        touch("Cancel")
        self.reads(**AT_REST)

        for size in {"width": 360, "height": 640}, {"width": 740, "height": 340}:
            self.page.set_viewport_size(size)
            canvas = self.page.locator(".stage canvas")
            self.assertEqual(canvas.bounding_box(), {"x": 0, "y": 0} | size)
            self.assertEqual(self.page.evaluate(OVERLAPS), [])
        self.button("Menu").tap()
        expect(self.page.locator(".roster li")).to_have_count(9)
        for name in "Leave", "Mute":
            expect(self.button(name)).to_be_in_viewport()
        self.page.touchscreen.tap(200, 200)
        expect(self.button("Leave")).to_be_hidden()

        # A player who is tapping away when the result comes does not press its buttons.
        self.button("End").tap()
        again = self.button("Play again")
        expect(again).to_be_visible()
        tap = """(button) => {
          document.body.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
          button.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
          return button.dispatchEvent(new MouseEvent("click", { detail: 1, cancelable: true }));
        }"""
        self.assertFalse(again.evaluate(tap))
