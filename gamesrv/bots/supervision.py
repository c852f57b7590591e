"""What our child processes share: a player's bot, a server's worker and a contest's worker.

Each is kept from the terminal's signals, so that its parent decides when it ends, and none should
outlive that parent. How the parent talks to its child and limits it is the parent's own affair.
Children import this module as they start, so it needs only the standard library.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")

#: The start of a command that runs one of our modules. With -P, no file in the current folder
#: can take the place of a module.
PYTHON = (sys.executable, "-P")


def start_apart(command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Starts a child that the terminal's ^C does not reach. The options are those of Popen."""
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(command, creationflags=flags, **options)
    return subprocess.Popen(command, start_new_session=True, **options)


def move_apart() -> None:
    """Keeps the terminal's ^C from this process, where `start_apart` could not start it."""
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        os.setsid()


def ignore_stop_signals() -> None:
    """Has this process ignore all that asks it to stop.

    Moving apart is not enough under systemd, which signals every process of a service.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    else:
        signal.signal(signal.SIGHUP, signal.SIG_IGN)


def kill_group(leader: int) -> None:
    """Kills a child that is apart, and with it its process group. On Windows, this does nothing."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def take_standard_streams() -> tuple[int, int]:
    """Gives new descriptors for the pipes from and to the parent, which no other code then uses.

    Other code in this process finds nothing to read, and what it prints goes to standard error.
    """
    from_parent = os.dup(0)
    to_parent = os.dup(1)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    return from_parent, to_parent


def listen_to_parent(messages: Iterable[T], end: Callable[[], NoReturn]) -> SimpleQueue[T]:
    """Gives a queue of the parent's messages, and calls `end` when they run out.

    A pipe closes however the parent ends. A thread reads it, so that even a busy child notices.
    """
    inbox: SimpleQueue[T] = SimpleQueue()
    in_thread(read_until_the_parent_ends, messages, inbox, end)
    return inbox


def read_until_the_parent_ends(
    messages: Iterable[T], inbox: SimpleQueue[T], end: Callable[[], NoReturn]
) -> None:
    try:
        for message in messages:
            inbox.put(message)
    finally:
        end()


def in_thread(function: Callable[..., None], *args: object) -> threading.Thread:
    """Calls the function in a new thread, which does not keep the process alive."""
    thread = threading.Thread(target=function, args=args, daemon=True)
    thread.start()
    return thread
