"""One process of `gamesrv.bots.workers.pool`. It ends when its server does, or when a job overruns.

A job is two messages on standard input: its shared object, or nothing if that was sent before,
and its call. It gets two on standard output: nothing as it begins, and then its answer.
"""

import faulthandler
import os
import pickle
import signal
import struct
import sys
import threading
import traceback
from queue import SimpleQueue
from typing import BinaryIO

from gamesrv.engine.record import CannotReplay
from gamesrv.protocol.errors import CommandError

LENGTH = struct.Struct("!I")
#: Begins a call, and says which shared object it takes. They are numbered as they are sent.
NUMBER = struct.Struct("!H")
_LOADING_SECONDS = 60


def framed(message: bytes) -> bytes:
    return LENGTH.pack(len(message)) + message


class _Runner:
    def __init__(self, answers: BinaryIO, seconds: float) -> None:
        self._answers, self._seconds = answers, seconds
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
            answer = pickle.dumps((True, function(self._shared[number], *args)))
        except (CannotReplay, CommandError) as error:
            answer = pickle.dumps((False, error))
        except BaseException:
            # As text, since neither a traceback nor every exception can be pickled.
            answer = pickle.dumps((False, RuntimeError(traceback.format_exc())))
        self._send(answer)

    def _limit(self, seconds: float) -> None:
        # This needs no GIL, so it holds even in C code. The traceback takes the answer's place.
        faulthandler.dump_traceback_later(seconds, exit=True, file=self._answers)

    def _send(self, message: bytes) -> None:
        faulthandler.cancel_dump_traceback_later()
        self._answers.write(framed(message))
        self._answers.flush()


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Leaves a job nothing to read, and sends what it prints to standard error."""
    jobs, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    return jobs, answers


def read_until_the_server_ends(jobs: BinaryIO, messages: SimpleQueue[bytes]) -> None:
    try:
        while header := jobs.read(LENGTH.size):
            messages.put(jobs.read(*LENGTH.unpack(header)))
    finally:
        os._exit(0)


def main() -> None:
    # A terminal and systemd signal every process, but the server must first save its matches.
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, signal.SIG_IGN)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    else:
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        # The server's ticks come first.
        os.nice(10)
    jobs, answers = _take_standard_streams()
    messages: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=read_until_the_server_ends, args=(jobs, messages), daemon=True).start()
    runner = _Runner(answers, float(sys.argv[1]))
    while True:
        runner.run(messages.get(), messages.get())


if __name__ == "__main__":
    main()
