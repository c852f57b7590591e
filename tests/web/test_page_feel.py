"""The page on a real network: 100 ms round trip, with jitter."""

from pathlib import Path

from tests.support.relay import Relay
from tests.waiting import until
from tests.web.browser import BrowserCase
from tests.web.node import ROOT
from tests.web.tables import GAMES

PUYO_CELL = 40


class FeelTests(BrowserCase):
    def setUp(self):
        self.open_page("--game", str(ROOT / "scripts/examples/blobs.py"), "--game", GAMES)
        self.relay = Relay(self.server.web_port, delay=0.05, jitter=0.02)
        self.addCleanup(self.relay.stop)
        self.page.add_init_script(path=Path(__file__).with_name("wiretap.js"))
        self.page.goto(f"http://localhost:{self.relay.port}/")

    def of_client(self, name):
        return self.page.evaluate(f"import('/static/player.js').then(m => m.client.{name})")

    def play(self, game):
        rival = self.guest("bob")
        world = rival.do("run", game, "players=2")["world"]
        self.go(f"play/{world}")
        self.is_seated("waiting")
        rival.do("join", world)
        self.button("Start").click()
        rival.do("ready")
        self.is_seated("playing")

    def painted(self):
        """The column in which the player's own pair was last painted."""
        return round(self.page.evaluate("tap.pairs.at(-1)?.x ?? 0") / PUYO_CELL + 0.5, 1)

    def test_puyos_pair_moves_before_the_answer_and_ends_where_the_server_says(self):
        self.play("puyo")
        until(lambda: self.painted() == 3)
        # Held up, so that a slow machine cannot let the answer win.
        self.relay.is_cut = True
        self.page.keyboard.press("ArrowLeft")
        until(lambda: self.painted() == 2)
        self.assertEqual(self.page.evaluate("tap.acks"), 0)
        self.assertEqual(self.of_client("unshown"), [{"number": 1, "text": "L", "tick": None}])
        self.relay.is_cut = False
        for key in "ArrowLeft", "ArrowLeft", "z", "ArrowRight", "ArrowRight":
            self.page.keyboard.press(key)

        def agrees():
            pair = self.of_client("state.view")["sides"][0]["pair"]
            return pair and not self.of_client("unshown") and self.painted() == pair["column"]

        until(agrees)
        self.assertEqual(self.page.evaluate("tap.acks"), 6)
        self.assertGreater(self.of_client("roundTrip"), 0.06)
        self.assertGreater(self.of_client("serverTick"), 0)

    def test_frames_are_compact_until_one_is_damaged_and_play_goes_on(self):
        self.play("mosaic")
        until(lambda: self.page.evaluate("tap.compact") > 5)
        self.assertEqual(self.page.evaluate("tap.whole"), 0)
        connections = self.relay.connections
        self.page.evaluate("tap.damages = true")
        until(lambda: self.page.evaluate("tap.whole") > 5)
        self.page.keyboard.press("p")
        until(lambda: self.of_client("state.view")["paints"] == 1)
        self.assertEqual(self.relay.connections, connections)

    def test_a_blob_follows_the_mouse_and_a_finger(self):
        self.play("blobs")
        until(lambda: self.page.evaluate("tap.updates") > 5)
        size = self.page.viewport_size
        self.assertEqual(self.page.locator(".stage canvas").bounding_box(), {"x": 0, "y": 0} | size)

        def heading():
            view = self.of_client("state.view")
            return view["things"][view["followed"]]["heading"]

        self.page.mouse.move(400, 200)
        self.page.mouse.down()
        until(lambda: max(heading()) < 0)
        # It goes on steering once it has left the window.
        self.page.mouse.move(size["width"] + 50, -50)
        until(lambda: heading()[0] > 0 > heading()[1])
        self.page.mouse.up()
        until(lambda: heading() == [0, 0])
        session = self.page.context.new_cdp_session(self.page)
        for kind, place in ("touchStart", 300), ("touchMove", 400):
            touch = {"type": kind, "touchPoints": [{"x": place, "y": place}]}
            session.send("Input.dispatchTouchEvent", touch)
        until(lambda: min(heading()) > 0)
