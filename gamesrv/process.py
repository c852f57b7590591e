"""The server as a process of its system: its pid file, and the signals that stop it."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any

import psutil
from twisted.logger import Logger

_log = Logger(namespace="gamesrv")


def remove_stale(pid_file: Path) -> None:
    """Remove a pid file, unless it names another twistd that is running.

    After a crash, twistd would take any process that has since got the pid for a server.
    """
    with suppress(OSError, ValueError, psutil.Error):
        pid = int(pid_file.read_text())
        if pid != os.getpid() and "twistd" in " ".join(psutil.Process(pid).cmdline()):
            return
    with suppress(OSError):
        pid_file.unlink()


def stop_on_signals(reactor: Any) -> None:
    """Have the first signal to stop end a running reactor, and ignore any that follow.

    The reactor's own handlers know no SIGHUP, and fail when they run twice.
    """
    handlers = {signal.SIGINT: reactor.sigInt, signal.SIGTERM: reactor.sigTerm}

    def hang_up(number: int) -> None:
        _log.info("Received SIGHUP, which counts as SIGTERM")
        reactor.sigTerm(signal.SIGTERM)

    if sys.platform == "win32":
        handlers[signal.SIGBREAK] = reactor.sigBreak
    else:
        handlers[signal.SIGHUP] = hang_up

    def stop_once(number: int, frame: FrameType | None) -> None:
        if handler := handlers.get(signal.Signals(number)):
            handlers.clear()
            handler(number)

    for number in tuple(handlers):
        # A signal that is being ignored, as SIGHUP is under nohup, stays ignored.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop_once)
