"""The server's end of one worker process."""

import os
import pickle
import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, Protocol

import attrs
from twisted.internet.defer import Deferred
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.interfaces import IProcessTransport
from twisted.internet.protocol import ProcessProtocol
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamesrv.alarm import Alarm
from gamesrv.bots.supervision import PYTHON, read_until_the_parent_ends
from gamesrv.bots.workers.process import LENGTH, NUMBER, framed

_log = Logger()

# A job that has run for so long is overdue, and may have hung.
_OVERDUE_SECONDS = 1
_IDLE_SECONDS = 30
# How long the pipes of a process that has exited are still read.
_LAST_WORDS_SECONDS = 1
# A worker that holds so many shared objects is replaced.
_MOST_SHARED = 16
# The bytes that one job may print, so that a loop that prints cannot fill the disk.
_MOST_PRINTED = 16_384
# Jobs are written in pieces of the size that a pipe holds on Windows, because there Twisted copies
# all the rest after each partial write.
_PIECE = 4096


class Shared(Hashable, Protocol):
    """Something that many jobs need and that is costly to send or load, such as a Version."""

    @property
    def game(self) -> str: ...


@attrs.define
class Job:
    """A call for a worker to make, and the Deferred that waits for its outcome."""

    shared: Shared
    #: A pickle of the function and its further arguments.
    call: bytes
    answer: Deferred[Any]
    #: Whether a worker has died with this job already.
    has_lost_a_worker: bool = False

    def settle(self, outcome: object) -> None:
        """Fires the answer with a value or a Failure, unless the job was cancelled."""
        if self.answer.called:
            return
        if isinstance(outcome, Failure):
            self.answer.errback(outcome)
        else:
            self.answer.callback(outcome)


class Worker(ProcessProtocol):
    """Sends a worker process one job at a time, and reads what comes back.

    It calls `on_room` when its job has ended or is overdue, so that another may begin; `on_idle`
    when it has long had no job; and `on_ended` when the process has gone.
    """

    transport: IProcessTransport

    def __init__(
        self,
        reactor: Any,
        *,
        on_room: Callable[[], None],
        on_idle: Callable[["Worker"], None],
        on_ended: Callable[["Worker", Failure], None],
    ) -> None:
        self._reactor = reactor
        self._on_room = on_room
        self._on_idle = on_idle
        self._on_ended = on_ended
        #: What has come of an unfinished message, and of an unfinished printed line.
        self._received = bytearray()
        self._printed = bytearray()
        #: How many more bytes the present job may print.
        self._may_print = _MOST_PRINTED
        self._alarm = Alarm(reactor)
        self._gone: Deferred[None] = Deferred()
        #: The shared objects that the process holds, and the number of each.
        self.shared: dict[Shared, int] = {}
        self.job: Job | None = None
        self.is_overdue = False
        #: Whether the process has exited or been killed, and so can take no job.
        self.is_leaving = False

    def spawn(self, seconds: float) -> None:
        """Starts the process, which allows each job so many seconds."""
        command = [*PYTHON, "-u", "-m", "gamesrv.bots.workers.process", str(seconds)]
        env = {
            **os.environ,
            "PYTHONPATH": os.pathsep.join(sys.path),
            "PYTHONIOENCODING": "utf-8:backslashreplace",
        }
        self._reactor.spawnProcess(self, sys.executable, command, env=env)

    def begin(self, job: Job) -> None:
        try:
            shared = b"" if job.shared in self.shared else pickle.dumps(job.shared)
        except Exception:
            job.settle(Failure())
            return
        self._alarm.cancel()
        self.job = job
        self.is_overdue = False
        self._may_print = _MOST_PRINTED
        number = self.shared.setdefault(job.shared, len(self.shared))
        data = framed(shared) + framed(NUMBER.pack(number) + job.call)
        pieces = [data[start : start + _PIECE] for start in range(0, len(data), _PIECE)]
        self.transport.writeSequence(pieces)

    def dismiss(self) -> Deferred[None]:
        """Kills the process, and fires when it has gone. A job in hand gets no answer."""
        self.job = None
        self.is_leaving = True
        with suppress(ProcessExitedAlready):
            self.transport.signalProcess("KILL")
        return self._gone

    def overrun(self) -> str | None:
        """Gives the job's traceback, if the process ended because the job's time was up."""
        # faulthandler writes this heading, and then a paragraph for each thread.
        if not self._received.startswith(b"Timeout ("):
            return None
        _heading, _, dump = self._received.decode(errors="replace").partition("\n")
        # The thread that reads the server's messages has nothing to do with the job.
        listener = read_until_the_parent_ends.__name__
        return "\n".join(thread for thread in dump.split("\n\n") if listener not in thread)

    def outReceived(self, data: bytes) -> None:
        received = self._received
        received += data
        while self.job and len(received) >= LENGTH.size:
            [length] = LENGTH.unpack_from(received)
            end = LENGTH.size + length
            if len(received) < end:
                return
            message = received[LENGTH.size : end]
            del received[:end]
            if message:
                self._answered(self.job, message)
            elif not self.is_leaving:
                # An empty message says that the job has loaded, and begins.
                self._alarm.set(_OVERDUE_SECONDS, self._fall_overdue)

    def errReceived(self, data: bytes) -> None:
        if self._may_print <= 0:
            return
        self._printed += data[: self._may_print]
        self._may_print -= len(data)
        if self._may_print <= 0:
            self._printed += b" [the rest is left out]\n"
        whole_lines, _, unfinished_line = self._printed.rpartition(b"\n")
        self._printed = unfinished_line
        self._log_printed(whole_lines)

    def processExited(self, reason: Failure) -> None:
        self.is_leaving = True
        # A process that the job began may hold the pipes open.
        self._alarm.set(_LAST_WORDS_SECONDS, self.transport.loseConnection)

    def processEnded(self, reason: Failure) -> None:
        self._alarm.cancel()
        self._log_printed(self._printed)
        self._on_ended(self, reason)
        self._gone.callback(None)

    def _answered(self, job: Job, message: bytearray) -> None:
        self.job = None
        if len(self.shared) >= _MOST_SHARED:
            # Only the end of its process is sure to unload a game's code.
            self.dismiss()
        elif not self.is_leaving:
            self._alarm.set(_IDLE_SECONDS, self._on_idle, self)
        try:
            succeeded, value = pickle.loads(message)
        except Exception as error:
            succeeded = False
            value = error
        job.settle(value if succeeded else Failure(value))
        self._on_room()

    def _fall_overdue(self) -> None:
        self.is_overdue = True
        self._on_room()

    def _log_printed(self, lines: bytearray) -> None:
        if lines:
            _log.info("A worker printed: {text}", text=lines.decode(errors="replace"))
