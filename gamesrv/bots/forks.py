"""On Linux, bots are forked from a small process that knows nothing of any match.

Forking is much quicker than starting an interpreter. That process, the fork server, also ends its
bots if its owner is killed.

The owner sends it requests on a socket: a random tag, and then a pickle. A request that comes with
three file descriptors starts a bot, and any other waits for one. The answer has the same tag.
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
from pathlib import Path
from typing import Any, NoReturn

from gamesrv.bots.host import host
from gamesrv.bots.program import Program
from gamesrv.bots.supervision import PYTHON, kill_group, move_apart, start_apart

assert sys.platform == "linux"

_MOST_BYTES = 2**17
_TAG_BYTES = 8
_PR_SET_CHILD_SUBREAPER = 36
_lock = threading.RLock()
_prctl = ctypes.CDLL(None).prctl


class Forked:
    """A bot that the fork server has started. It has as much of Popen as `BotProcess` uses."""

    def __init__(
        self, program: Program, streams: Sequence[int], variables: Mapping[str, str]
    ) -> None:
        self.pid: int = _ask((program, variables), streams)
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
    """Starts the fork server when it is first needed. Gives the socket to it, and its process."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        process = start_apart([*PYTHON, "-m", __name__], stdin=theirs.fileno())
    return ours, process


def _ask(request: object, streams: Sequence[int] = ()) -> Any:
    """Sends the fork server a request, and waits for the answer."""
    with _lock:
        channel, _ = _server()
        # An interrupt may have left an earlier answer unread. The tag tells ours from that one.
        tag = os.urandom(_TAG_BYTES)
        socket.send_fds(channel, [tag + pickle.dumps(request)], streams)
        while answer := channel.recv(_MOST_BYTES):
            if answer.startswith(tag):
                return pickle.loads(answer[_TAG_BYTES:])
    raise ConnectionError("The process that starts bots has ended")


def _serve() -> None:
    """Answers requests until the owner has gone, and then kills the bots that are left."""
    channel = socket.socket(fileno=0)
    running: set[int] = set()
    # Otherwise a bot would be charged for garbage collections of all that it inherited.
    gc.freeze()
    try:
        while True:
            data, streams, _flags, _address = socket.recv_fds(channel, _MOST_BYTES, maxfds=3)
            if not data:
                break
            tag = data[:_TAG_BYTES]
            request = pickle.loads(data[_TAG_BYTES:])
            answer: int | None
            if streams:
                program, variables = request
                answer = _fork(program, streams, variables)
                running.add(answer)
            else:
                pid, options = request
                ended, status = os.waitpid(pid, options)
                running.discard(ended)
                answer = os.waitstatus_to_exitcode(status) if ended else None
            channel.send(tag + pickle.dumps(answer))
    except ConnectionError:
        pass
    finally:
        for pid in running:
            kill_group(pid)


def _fork(program: Program, streams: Sequence[int], variables: Mapping[str, str]) -> int:
    """Starts a bot, and gives its process's id."""
    pid = os.fork()
    if pid == 0:
        _become(program, streams, variables)
    for stream in streams:
        os.close(stream)
    return pid


def _become(program: Program, streams: Sequence[int], variables: Mapping[str, str]) -> NoReturn:
    """Turns this process, which has just been forked, into the bot."""
    try:
        move_apart()
        # The bot adopts its orphaned descendants, so one that detaches itself stays in the tree.
        _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        os.chdir(program.folder)
        os.environ.update(variables)
        if program.is_function:
            host(Path(program.words[0]))
        else:
            # Python ignores this signal, and the program would inherit that.
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            os.execv(program.words[0], program.words)
    except BaseException:
        traceback.print_exc(limit=0)
    finally:
        os._exit(1)


if __name__ == "__main__":
    _serve()
