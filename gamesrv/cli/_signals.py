"""Ending as after ^C when told to end in another way."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class _Signalled(BaseException):
    """Not SystemExit, which counts as a bot's own fault when it comes out of one."""


@contextmanager
def exiting_in_order() -> Iterator[None]:
    numbers = [signal.SIGTERM]
    if sys.platform != "win32":
        numbers.append(signal.SIGHUP)

    def end(number: int, _: object) -> None:
        # A terminal that closes may say so twice.
        for one in numbers:
            signal.signal(one, signal.SIG_IGN)
        raise _Signalled(number)

    for number in numbers:
        # As nohup leaves it.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, end)
    try:
        yield
    except _Signalled as signalled:
        sys.exit(128 + signalled.args[0])
