"""One PostgreSQL for the whole run, with a new database for each test."""

import atexit
import functools

from twisted.trial.unittest import SkipTest

from tests.support.services import PostgreSQL, missing


@functools.cache
def _shared():
    server = PostgreSQL().start()
    atexit.register(server.__exit__)
    return server


def postgresql():
    if reason := missing():
        raise SkipTest(reason)
    return _shared()


def new_database():
    """The URL of an empty database. Skips the test where there can be none."""
    return postgresql().new_database()
