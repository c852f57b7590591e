"""A game's bug costs its own world alone, and rating only for whoever's input raised it."""

import contextlib
import io

from gamesrv.cli import main
from tests.authors.case import AuthorCase, game

BODY = """
    bug: str = ""
    def check(self, where):
        if self.bug == where:
            sys.exit(where)
    def play(self, seat, text):
        self.turn += 1
        self.bug = self.bug or text
        self.check("play")
        self.after(1, self.ring)
        if text == "win":
            self.finish([seat], "\\ud800" * (self.bug == "reason"), places=self.places(seat))
    def places(self, seat):
        return [1, 10**400] if self.bug == "places" else None
    def ring(self):
        self.check("timer")
    def left(self, seat):
        self.check("left")
    def summary(self):
        self.check("summary")
        return "fine"
    def view(self, seat):
        self.check({0: "own view", 1: "other view", None: "watcher's view"}[seat])
        if self.result:
            self.check("last view")
        return "x" * 5_000_000 if self.bug == "large" else [self.turn, self.bug]
    @classmethod
    def moves(cls, view):
        return ["go"] if view[1] == "bot" else []
    @classmethod
    def bot(cls, view, level, random):
        return "\\ud800"
"""


class BugTests(AuthorCase):
    def setUp(self):
        super().setUp()
        self.source = self.put("a.py", game(BODY, "import sys", seats=2))
        self.serve(self.source)

    def rated(self, *inputs):
        self.begin_queued("demo", self.ann, self.bob)
        for text in inputs:
            self.ann.ask("play", text)

    def assert_outcome(self, winners, phase):
        """With None, there is no result, and no rating changes."""
        results = self.bob.events("result")
        self.assertEqual([one["winners"] for one in results], [winners] if winners else [])
        self.assertEqual((len(self.rows("ratings")), self.phase(1)), (2 if winners else 0, phase))
        self.assertNotEqual(self.flushLoggedErrors(), [])
        self.assertRegex(str(self.logged), r"The game demo \(version \w+\) failed in world 1")

    def replay(self, *options):
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            status = main(["replay", "1", "--database", f"sqlite:///{self.file}", *options])
        return status, output.getvalue()

    def assert_fails_again(self, error):
        self.assertIn("gamesrv replay 1", str(self.logged))
        status, output = self.replay()
        self.assertEqual((status, output.splitlines()[-1][: len(error)]), (1, error))

    def test_play_raises(self):
        self.rated("play")
        self.assert_outcome([1], "gone")
        self.assertIn("at play 'play' by seat 0", str(self.logged))
        self.assert_fails_again("SystemExit: play")

    def test_a_fix_can_be_tried_on_the_record(self):
        self.rated("play")
        self.flushLoggedErrors()
        fixed = self.put("a.py", game(BODY.replace("sys.exit(where)", "pass"), seats=2))
        status, output = self.replay("--game", fixed)
        self.assertEqual((status, output.splitlines()[-1]), (0, "It does not fail here"))

    def test_a_timer_raises(self):
        self.rated("timer")
        self.wait(2)
        self.assert_outcome(None, "gone")
        self.assert_fails_again("SystemExit: timer")

    def test_another_players_view_raises(self):
        self.rated("other view")
        self.assert_outcome(None, "gone")
        self.assert_fails_again("SystemExit: other view")

    def test_a_view_is_too_large(self):
        self.rated("large")
        self.assert_outcome(None, "gone")
        self.assert_fails_again("ValueError: A view has 5,000,002 bytes, and the most is 1,048,576")

    def test_left_raises(self):
        self.rated("left")
        self.ann.do("leave")
        self.assert_outcome([1], "gone")
        self.assert_fails_again("SystemExit: left")

    def test_the_summary_raises(self):
        self.rated("summary", "win")
        self.assert_outcome([0], "over")
        self.assertIsNone(self.bob.do("record", 1)["record"]["summary"])

    def test_the_last_view_raises(self):
        self.rated("last view", "win")
        self.assert_outcome([0], "over")

    def test_a_watchers_view_raises(self):
        self.rated()
        (watcher := self.guest("w")).do("watch", 1)
        self.ann.do("play", "watcher's view")
        self.assertIn("failed to show", watcher.last("notice")["text"])
        self.assertEqual(self.play("more")[0], 2)
        self.assert_outcome(None, "playing")

    def test_a_reason_that_cannot_be_stored(self):
        self.rated("reason", "win")
        self.assert_outcome(None, "gone")
        self.begin("demo", self.ann, self.bob)

    def test_places_of_any_size_are_rated(self):
        self.rated("places", "win")
        [(_, won), (_, lost)] = self.bob.last("result")["ratings"]
        self.assertGreater(won, lost)

    def test_a_bots_move_that_cannot_be_stored(self):
        self.begin("demo players=1", self.ann)
        self.ann.do("play", "bot")
        self.wait(0.9)
        self.assert_outcome(None, "gone")
        self.assert_fails_again("UnicodeEncodeError")
        self.begin("demo", self.ann, self.bob)

    def test_meddling_with_the_players_or_the_result_stops_nobody_else(self):
        for line, records in ("del self.players[1]", 1), ("self.result.winners.append(9)", 2):
            body = f"def play(self, seat, text):\n    self.finish([0])\n    {line}"
            self.serve(self.put("a.py", game(body, seats=2)))
            self.rated("x")
            self.assertEqual(len(self.bob.do("history")["records"]), records)
            self.flushLoggedErrors(ValueError)

    def test_timers_that_would_take_all_the_time_are_slowed(self):
        body = "def start(self):\n    self.after(0, self.step)\ndef step(self): pass"
        self.serve(self.put("a.py", game(body)))

        def step(game):
            self.clock.rightNow += 0.02
            game.turn += 1
            game.after(0, game.step)

        self.patch(self.server.catalog.current("demo").rules, "step", step)
        self.begin("demo", self.ann)
        self.wait(10)
        self.assertApproximates(self.game(1).turn * 0.02, 2, 0.2)
        self.assertEqual(str(self.logged).count("demo in world 1 takes"), 1)

    def test_start_raises(self):
        body = "def start(self):\n    1 / (self.players[0].name != 'ann')"
        self.serve(self.put("a.py", game(body)))
        self.seat("demo", self.ann)
        self.assert_outcome(None, "gone")
        self.assert_fails_again("ZeroDivisionError")

    def test_a_secret_games_crash_is_for_the_operator_alone(self):
        self.serve(self.put("a.py", game(BODY + "    secret = True", "import sys", seats=2)))
        self.rated("play")
        self.assert_outcome([1], "gone")
        self.assert_fails_again("SystemExit: play")
        self.assertNotIn("'play'", str(self.bob.do("record", 1)))
        self.assertEqual(self.bob.error("replay", 1), "cannot_replay")

    def test_a_watchers_frames_fail_alone(self):
        body = "tick_rate = 10\ndef view(self, seat):\n    return 1 / (seat == 0 or not self.now)"
        self.serve(self.put("a.py", game(body)))
        self.seat("demo", self.ann)
        self.bob.do("watch", 1)
        self.ann.do("ready")
        self.wait(1.05)
        self.assertEqual([len(one.events("frame")) for one in (self.ann, self.bob)], [10, 0])
        self.assert_outcome(None, "playing")
