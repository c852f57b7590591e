"""Shares worker processes among games, so that no game's jobs wait behind another's."""

import pickle
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any, TypeVar

from twisted.internet.defer import Deferred, gatherResults
from twisted.python.failure import Failure

from gamesrv.bots.workers.worker import Job, Shared, Worker

T = TypeVar("T")

# So many of a game's jobs may be overdue, and perhaps hung, without using up its share.
_MOST_OVERDUE = 3
# When the jobs in hand would fill so many games' shares, a game gets only one worker.
_FULL_SHARES = 4


class WorkerDied(Exception):
    pass


class Overran(WorkerDied, TimeoutError):
    pass


class ProcessPool:
    """Starts its processes when they are first needed.

    Each game may keep `size` of them busy, and a job may take `seconds`.
    """

    def __init__(self, reactor: Any, size: int, seconds: float) -> None:
        self._reactor, self._size, self._seconds = reactor, size, seconds
        self._queues: defaultdict[str, deque[Job]] = defaultdict(deque)
        self._workers: list[Worker] = []
        self._is_stopped = False

    def run(self, function: Callable[..., T], shared: Shared, /, *args: Any) -> Deferred[T]:
        """Calls `function(shared, *args)` in a worker, which keeps `shared` for later jobs."""
        answer: Deferred[T] = Deferred()
        self._queues[shared.game].append(Job(shared, pickle.dumps((function, args)), answer))
        self.dispatch()
        return answer

    def dispatch(self) -> None:
        for game, queue in tuple(self._queues.items()):
            while queue and not self._is_stopped and self._has_room(game):
                if queue[0].answer.called:
                    queue.popleft()
                    continue
                try:
                    worker = self._worker_for(queue[0].shared)
                except OSError as error:
                    if self._workers:
                        return
                    queue.popleft().settle(Failure(WorkerDied(f"No worker can start: {error}")))
                else:
                    worker.begin(queue.popleft())

    def stop(self) -> Deferred[Any]:
        """Jobs in hand get no answer. Fires when the processes have gone."""
        self._is_stopped = True
        return gatherResults([worker.dismiss() for worker in self._workers])

    def idled(self, worker: Worker) -> None:
        if len(self._idle()) > self._size:
            worker.dismiss()

    def ended(self, worker: Worker, reason: Failure) -> None:
        self._workers.remove(worker)
        if job := worker.job:
            if (place := worker.overrun()) is not None:
                error = Overran(f"The job took more than {self._seconds:g} s\n{place}")
                job.settle(Failure(error))
            elif job.has_lost_a_worker:
                job.settle(Failure(WorkerDied(f"The worker process died: {reason.value}")))
            else:
                # The job may be blameless, as when the system is short of memory.
                job.has_lost_a_worker = True
                self._queues[job.shared.game].appendleft(job)
        self.dispatch()

    def _has_room(self, game: str) -> bool:
        own = [one for one in self._workers if one.job and one.job.shared.game == game]
        busy = sum(worker.job is not None for worker in self._workers)
        if busy >= _FULL_SHARES * (self._size + _MOST_OVERDUE):
            return not own
        return len(own) < self._size + min(sum(one.is_overdue for one in own), _MOST_OVERDUE)

    def _idle(self) -> list[Worker]:
        return [worker for worker in self._workers if not (worker.job or worker.is_leaving)]

    def _worker_for(self, shared: Shared) -> Worker:
        if idle := self._idle():
            return max(idle, key=lambda worker: shared in worker.shared)
        worker = Worker(self._reactor, self)
        worker.spawn(self._seconds)
        self._workers.append(worker)
        return worker
