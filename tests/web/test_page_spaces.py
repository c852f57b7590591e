"""A game with a space on the page: what its drawing is shown, and how that gets there."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.relay import Relay
from tests.waiting import until
from tests.web.tables import TableCase

DRIFT = Path(__file__).with_name("drawn") / "drift.py"
OWN = "Buoy Raft, gold cargo, score 41"
WATCHED = "Buoy Raft, unknown cargo, score 41"


class SpaceTests(TableCase):
    def setUp(self):
        self.open_page("--game", str(DRIFT))
        self.page.context.add_init_script(path=Path(__file__).with_name("wiretap.js"))

    def goes_on(self, page=None):
        """Waits for some more frames, all of which must have come as updates."""
        page = page or self.page
        shown, updates = page.evaluate("[seen.places.length, tap.updates]")
        until(lambda: page.evaluate("seen.places.length") > shown + 5)
        self.assertGreater(page.evaluate("tap.updates"), updates)
        self.assertEqual(page.evaluate("[tap.whole, tap.compact]"), [0, 0])

    def test_a_player_and_a_watcher_see_things_through_a_rematch_and_in_the_replay(self):
        self.sit("drift")
        self.sees(f"{OWN}, at 0.")
        watcher = self.another_page("watch/1")
        self.sees(f"{WATCHED}, at 0.", watcher)
        self.start()
        self.goes_on()
        self.goes_on(watcher)
        self.sees(OWN)
        self.sees(WATCHED, watcher)
        # Frames have the raft only at whole eighths.
        until(lambda: self.page.evaluate("seen.smoothed()[3].x * 8 % 1"))
        self.page.keyboard.press("e")
        expect(self.page.get_by_title("Score")).to_have_text("41")

        self.button("Play again").click()
        self.sees(f"{OWN}, at 0.")
        self.start()
        self.goes_on()
        self.goes_on(watcher)
        places = self.page.evaluate("seen.places")
        self.assertEqual(places, sorted(places))
        self.page.keyboard.press("e")
        self.follow("Replay")
        self.page.get_by_role("slider").fill("0")
        self.sees(f"{WATCHED}, at 0.")
        self.button("Step").click()
        until(lambda: self.page.evaluate("seen.smoothed()[3].x") > 0)

    def test_updates_go_on_after_a_reconnect(self):
        relay = Relay(self.server.web_port)
        self.addCleanup(relay.stop)
        world = self.guest("host").do("run", "drift")["world"]
        self.page.goto(f"http://localhost:{relay.port}/#/play/{world}")
        self.start()
        self.goes_on()
        relay.reset()
        until(lambda: self.page.evaluate("tap.sockets") > 1)
        self.goes_on()
        self.sees(OWN)

    def test_a_damaged_update_is_not_shown_and_play_goes_on_by_the_same_connection(self):
        self.sit("drift")
        self.start()
        self.goes_on()
        # The whole update that the page then asks for is damaged too.
        shown, updates = self.page.evaluate("tap.damages = true; [seen.places.length, tap.updates]")
        until(lambda: self.page.evaluate("tap.updates") > updates + 10)
        self.assertEqual(self.page.evaluate("tap.damages = false; seen.places.length"), shown)
        self.goes_on()
        self.assertEqual(self.page.evaluate("tap.sockets"), 1)

    def test_a_drawing_gets_whole_frames_while_text_drawings_are_on_and_then_updates(self):
        self.sit("drift")
        self.start()
        switch = "to => import('/static/player.js').then(m => m.switchSetting('drawings', to))"
        self.page.evaluate(switch, True)
        until(lambda: self.page.evaluate("tap.whole + tap.compact") > 2)
        self.sees(OWN)
        updates = self.page.evaluate("tap.updates")
        self.page.evaluate(switch, False)
        until(lambda: self.page.evaluate("tap.updates") > updates)
        self.page.evaluate("tap.whole = tap.compact = 0")
        self.goes_on()

    def test_a_request_for_whole_frames_holds_on_the_next_connection(self):
        self.sit("drift")
        self.start()
        self.page.evaluate("""async () => {
            const { client } = await import("/static/player.js");
            await client.request("frames", "whole");
            await client.reconnect();
            tap.updates = tap.whole = 0;
        }""")
        until(lambda: self.page.evaluate("tap.whole") > 5)
        self.assertEqual(self.page.evaluate("tap.updates"), 0)
        self.sees(OWN)
