"""A bounded pool of processes for bots and replays, since threads would share the GIL."""

import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import attrs
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from gamesrv.workers.process import ANSWERS, JOBS, LENGTH, LIFELINE

T = TypeVar("T")


class WorkerDied(Exception):
    pass


@attrs.define
class _Job:
    call: bytes
    answer: Deferred[Any]
    has_lost_a_worker: bool = False

    def settle(self, outcome: Any) -> None:
        # It has been called if it was cancelled.
        if not self.answer.called:
            (self.answer.errback if isinstance(outcome, Failure) else self.answer.callback)(outcome)


class ProcessPool:
    """Starts its processes when they are first needed. A job may take `seconds`."""

    def __init__(self, reactor: Any, sources: Sequence[str], size: int, seconds: float) -> None:
        self._reactor, self._seconds = reactor, seconds
        self._sources, self._size = sources, size
        self._queue: deque[_Job] = deque()
        self._workers: list[_Worker] = []
        self._is_stopped = False

    def run(self, function: Callable[..., T], /, *args: Any) -> Deferred[T]:
        answer: Deferred[T] = Deferred()
        self._queue.append(_Job(pickle.dumps((function, args)), answer))
        self.dispatch()
        return answer

    def dispatch(self) -> None:
        while self._queue and not self._is_stopped:
            if self._queue[0].answer.called:
                self._queue.popleft()
            elif idle := [worker for worker in self._workers if not worker.job]:
                idle[0].begin(self._queue.popleft())
            elif len(self._workers) >= self._size or not self._spawn():
                return

    def stop(self) -> Deferred[Any]:
        """Jobs in hand get no answer. Fires when the processes have gone."""
        self._is_stopped = True
        return gatherResults([worker.abandon() for worker in self._workers])

    def ended(self, worker: "_Worker", reason: Failure) -> None:
        self._workers.remove(worker)
        if job := worker.job:
            if getattr(reason.value, "signal", None) == signal.SIGALRM:
                job.settle(Failure(WorkerDied(f"The job took more than {self._seconds:g} s")))
            elif job.has_lost_a_worker:
                job.settle(Failure(WorkerDied(f"The worker process died: {reason.value}")))
            else:
                # The job may be blameless, as when the system is short of memory.
                job.has_lost_a_worker = True
                self._queue.appendleft(job)
        self.dispatch()

    def _spawn(self) -> bool:
        """False if the queue must wait for the workers that there are."""
        worker = _Worker(self)
        try:
            self._reactor.spawnProcess(
                worker,
                sys.executable,
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "gamesrv.workers.process",
                    str(self._seconds),
                    *self._sources,
                ],
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                childFDs={LIFELINE: "w", 1: 1, 2: 2, JOBS: "w", ANSWERS: "r"},
            )
        except OSError as error:
            if self._workers:
                return False
            self._queue.popleft().settle(Failure(WorkerDied(f"No worker can start: {error}")))
        else:
            self._workers.append(worker)
        return True


class _Worker(ProcessProtocol):
    transport: Any

    def __init__(self, pool: ProcessPool) -> None:
        self._pool = pool
        self._received = bytearray()
        self._gone: Deferred[None] = Deferred()
        self.job: _Job | None = None

    def begin(self, job: _Job) -> None:
        self.job = job
        # The pipe is gone if the process has just died. The pool hears of that next.
        with suppress(KeyError):
            self.transport.writeToChild(JOBS, LENGTH.pack(len(job.call)) + job.call)

    def childDataReceived(self, childFD: int, data: bytes) -> None:
        received = self._received
        received += data
        size = len(received) - LENGTH.size
        if self.job and size >= 0 and size == LENGTH.unpack_from(received)[0]:
            succeeded, value = pickle.loads(received[LENGTH.size :])
            received.clear()
            job, self.job = self.job, None
            job.settle(value if succeeded else Failure(value))
            self._pool.dispatch()

    def processEnded(self, reason: Failure) -> None:
        self._pool.ended(self, reason)
        self._gone.callback(None)

    def abandon(self) -> Deferred[None]:
        self.job = None
        with suppress(ProcessExitedAlready):
            self.transport.signalProcess("KILL")
        return self._gone
