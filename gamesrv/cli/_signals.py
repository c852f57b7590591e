"""Lets a command clean up after SIGTERM and SIGHUP, as it does after ^C."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class _Signalled(BaseException):
    """A signal has told the command to end.

    SystemExit would not do, since that counts as a bot's own fault when it comes out of a bot.
    """

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


@contextmanager
def exiting_in_order() -> Iterator[None]:
    """Has either signal unwind the block, and then exit with the status that a shell would give."""
    numbers = [signal.SIGTERM]
    if sys.platform != "win32":
        numbers.append(signal.SIGHUP)

    def end(received: int, _frame: object) -> None:
        # A terminal that closes may say so twice, and the second must not cut the cleaning short.
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)
        raise _Signalled(received)

    for number in numbers:
        # A signal that is ignored, as under nohup, stays so.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, end)
    try:
        yield
    except _Signalled as signalled:
        sys.exit(128 + signalled.number)
