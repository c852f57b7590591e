"""A bounded pool of processes, in which no game waits for another's jobs."""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import attrs
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from gamesrv.engine.version import Version
from gamesrv.workers.process import LENGTH

T = TypeVar("T")

_SLOW_SECONDS = 1
# A worker never unloads a version, so it is replaced once it has met so many.
_MOST_VERSIONS = 16
_KEPT_OUTPUT_BYTES = 4096


class WorkerDied(Exception):
    pass


@attrs.define
class _Job:
    function: Callable[..., object]
    version: Version
    args: tuple[object, ...]
    answer: Deferred[Any]
    began: float = 0
    has_lost_a_worker: bool = False

    def settle(self, outcome: Any) -> None:
        # It has been called if it was cancelled.
        if not self.answer.called:
            (self.answer.errback if isinstance(outcome, Failure) else self.answer.callback)(outcome)


class ProcessPool:
    """Starts its processes when they are first needed. A job may take `seconds`.

    Each game may keep `size` of them busy, and `spare` more while its jobs are slow.
    """

    def __init__(self, reactor: Any, size: int, seconds: float, spare: int = 0) -> None:
        self._reactor, self._seconds, self._size, self._spare = reactor, seconds, size, spare
        self._queues: dict[str, deque[_Job]] = {}
        self._workers: list[_Worker] = []
        self._retry: Any = None
        self._is_stopped = False

    def run(self, function: Callable[..., T], version: Version, /, *args: Any) -> Deferred[T]:
        answer: Deferred[T] = Deferred()
        self._queues.setdefault(version.game, deque()).append(_Job(function, version, args, answer))
        self.dispatch()
        return answer

    def dispatch(self) -> None:
        if self._is_stopped:
            return
        for worker in self._idle():
            if len(worker.known) >= _MOST_VERSIONS:
                worker.abandon()
        for game, queue in list(self._queues.items()):
            while queue and (queue[0].answer.called or self._has_room(game)):
                if queue[0].answer.called:
                    queue.popleft()
                elif idle := self._idle():
                    idle[0].begin(queue.popleft(), self._reactor.seconds())
                elif not self._spawn(queue):
                    break
        for worker in self._idle()[self._size + self._spare :]:
            worker.abandon()
        if self._spare and any(self._queues.values()) and not self._retry:
            self._retry = self._reactor.callLater(_SLOW_SECONDS / 2, self._dispatch_again)

    def stop(self) -> Deferred[Any]:
        """Jobs in hand get no answer. Fires when the processes have gone."""
        self._is_stopped = True
        if self._retry:
            self._retry.cancel()
            self._retry = None
        return gatherResults([worker.abandon() for worker in self._workers])

    def ended(self, worker: "_Worker", reason: Failure) -> None:
        self._workers.remove(worker)
        if job := worker.job:
            if self._reactor.seconds() - job.began >= self._seconds:
                where = worker.output.decode(errors="replace").rpartition("Timeout (")[2]
                problem = f"The job took more than {self._seconds:g} s"
                job.settle(Failure(WorkerDied("\n".join([problem, *where.splitlines()[1:]]))))
            elif job.has_lost_a_worker:
                job.settle(Failure(WorkerDied(f"The worker process died: {reason.value}")))
            else:
                # The job may be blameless, as when the system is short of memory.
                job.has_lost_a_worker = True
                self._queues[job.version.game].appendleft(job)
        self.dispatch()

    def _dispatch_again(self) -> None:
        self._retry = None
        self.dispatch()

    def _idle(self) -> list["_Worker"]:
        return [worker for worker in self._workers if not (worker.job or worker.is_abandoned)]

    def _has_room(self, game: str) -> bool:
        jobs = [one.job for one in self._workers if one.job and one.job.version.game == game]
        slow: int = sum(self._reactor.seconds() - job.began > _SLOW_SECONDS for job in jobs)
        return len(jobs) < self._size + min(slow, self._spare)

    def _spawn(self, queue: deque[_Job]) -> bool:
        """False if the queue must wait for the workers that there are."""
        command = [sys.executable, "-P", "-m", "gamesrv.workers.process", str(self._seconds)]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        try:
            self._reactor.spawnProcess(worker := _Worker(self), command[0], command, environment)
        except OSError as error:
            if self._workers:
                return False
            queue.popleft().settle(Failure(WorkerDied(f"No worker can start: {error}")))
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
        #: The versions that it has been sent, which may be large and slow to load.
        self.known: set[tuple[str, str]] = set()
        #: The last that it printed.
        self.output = b""
        self.is_abandoned = False

    def begin(self, job: _Job, now: float) -> None:
        self.job, job.began, key = job, now, (job.version.game, job.version.name)
        version = None if key in self.known else job.version
        self.known.add(key)
        call = pickle.dumps((key, version)) + pickle.dumps((job.function, job.args))
        self.transport.write(LENGTH.pack(len(call)) + call)

    def outReceived(self, data: bytes) -> None:
        received = self._received
        received += data
        size = len(received) - LENGTH.size
        if self.job and size >= 0 and size == LENGTH.unpack_from(received)[0]:
            succeeded, value = pickle.loads(received[LENGTH.size :])
            received.clear()
            job, self.job = self.job, None
            job.settle(value if succeeded else Failure(value))
            self._pool.dispatch()

    def errReceived(self, data: bytes) -> None:
        self.output = (self.output + data)[-_KEPT_OUTPUT_BYTES:]
        sys.stdout.write(data.decode(errors="replace"))

    def processEnded(self, reason: Failure) -> None:
        self._pool.ended(self, reason)
        self._gone.callback(None)

    def abandon(self) -> Deferred[None]:
        self.job, self.is_abandoned = None, True
        with suppress(ProcessExitedAlready):
            self.transport.signalProcess("KILL")
        return self._gone
