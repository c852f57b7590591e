import time
from typing import Any


def make_monotonic(reactor: Any) -> None:
    """The reactor times its calls by the wall clock, whose steps would stop or rush them."""
    # On Windows before Python 3.13, time.monotonic moves in steps of 16 ms.
    offset, monotonic = reactor.seconds() - time.perf_counter(), time.perf_counter
    reactor.seconds = lambda: monotonic() + offset
