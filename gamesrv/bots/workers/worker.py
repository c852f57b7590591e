"""The server's end of one worker process."""

import os
import pickle
import sys
from collections.abc import Hashable
from contextlib import suppress
from typing import Any, Protocol

import attrs
from twisted.internet.defer import Deferred
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamesrv.alarm import Alarm
from gamesrv.bots.workers.process import LENGTH, NUMBER, framed, read_until_the_server_ends

_log = Logger()

_OVERDUE_SECONDS = 1
_IDLE_SECONDS = 30
_LAST_WORDS_SECONDS = 1
_MOST_SHARED = 16
# For each job, so that a loop that prints cannot fill the disk.
_MOST_PRINTED = 16_384
# What a pipe holds on Windows, where Twisted copies all the rest after each partial write.
_PIECE = 4096


class Shared(Hashable, Protocol):
    """What many jobs need, and is costly to send or to load."""

    @property
    def game(self) -> str: ...


@attrs.define
class Job:
    shared: Shared
    call: bytes
    answer: Deferred[Any]
    has_lost_a_worker: bool = False

    def settle(self, outcome: Any) -> None:
        # It has been called if it was cancelled.
        if not self.answer.called:
            (self.answer.errback if isinstance(outcome, Failure) else self.answer.callback)(outcome)


class Owner(Protocol):
    def dispatch(self) -> None:
        """A job has ended, or is overdue."""

    def idled(self, worker: "Worker", /) -> None: ...

    def ended(self, worker: "Worker", reason: Failure, /) -> None: ...


class Worker(ProcessProtocol):
    transport: Any

    def __init__(self, reactor: Any, owner: Owner) -> None:
        self._reactor, self._owner = reactor, owner
        self._received, self._printed = bytearray(), bytearray()
        self._may_print = _MOST_PRINTED
        self._alarm = Alarm(reactor)
        self._gone: Deferred[None] = Deferred()
        #: What the process holds, and the number of each.
        self.shared: dict[Shared, int] = {}
        self.job: Job | None = None
        self.is_overdue = self.is_leaving = False

    def spawn(self, seconds: float) -> None:
        command = [sys.executable, "-P", "-u", "-m", "gamesrv.bots.workers.process", str(seconds)]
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
        self.job, self.is_overdue, self._may_print = job, False, _MOST_PRINTED
        number = self.shared.setdefault(job.shared, len(self.shared))
        data = framed(shared) + framed(NUMBER.pack(number) + job.call)
        self.transport.writeSequence([data[at : at + _PIECE] for at in range(0, len(data), _PIECE)])

    def dismiss(self) -> Deferred[None]:
        """A job in hand gets no answer. Fires when the process has gone."""
        self.job, self.is_leaving = None, True
        with suppress(ProcessExitedAlready):
            self.transport.signalProcess("KILL")
        return self._gone

    def overrun(self) -> str | None:
        """Where the job was, if the process ended because its time was up."""
        if not self._received.startswith(b"Timeout ("):
            return None
        threads = self._received.decode(errors="replace").partition("\n")[2].split("\n\n")
        return "\n".join(one for one in threads if read_until_the_server_ends.__name__ not in one)

    def outReceived(self, data: bytes) -> None:
        received = self._received
        received += data
        while self.job and len(received) >= LENGTH.size:
            end = LENGTH.size + LENGTH.unpack_from(received)[0]
            if len(received) < end:
                return
            message = received[LENGTH.size : end]
            del received[:end]
            if message:
                self._answered(self.job, message)
            elif not self.is_leaving:
                self._alarm.set(_OVERDUE_SECONDS, self._fall_overdue)

    def errReceived(self, data: bytes) -> None:
        if self._may_print > 0:
            self._printed += data[: self._may_print]
            self._may_print -= len(data)
            if self._may_print <= 0:
                self._printed += b" [the rest is left out]\n"
            lines, _, self._printed = self._printed.rpartition(b"\n")
            self._log_printed(lines)

    def processExited(self, reason: Failure) -> None:
        self.is_leaving = True
        # A process that the job began may hold the pipes open.
        self._alarm.set(_LAST_WORDS_SECONDS, self.transport.loseConnection)

    def processEnded(self, reason: Failure) -> None:
        self._alarm.cancel()
        self._log_printed(self._printed)
        self._owner.ended(self, reason)
        self._gone.callback(None)

    def _answered(self, job: Job, message: bytearray) -> None:
        self.job = None
        if len(self.shared) >= _MOST_SHARED:
            # Nothing else unloads code for certain.
            self.dismiss()
        elif not self.is_leaving:
            self._alarm.set(_IDLE_SECONDS, lambda: self._owner.idled(self))
        try:
            succeeded, value = pickle.loads(message)
        except Exception as error:
            succeeded, value = False, error
        job.settle(value if succeeded else Failure(value))
        self._owner.dispatch()

    def _fall_overdue(self) -> None:
        self.is_overdue = True
        self._owner.dispatch()

    def _log_printed(self, lines: bytearray) -> None:
        if lines:
            _log.info("A worker printed: {text}", text=lines.decode(errors="replace"))
