"""The Python client against the shared vectors for controls, prediction and interpolation."""

import math

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.protocol.action.interpolation import Interpolation
from gamesrv.protocol.action.player import ActionPlayer
from gamesrv.protocol.timing import TimedView, Timing
from tests.protocol.test_action_vectors import ACTION, as_in

# The vectors count whole milliseconds, and sums of seconds are not as exact.
SLACK = 1e-9
#: The vectors word errors for JavaScript.
IN_PYTHON = {"[x, y]": "(x, y)", "true or false": "True or False"}


class Stage:
    """Puts a player through the steps of a case. Each deed is a method."""

    def __init__(self):
        self.player = ActionPlayer()
        self._situation = dict(ACTION["start"])
        self._newest = None
        self._inputs = 0

    def change(self, changes, now):
        situation = self._situation
        situation.update(changes)
        if "things" in changes:
            view = {key: situation[key] for key in ("things", "followed", "space")}
            has_view = situation["things"] is not None
            self._newest = TimedView(situation["tick"], {"data": {}, **view}) if has_view else None
        # The Python client knows of a result by the phase that comes with it.
        phase = situation["phase"] if situation["result"] is None else "over"
        world = {key: situation[key] for key in ("rated", "tick_rate")}
        world |= {"id": situation["world"], "phase": phase}
        is_connected = situation["link"] in ("online", "stalled")
        rate = world["tick_rate"] if is_connected and phase == "playing" else 0
        self.player.timing.follow(rate, self._newest, now)
        seat = situation["seat"] if situation["place"] == "playing" else None
        is_heard = is_connected and not situation["held_up"]
        self.player.follow(world, seat, situation["action"], is_heard=is_heard)
        self.player.is_stalled = situation["link"] == "stalled"

    def round_trip(self, milliseconds, now):
        self.player.timing.measured(milliseconds / 1000)

    def ack(self, ack, now):
        self.player.acknowledged(*ack, now)

    def set(self, values, now):
        self.player.set_controls(values)
        return self.send(None, now)

    def send(self, _, now):
        texts = []
        while self.player.due <= now + SLACK:
            self._inputs += 1
            texts.append(self.player.take_input(self._inputs, now))
        return texts

    def draw(self, _, now):
        view = self.player.smooth_view(now)
        return view and view["things"]

    def angle_to(self, point, now):
        return self.player.angle_to(*point, now)

    def set_wrongly(self, values, now):
        try:
            self.player.set_controls(values)
        except TypeError as error:
            message = str(error)
            for in_javascript, in_python in IN_PYTHON.items():
                message = message.replace(in_python, in_javascript)
            return message


class VectorTests(SynchronousTestCase):
    def test_each_case_sends_and_draws_what_it_should(self):
        wrong = []
        for case in ACTION["cases"]:
            stage = Stage()
            for now, deed, given, *expected in case["steps"]:
                value = getattr(stage, deed)(given, now / 1000)
                if expected and as_in(value, expected[0]) != expected[0]:
                    wrong.append(f"{case['case']}: {deed} at {now} gave {value}, not {expected[0]}")
        self.assertFalse(wrong, "\n".join(wrong))

    def test_a_view_between_two(self):
        for case in ACTION["view_between"]:
            start, end, share, *blends = case["given"]
            timing = Timing()
            timing.frames = [TimedView(0, start), TimedView(1, end)]
            timing.show = lambda now, share=share: (1, share)
            view = Interpolation(timing).view_at(0, blends[0] if blends else {})
            self.assertEqual(as_in(view["things"], case["things"]), case["things"], case["case"])


class ValueTests(SynchronousTestCase):
    def setUp(self):
        self.stage = Stage()
        self.stage.change({"phase": "starting", "things": {}, "followed": None}, 0)

    def test_none_leaves_a_control_as_it_is(self):
        aim = self.stage.angle_to((1, 2), 0)
        self.assertEqual(self.stage.set({"aim": aim, "fire": True}, 0), ["fire=1"])

    def test_a_stick_is_any_pair_of_numbers(self):
        self.assertEqual(self.stage.set({"move": range(2)}, 0), ["move=0,1"])

    def test_what_is_no_value_is_refused(self):
        for value in "up", (1,), (1, math.nan), (math.inf, 0), {"x": 1, "y": 0}, {0, 1}, 1, True:
            self.assertRaises(TypeError, self.stage.player.set_controls, {"move": value})
