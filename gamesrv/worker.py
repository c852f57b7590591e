"""One process of `gamesrv.workers`. It ends when its server does, by finding its pipe closed."""

import os
import pickle
import signal
import struct
import sys
import traceback

from gamesrv.catalog import load_catalog
from gamesrv.record import CannotReplay

JOBS, ANSWERS = 3, 4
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


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # The server's ticks come first.
    os.nice(10)
    load_catalog(sys.argv[1:])
    with os.fdopen(JOBS, "rb") as jobs, os.fdopen(ANSWERS, "wb") as answers:
        while header := jobs.read(LENGTH.size):
            answer = _answer(jobs.read(*LENGTH.unpack(header)))
            answers.write(LENGTH.pack(len(answer)) + answer)
            answers.flush()


if __name__ == "__main__":
    main()
