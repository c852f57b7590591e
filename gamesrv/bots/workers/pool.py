"""Shares worker processes among games, so that no game's jobs wait behind another's."""

import pickle
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any, TypeVar

import attrs
from twisted.internet.defer import Deferred, gatherResults
from twisted.python.failure import Failure

from gamesrv.bots.workers.worker import Job, Shared, Worker

T = TypeVar("T")

# So many of a game's jobs may be overdue, and perhaps hung, without using up its share.
_MOST_OVERDUE = 3
# Once as many workers are busy as this many games could use, each game gets only one. That bounds
# the number of processes, and still shuts no game out.
_FULL_SHARES = 4


class WorkerDied(Exception):
    """A job got no answer, because its process ended or none could start."""


class Overran(WorkerDied, TimeoutError):
    """A job's process was ended because the job took too long."""


class ProcessPool:
    """Runs jobs in worker processes, which it starts when they are first needed.

    Each game may keep `size` workers busy, which is its share. A job may take `seconds`.
    """

    def __init__(self, reactor: Any, size: int, seconds: float) -> None:
        self._reactor = reactor
        self._size = size
        self._seconds = seconds
        #: By game, the jobs that wait for a worker.
        self._queues: defaultdict[str, deque[Job]] = defaultdict(deque)
        self._workers: list[Worker] = []
        self._is_stopped = False

    def run(self, function: Callable[..., T], shared: Shared, /, *args: Any) -> Deferred[T]:
        """Calls `function(shared, *args)` in a worker, which keeps `shared` for later jobs."""
        answer: Deferred[T] = Deferred()
        job = Job(shared, pickle.dumps((function, args)), answer)
        self._queues[shared.game].append(job)
        self._dispatch()
        return answer

    def stop(self) -> Deferred[list[None]]:
        """Kills the workers, and fires when they have gone. Jobs in hand get no answer."""
        self._is_stopped = True
        return gatherResults([worker.dismiss() for worker in self._workers])

    def _dispatch(self) -> None:
        """Begins each waiting job for which its game has room."""
        for game, queue in tuple(self._queues.items()):
            while queue and not self._is_stopped and self._has_room(game):
                was_cancelled = queue[0].answer.called
                if was_cancelled:
                    queue.popleft()
                    continue
                try:
                    worker = self._worker_for(queue[0].shared)
                except OSError as error:
                    if self._workers:
                        # The job can wait until one of those is free.
                        return
                    queue.popleft().settle(Failure(WorkerDied(f"No worker can start: {error}")))
                else:
                    worker.begin(queue.popleft())

    def _dismiss_if_spare(self, worker: Worker) -> None:
        if len(self._idle()) > self._size:
            worker.dismiss()

    def _forget(self, worker: Worker, reason: Failure) -> None:
        """Drops a worker whose process has gone, and fails its job or has it tried again."""
        self._workers.remove(worker)
        if job := worker.job:
            traceback = worker.overrun()
            if traceback is not None:
                error = Overran(f"The job took more than {self._seconds:g} s\n{traceback}")
                job.settle(Failure(error))
            elif job.has_lost_a_worker:
                job.settle(Failure(WorkerDied(f"The worker process died: {reason.value}")))
            else:
                # The job may be blameless, as when the system is short of memory.
                second_try = attrs.evolve(job, has_lost_a_worker=True)
                self._queues[job.shared.game].appendleft(second_try)
        self._dispatch()

    def _has_room(self, game: str) -> bool:
        """Whether this game may begin another job."""
        own = [worker for worker in self._workers if worker.job and worker.job.shared.game == game]
        busy = sum(worker.job is not None for worker in self._workers)
        if busy >= _FULL_SHARES * (self._size + _MOST_OVERDUE):
            return not own
        overdue = sum(worker.is_overdue for worker in own)
        return len(own) < self._size + min(overdue, _MOST_OVERDUE)

    def _idle(self) -> list[Worker]:
        return [worker for worker in self._workers if not (worker.job or worker.is_leaving)]

    def _worker_for(self, shared: Shared) -> Worker:
        """Gives an idle worker, if possible one that holds this object, or else starts one."""
        idle = self._idle()
        for worker in idle:
            if shared in worker.shared:
                return worker
        if idle:
            return idle[0]
        worker = Worker(
            self._reactor,
            on_room=self._dispatch,
            on_idle=self._dismiss_if_spare,
            on_ended=self._forget,
        )
        worker.spawn(self._seconds)
        self._workers.append(worker)
        return worker
