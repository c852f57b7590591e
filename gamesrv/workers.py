"""A bounded pool of processes for bots and replays, since threads would share the GIL."""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from gamesrv.worker import ANSWERS, JOBS, LENGTH

T = TypeVar("T")
_Job = tuple[bytes, Deferred[Any]]


class WorkerDied(Exception):
    pass


class ProcessPool:
    """Starts its processes when they are first needed."""

    def __init__(self, reactor: Any, sources: Sequence[str], size: int, seconds: float) -> None:
        self.reactor, self.seconds = reactor, seconds
        self._sources, self._size = sources, size
        self._queue: deque[_Job] = deque()
        self._workers: list[_Worker] = []

    def run(self, function: Callable[..., T], /, *args: Any) -> Deferred[T]:
        answer: Deferred[T] = Deferred()
        self._queue.append((pickle.dumps((function, args)), answer))
        self.dispatch()
        return answer

    def dispatch(self) -> None:
        while self._queue:
            if self._queue[0][1].called:
                # Cancelled.
                self._queue.popleft()
            elif idle := [worker for worker in self._workers if worker.is_idle]:
                idle[0].begin(*self._queue.popleft())
            elif len(self._workers) < self._size:
                self._spawn()
            else:
                return

    def stop(self) -> None:
        self._size = 0
        self._queue.clear()
        for worker in self._workers:
            worker.abandon()

    def ended(self, worker: "_Worker") -> None:
        self._workers.remove(worker)
        self.dispatch()

    def _spawn(self) -> None:
        self._workers.append(worker := _Worker(self))
        self.reactor.spawnProcess(
            worker,
            sys.executable,
            [sys.executable, "-P", "-m", "gamesrv.worker", *self._sources],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            childFDs={1: 1, 2: 2, JOBS: "w", ANSWERS: "r"},
        )


class _Worker(ProcessProtocol):
    transport: Any

    def __init__(self, pool: ProcessPool) -> None:
        self._pool = pool
        self._received = bytearray()
        self._answer: Deferred[Any] | None = None
        self._timeout: Any = None
        self.is_idle = True

    def begin(self, job: bytes, answer: Deferred[Any]) -> None:
        self.is_idle, self._answer = False, answer
        self._timeout = self._pool.reactor.callLater(self._pool.seconds, self._kill)
        self.transport.writeToChild(JOBS, LENGTH.pack(len(job)) + job)

    def childDataReceived(self, childFD: int, data: bytes) -> None:
        received = self._received
        received += data
        if (
            len(received) >= LENGTH.size
            and len(received) - LENGTH.size == LENGTH.unpack_from(received)[0]
        ):
            succeeded, value = pickle.loads(received[LENGTH.size :])
            received.clear()
            self.is_idle = bool(self._timeout and self._timeout.active())
            self._settle(value if succeeded else Failure(value))
            self._pool.dispatch()

    def processEnded(self, reason: Failure) -> None:
        self.is_idle = False
        problem = f"The worker process died, or took more than {self._pool.seconds:g} s"
        self._settle(Failure(WorkerDied(problem)))
        self._pool.ended(self)

    def abandon(self) -> None:
        self._answer = None
        self._settle(None)
        self._kill()

    def _settle(self, outcome: object) -> None:
        if self._timeout and self._timeout.active():
            self._timeout.cancel()
        answer, self._answer = self._answer, None
        if answer and not answer.called:
            answer.errback(outcome) if isinstance(outcome, Failure) else answer.callback(outcome)

    def _kill(self) -> None:
        with suppress(ProcessExitedAlready):
            self.transport.signalProcess("KILL")
