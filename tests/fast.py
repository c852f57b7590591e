"""The tests that run in their own process: python -m twisted.trial --jobs 2 tests.fast

A test class that starts servers, browsers or other programs stays out by setting
`needs_processes = True`. The shared base classes for such tests already do.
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
    in_process = [test for test in everything if not getattr(test, "needs_processes", False)]
    return unittest.TestSuite(in_process)
