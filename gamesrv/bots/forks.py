"""On Linux, bots are forked from a small process that knows nothing of any match.

That is much quicker than a new interpreter. It also ends its bots if its owner is killed.
"""

import ctypes
import functools
import gc
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from gamesrv.bots.host import host
from gamesrv.bots.program import Program

assert sys.platform == "linux"

_MOST_BYTES = 2**17
_PR_SET_CHILD_SUBREAPER = 36
_lock = threading.RLock()
_prctl = ctypes.CDLL(None).prctl


class Forked:
    """As much of a Popen as a bot needs."""

    def __init__(self, program: Program, streams: Sequence[int], added: Mapping[str, str]) -> None:
        self.pid: int = _ask((program, added), streams)
        self._status: int | None = None

    def poll(self) -> int | None:
        return self._reap(os.WNOHANG)

    def wait(self) -> int | None:
        return self._reap(0)

    def _reap(self, options: int) -> int | None:
        with _lock:
            if self._status is None:
                self._status = _ask((self.pid, options))
            return self._status


@functools.cache
def _server() -> tuple[socket.socket, subprocess.Popen[bytes]]:
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = sys.executable, "-P", "-m", __name__
        return ours, subprocess.Popen(command, stdin=theirs.fileno(), start_new_session=True)


def _ask(request: object, streams: Sequence[int] = ()) -> Any:
    with _lock:
        channel, _ = _server()
        # A number, since an interrupt may have left an earlier answer unread.
        number = os.urandom(8)
        socket.send_fds(channel, [number + pickle.dumps(request)], streams)
        while answer := channel.recv(_MOST_BYTES):
            if answer.startswith(number):
                return pickle.loads(answer[8:])
    raise ConnectionError("The process that starts bots has ended")


def _serve() -> None:
    channel, running = socket.socket(fileno=0), set()
    # Or a bot's time would pay for collections of all that it inherited.
    gc.freeze()
    try:
        while (received := socket.recv_fds(channel, _MOST_BYTES, 3))[0]:
            data, streams, *_ = received
            answer: int | None
            if streams:
                running.add(answer := os.fork() or _become(streams, *pickle.loads(data[8:])))
                for stream in streams:
                    os.close(stream)
            else:
                pid, status = os.waitpid(*pickle.loads(data[8:]))
                running.discard(pid)
                answer = os.waitstatus_to_exitcode(status) if pid else None
            channel.send(data[:8] + pickle.dumps(answer))
    except ConnectionError:
        pass
    finally:
        for pid in running:
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)


def _become(streams: Sequence[int], program: Program, added: Mapping[str, str]) -> NoReturn:
    try:
        os.setsid()
        # A process that detaches itself then stays in the bot's tree.
        _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        os.chdir(program.folder)
        os.environ.update(added)
        if not program.is_function:
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            os.execv(program.words[0], program.words)
        host(Path(program.words[0]))
    except BaseException:
        traceback.print_exc(limit=0)
    finally:
        os._exit(1)


if __name__ == "__main__":
    _serve()
