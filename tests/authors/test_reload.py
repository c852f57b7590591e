"""`--reload`."""

from gamesrv.engine.action_ticks import lag_of
from gamesrv.server.reloader import Reloader
from tests.authors.case import AuthorCase, counter, game

DIGITS = """
    def digits(text):
        if not text.isdigit():
            raise Refused("Send a number")
        return int(text)
"""


class ReloadTests(AuthorCase):
    def develop(self, text):
        self.serve(self.put("a.py", text))
        worlds = self.server.worlds
        Reloader(self.clock, self.loaded, worlds.offer, worlds.report_broken)

    def save(self, text, path="a.py"):
        self.put(path, text)
        self.wait(0.5)

    def test_a_running_match_is_played_again_and_recorded_so(self):
        self.develop(counter(1))
        self.begin("demo", self.ann)
        self.play("x")
        self.develop(counter(1))
        self.ann.do("join", 1)
        self.play("x")
        self.save(counter(100))
        self.assertEqual(self.ann.last("state")["data"], 200)
        self.assertEqual(
            self.ann.last("roster")["world"]["version"], self.ann.do("games")["games"][0]["version"]
        )
        self.save(counter(1000))
        self.serve()
        self.ann.do("join", 1)
        self.assertEqual((self.play("end"), self.last_scene(1)), (3000, "3000"))

    def test_one_with_ticks_goes_on_from_the_same_tick(self):
        body = "tick_rate = 10\nx: int = 0\ndef tick(self): self.x += {}\n"
        body += "def view(self, seat): return self.x"
        self.develop(game(body.format(1)))
        self.begin("demo", self.ann)
        self.wait(2)
        self.save(game(body.format(100)))
        self.wait(1)
        frame = self.ann.last("frame")
        self.assertApproximates(frame["tick"], 35, 1)
        self.assertEqual(frame["data"], 100 * frame["tick"])

    def arena(self, most, filled):
        return game(
            f"seats = range(1, {most + 1})\ndrop_in = True\nfill_with_bots = {filled}\n"
            "@classmethod\ndef moves(cls, view): return []"
        )

    def test_an_arena_takes_its_new_number_of_bots(self):
        self.develop(self.arena(6, 4))
        world = self.begin("demo", self.ann)
        for most, filled in (6, 2), (6, 6), (3, 3):
            self.save(self.arena(most, filled))
            self.assertEqual(len(self.seated(world)), filled)

    def test_it_begins_afresh_if_an_input_no_longer_fits(self):
        self.develop(counter(1))
        self.begin("demo", self.ann)
        self.play("x")
        self.ann.events()
        self.save(counter("digits(text)", DIGITS))
        self.assertEqual((len(self.ann.events("start")), self.play("50")), (1, 50))

    def test_the_lag_that_was_measured_is_played_again_too(self):
        self.develop(counter(1))
        world = self.begin("demo", self.ann)
        self.server.worlds.by_id[world].live.match.set_lag(0, 0.15)
        self.save(counter(100))
        self.assertEqual(lag_of(self.server.worlds.by_id[world].live.match.state, 0), 0.15)

    def test_a_slip_is_logged_and_costs_no_match(self):
        self.develop(counter(1))
        self.begin("demo", self.ann)
        self.play("x")
        self.save(counter("misspelt"))
        self.assertEqual(self.ann.last("notice")["code"], "reload_failed")
        self.assertEqual((self.play("x"), len(self.flushLoggedErrors(NameError))), (2, 1))
        self.save(counter(100))
        self.assertEqual(self.play(), 200)

    def test_it_ends_if_it_would_have(self):
        self.develop(counter(1))
        self.begin("demo", self.ann)
        self.play("x", "stop")
        self.wait(25)
        self.save(counter(20).replace('"end"', '"stop"'))
        self.assertEqual((self.ann.last("result")["winners"], self.last_scene(1)), ([0], "40"))

    def test_a_waiting_world_takes_the_new_rules(self):
        self.develop(counter(1, seats=2))
        self.seat("demo", self.ann)
        self.save(counter(100, seats=2))
        self.bob.do("join", 1)
        self.assertEqual(self.play("x"), 100)

    def test_a_file_that_does_not_load_is_logged_once_and_changes_nothing(self):
        self.develop(counter(1))
        self.begin("demo", self.ann)
        self.put("lib/sizes.py", "STEP = (")
        self.save(counter("STEP", "from lib.sizes import STEP"))
        self.wait(2)
        self.assertEqual([one["code"] for one in self.ann.events("notice")], ["reload_broken"])
        self.assertEqual((self.play("x"), str(self.logged).count("SyntaxError")), (1, 1))
        self.save("STEP = 100", "lib/sizes.py")
        self.assertEqual(self.play(), 100)

    def test_a_new_drawing_is_noticed(self):
        self.develop(counter(1))
        self.save("export default () => {};", "a.js")
        self.assertEqual(list(self.server.catalog.current("demo").contents.drawing), ["a.js"])
