"""A lambda has the same place on every Python, and keeps it through an edit elsewhere."""

import subprocess
import sys
from types import FunctionType

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.state.constants import Constant
from gamesrv.engine.state.local_functions import Functions, Place
from gamesrv.engine.state.numbered_functions import DoesNotFit, Reading

SOURCE = """
def start():
    a = [lambda: 0 for _ in [lambda: 1 for _ in ()]]
    b = lambda: 2; c = lambda: 3
    if False:
        d = lambda: 4
    e = (lambda: 5) if (lambda: 6) else None
    f = lambda: lambda: 7
    def inner():
        return 8
"""
NAME = "start.<locals>.<lambda>"


def value_of(code):
    return FunctionType(code, {})()


class PlaceTests(SynchronousTestCase):
    def test_places_count_in_the_order_of_the_source(self):
        for source in SOURCE, "\n\nKEY = lambda: None\n" + SOURCE:
            functions = Functions(source, "a.py")
            places = {number: Place("start.<lambda>", number) for number in (0, 1, 2, 3, 5, 6)}
            places |= {7: Place("start.<lambda>.<lambda>", 0), 8: Place("start.inner", 0)}
            for value, place in places.items():
                code = functions.code_at(place)
                self.assertEqual((value_of(code), functions.place_of(code)), (value, place))

    def test_without_columns_in_the_bytecode(self):
        code = """if True:
            from gamesrv.engine.state.local_functions import Functions, Place
            functions = Functions("a = lambda: 1, lambda: 1, lambda: 2", "a.py")
            print(eval(functions.code_at(Place("<lambda>", 2))))
        """
        command = [sys.executable, "-X", "no_debug_ranges", "-c", code]
        self.assertEqual(subprocess.check_output(command).strip(), b"2")

    def test_a_place_that_an_edit_has_removed_is_named(self):
        with self.assertRaisesRegex(ValueError, "no longer has start.<lambda>"):
            Functions(SOURCE, "a.py").code_at(Place("start.<lambda>", 9))

    def test_a_constant_that_holds_one_has_the_same_mark_on_every_python(self):
        def mark(name):
            def function():
                pass

            function.__qualname__ = name
            return Constant([function], ("a", "CARDS")).mark

        self.assertEqual(mark("<listcomp>.<lambda>"), mark("<lambda>"))


class NumberedTests(SynchronousTestCase):
    """Each of these orders is the real one on some Pythons, and is worked out on the others."""

    def values(self, inlines, name, numbers):
        functions, reading = Functions(SOURCE, "a.py"), Reading(inlines)
        return [value_of(reading.code(functions, name, number, 0, 0)) for number in numbers]

    def test_as_python_3_11_counted(self):
        self.assertEqual(self.values(False, NAME, (0, 1, 3, 4)), [2, 3, 6, 5])
        self.assertEqual(self.values(False, "start.<locals>.<listcomp>.<lambda>", (0, 1)), [0, 1])

    def test_as_later_pythons_count(self):
        self.assertEqual(self.values(True, NAME, range(6)), [1, 0, 2, 3, 6, 5])

    def test_a_reading_that_does_not_fit_is_refused(self):
        functions = Functions(SOURCE, "a.py")
        for number, defaults, cells in (9, 0, 0), (0, 1, 0), (0, 0, 1):
            with self.assertRaises(DoesNotFit):
                Reading(True).code(functions, NAME, number, defaults, cells)
