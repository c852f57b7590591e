"""The tests for everyday work: python -m twisted.trial --jobs 2 tests.fast

A test class stays out by setting `is_slow = True`. That is for those that start servers, browsers
or other programs, whose shared base classes already set it, and for long random sequences.
"""

import unittest

from twisted.trial.runner import TestLoader


def _tests_in(suite):
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from _tests_in(member)
        else:
            yield member


def test_suite():
    """trial calls the function of this name for a module's tests."""
    everything = _tests_in(TestLoader().loadByName("tests", recurse=True))
    fast = [test for test in everything if not getattr(test, "is_slow", False)]
    return unittest.TestSuite(fast)
