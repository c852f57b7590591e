"""One process of `gamesrv.bots.workers.pool`. It ends when its server does, or when a job overruns.

A job is two messages on standard input. The first is its shared object, and is empty if that was
sent before. The second is its call. The worker sends two back on standard output: an empty one as
the job begins, and then the answer, which is a pickle of whether it succeeded and its value.
"""

import faulthandler
import os
import pickle
import struct
import sys
import traceback
from collections.abc import Iterator
from typing import BinaryIO

from gamesrv.bots.supervision import ignore_stop_signals, listen_to_parent, take_standard_streams
from gamesrv.engine.record import CannotReplay
from gamesrv.protocol.errors import CommandError

#: Each message begins with its length.
LENGTH = struct.Struct("!I")
#: A call begins with the number of its shared object. Those are numbered as they are first sent.
NUMBER = struct.Struct("!H")
_LOADING_SECONDS = 60


def framed(message: bytes) -> bytes:
    return LENGTH.pack(len(message)) + message


class _Runner:
    """Runs one job after another, and keeps their shared objects."""

    def __init__(self, answers: BinaryIO, seconds: float) -> None:
        self._answers = answers
        self._seconds = seconds
        #: The shared objects by number: those that have yet to load, and those that have loaded.
        self._pickled: dict[int, bytes] = {}
        self._shared: dict[int, object] = {}

    def run(self, shared: bytes, call: bytes) -> None:
        [number] = NUMBER.unpack_from(call)
        if shared:
            self._pickled[number] = shared
        self._limit(max(self._seconds, _LOADING_SECONDS))
        try:
            if number not in self._shared:
                self._shared[number] = pickle.loads(self._pickled[number])
                del self._pickled[number]
            function, args = pickle.loads(call[NUMBER.size :])
            self._send(b"")
            self._limit(self._seconds)
            value = function(self._shared[number], *args)
            answer = pickle.dumps((True, value))
        except (CannotReplay, CommandError) as error:
            answer = pickle.dumps((False, error))
        except BaseException:
            # The error goes as text, since tracebacks and some exceptions cannot be pickled.
            answer = pickle.dumps((False, RuntimeError(traceback.format_exc())))
        self._send(answer)

    def _limit(self, seconds: float) -> None:
        """Allows so many seconds until the next `_send`.

        After that time, the process ends, and the server gets a traceback in place of a message.
        """
        # faulthandler needs no GIL, so the limit holds even in C code.
        faulthandler.dump_traceback_later(seconds, exit=True, file=self._answers)

    def _send(self, message: bytes) -> None:
        faulthandler.cancel_dump_traceback_later()
        self._answers.write(framed(message))
        self._answers.flush()


def _messages_in(stream: BinaryIO) -> Iterator[bytes]:
    while header := stream.read(LENGTH.size):
        [length] = LENGTH.unpack(header)
        yield stream.read(length)


def main() -> None:
    # A server that is told to stop must first save its matches. It ends its workers itself.
    ignore_stop_signals()
    if sys.platform != "win32":
        # The server's ticks come first.
        os.nice(10)
    from_server, to_server = take_standard_streams()
    jobs = os.fdopen(from_server, "rb")
    answers = os.fdopen(to_server, "wb")
    inbox = listen_to_parent(_messages_in(jobs), end=lambda: os._exit(0))
    runner = _Runner(answers, seconds=float(sys.argv[1]))
    while True:
        shared = inbox.get()
        call = inbox.get()
        runner.run(shared, call)


if __name__ == "__main__":
    main()
