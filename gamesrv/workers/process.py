"""One process of `gamesrv.workers.pool`. It ends when its server does, or when a job overruns."""

import os
import pickle
import signal
import struct
import sys
import threading
import traceback

from gamesrv.engine.catalog import load_catalog
from gamesrv.engine.record import CannotReplay

LIFELINE, JOBS, ANSWERS = 0, 3, 4
_LOADING_SECONDS = 60
LENGTH = struct.Struct("!I")


def _answer(job: bytes) -> bytes:
    try:
        function, args = pickle.loads(job)
        return pickle.dumps((True, function(*args)))
    except CannotReplay as error:
        return pickle.dumps((False, error))
    except Exception:
        # As text, since neither a traceback nor every exception can be pickled.
        return pickle.dumps((False, RuntimeError(traceback.format_exc())))


def _die_with_the_server() -> None:
    # Nothing is ever written to it, so this returns when the server's end closes.
    os.read(LIFELINE, 1)
    os._exit(0)


def main() -> None:
    seconds, *sources = sys.argv[1:]
    # A terminal and systemd signal every process, but the server must first save its matches.
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, signal.SIG_IGN)
    for fatal in signal.SIGPIPE, signal.SIGALRM:
        signal.signal(fatal, signal.SIG_DFL)
    # The server's ticks come first.
    os.nice(10)
    threading.Thread(target=_die_with_the_server, daemon=True).start()
    signal.alarm(_LOADING_SECONDS)
    load_catalog(sources)
    signal.alarm(0)
    with os.fdopen(JOBS, "rb") as jobs, os.fdopen(ANSWERS, "wb") as answers:
        while header := jobs.read(LENGTH.size):
            job = jobs.read(*LENGTH.unpack(header))
            # The kernel keeps the time, which holds even in C code or while the server stalls.
            signal.setitimer(signal.ITIMER_REAL, float(seconds))
            answer = _answer(job)
            signal.setitimer(signal.ITIMER_REAL, 0)
            answers.write(LENGTH.pack(len(answer)) + answer)
            answers.flush()


if __name__ == "__main__":
    main()
