"""The JavaScript client against the shared vectors for controls, prediction and interpolation."""

import json
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.web.node import NO_NODE, call

RUNNER = "tests/protocol/action.js"
ACTION = json.loads(Path(__file__).with_name("action.json").read_text())
STEERING = json.loads(Path(__file__).with_name("steering.json").read_text())


def as_in(value, expected):
    """A value with its numbers to three decimals, and its things cut to the expected fields."""
    if isinstance(value, float):
        return round(value, 3)
    if not (isinstance(value, dict) and isinstance(expected, dict)):
        return value
    is_thing = "_kind" in value
    keys = expected if is_thing else value
    return {key: as_in(value[key], expected.get(key)) for key in keys}


class JavaScriptTests(SynchronousTestCase):
    is_slow = True
    skip = NO_NODE

    def test_the_rule_of_movement_gives_the_very_same_floats(self):
        functions = {"limited": "limited", "stick_travel": "stickTravel", "moved": "movedAmong"}
        for name, function in functions.items():
            results = call(RUNNER, function, [case["given"] for case in STEERING[name]])
            for case, result in zip(STEERING[name], results, strict=True):
                self.assertEqual(result, case["result"], case)

    def test_each_case_sends_and_draws_what_it_should(self):
        cases = ACTION["cases"]
        results = call(RUNNER, "played", [(ACTION["start"], case["steps"]) for case in cases])
        wrong = []
        for case, given in zip(cases, results, strict=True):
            for (now, deed, _, *expected), value in zip(case["steps"], given, strict=True):
                if expected and as_in(value, expected[0]) != expected[0]:
                    wrong.append(f"{case['case']}: {deed} at {now} gave {value}")
        self.assertFalse(wrong, "\n".join(wrong))

    def test_a_view_between_two(self):
        cases = ACTION["view_between"]
        views = call(RUNNER, "viewBetween", [case["given"] for case in cases])
        for case, view in zip(cases, views, strict=True):
            self.assertEqual(as_in(view["things"], case["things"]), case["things"], case["case"])
