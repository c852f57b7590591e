import time
from typing import Any


def make_monotonic(reactor: Any) -> None:
    """The reactor times its calls by the wall clock, whose steps would stop or rush them."""
    offset, monotonic = reactor.seconds() - time.monotonic(), time.monotonic
    reactor.seconds = lambda: monotonic() + offset
