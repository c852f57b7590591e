"""Keeps the reactor's time steady when the wall clock is set."""

import time
from typing import Any


def make_monotonic(reactor: Any) -> None:
    """Give the reactor a monotonic clock, which starts at the present time.

    By itself it times its calls by the wall clock, whose steps would stop or rush them.
    """
    # On Windows before Python 3.13, time.monotonic moves in steps of 16 ms.
    monotonic = time.perf_counter
    offset = reactor.seconds() - monotonic()
    reactor.seconds = lambda: monotonic() + offset
