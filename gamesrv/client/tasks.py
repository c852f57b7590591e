"""Work that waits for the server, written so that its caller need not wait with it.

Such work is a generator. Where it would block, it yields the `time.monotonic()` at which it wants
to go on even if nothing arrives. It may be resumed sooner, so it yields in a loop.
"""

import math
import time
from collections import deque
from collections.abc import Callable, Generator
from typing import TypeVar

import attrs

from gamesrv.client.errors import ClientError, RequestFailed
from gamesrv.protocol.requests import Message

_Result = TypeVar("_Result")
Steps = Generator[float, None, _Result]


def pause(seconds: float) -> Steps[None]:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        yield end


@attrs.define(eq=False)
class Task:
    """A piece of work, and what came of it."""

    steps: Steps[Message | None]
    has_begun: bool = False
    is_done: bool = False
    reply: Message | None = None
    error: ClientError | None = None


class Pending:
    """A request that has been submitted. Its methods are named as a future's are."""

    def __init__(self, task: Task, poll: Callable[[float], None]) -> None:
        self._task = task
        self._poll = poll

    def done(self) -> bool:
        """Whether the request has succeeded or failed. This never waits."""
        if not self._task.is_done:
            self._poll(0)
        return self._task.is_done

    def result(self) -> Message:
        """Wait until the request is done, and then give its reply or raise its error."""
        while not self._task.is_done:
            self._poll(math.inf)
        if self._task.error:
            raise self._task.error
        return self._task.reply or {}


class Tasks:
    """A client's tasks. They run one after another, since each may depend on the one before."""

    def __init__(self) -> None:
        self._queue: deque[Task] = deque()
        #: When `advance` should be called even if nothing has arrived.
        self.due = math.inf

    @property
    def is_busy(self) -> bool:
        """Whether a task has begun and is waiting."""
        return bool(self._queue) and self._queue[0].has_begun

    def add(self, steps: Steps[Message | None], *, is_urgent: bool = False) -> Task:
        """Queue a task behind the others or, if it is urgent, ahead of them."""
        task = Task(steps)
        if is_urgent:
            self._queue.appendleft(task)
        else:
            self._queue.append(task)
        self.due = 0
        return task

    def begin(self) -> None:
        """Run the tasks, unless one is waiting.

        That one must go on only after a read, or a reply that lies unread would count as late.
        """
        if not self.is_busy:
            self.advance()

    def advance(self, error: OSError | None = None) -> None:
        """Run the tasks until one has to wait. An `error` is raised inside the first."""
        while self._queue:
            task = self._queue[0]
            task.has_begun = True
            try:
                self.due = task.steps.throw(error) if error else next(task.steps)
            except StopIteration as stop:
                task.reply = stop.value
                self._end(task, None)
            except ClientError as failure:
                self._end(task, failure)
            except BaseException:
                self.abandon(task)
                raise
            else:
                return
            error = None
        self.due = math.inf

    def abandon(self, task: Task) -> None:
        """End a task where it stands, unless it is done."""
        if not task.is_done:
            self._end(task, RequestFailed("interrupted", "The request was abandoned"))

    def fail_all(self, error: ClientError) -> None:
        while self._queue:
            self._end(self._queue[0], error)

    def _end(self, task: Task, error: ClientError | None) -> None:
        self._queue.remove(task)
        self.due = 0
        task.is_done = True
        task.error = error
        task.steps.close()
