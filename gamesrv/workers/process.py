"""One process of the pool. It ends when its server does, or when a job overruns."""

import faulthandler
import io
import os
import pickle
import queue
import signal
import struct
import sys
import threading
import traceback
from typing import BinaryIO

from gamesrv.engine.record import CannotReplay

LENGTH = struct.Struct("!I")


def _answer(job: BinaryIO, versions: dict[object, object]) -> bytes:
    try:
        # A version comes only the first time.
        key, version = pickle.load(job)
        version = versions.setdefault(key, version)
        function, args = pickle.load(job)
        return pickle.dumps((True, function(version, *args)))
    except CannotReplay as error:
        return pickle.dumps((False, error))
    except BaseException:
        # As text, since neither a traceback nor every exception can be pickled.
        return pickle.dumps((False, RuntimeError(traceback.format_exc())))


def _read(source: BinaryIO, jobs: "queue.SimpleQueue[bytes]") -> None:
    while len(header := source.read(LENGTH.size)) == LENGTH.size:
        jobs.put(source.read(*LENGTH.unpack(header)))
    # The server has gone.
    os._exit(0)


def main() -> None:
    seconds = float(sys.argv[1])
    # A terminal and systemd signal every process, but the server must first save its matches.
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, signal.SIG_IGN)
    # The server's ticks come first.
    if hasattr(os, "nice"):
        os.nice(10)
    # The pipes are for jobs alone, whatever a bot reads or prints.
    source, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read, args=(source, jobs), daemon=True).start()
    versions: dict[object, object] = {}
    while job := jobs.get():
        # This needs no signal and no GIL, so it holds in C code too.
        faulthandler.dump_traceback_later(seconds, exit=True, file=2)
        answer = _answer(io.BytesIO(job), versions)
        faulthandler.cancel_dump_traceback_later()
        answers.write(LENGTH.pack(len(answer)) + answer)
        answers.flush()


if __name__ == "__main__":
    main()
