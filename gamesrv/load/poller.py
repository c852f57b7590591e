"""The generator's event loop. It never waits on a socket, so no server pays for waking it."""

import contextlib
import heapq
import itertools
import math
import selectors
import socket
import sys
import time
from collections.abc import Callable, Sequence
from typing import Self

from gamesrv.load.failure import LoadFailed

PATIENCE = 30
_NAP = 0.0001
# Actions that are later than this are dropped, since catching up would send them in a burst.
_MOST_LATE = 0.05

Action = Callable[[float], None]


def _allow_most_open_files() -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):
            _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))


class Poller:
    """Reads sockets, calls the players' actions at an even pace, and makes timed calls."""

    def __init__(self) -> None:
        _allow_most_open_files()
        self._selector = selectors.DefaultSelector()
        self._sockets: list[socket.socket] = []
        #: Seconds spent with nothing to do.
        self.spare = 0.0
        #: Bytes read from all the sockets.
        self.received = 0
        #: A heap of the timed calls. The middle number keeps those of one time in order.
        self._calls: list[tuple[float, int, Action]] = []
        self._call_order = itertools.count()
        self._actions: Sequence[Action] = ()
        self._next_action = 0
        #: When the next paced action is due, and the seconds between two of them.
        self._due = math.inf
        self._spacing = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._selector.close()
        for opened in self._sockets:
            opened.close()

    def add(self, opened: socket.socket, read: Action) -> None:
        opened.setblocking(False)
        self._sockets.append(opened)
        self._selector.register(opened, selectors.EVENT_READ, read)

    def pace(self, actions: Sequence[Action], rate: float) -> None:
        """From now on, call each action so many times a second, all evenly spread."""
        self._actions = actions
        if actions and rate:
            self._due = time.perf_counter()
            self._spacing = 1 / (rate * len(actions))
        else:
            self._due = math.inf

    def call_at(self, when: float, action: Action) -> None:
        heapq.heappush(self._calls, (when, next(self._call_order), action))

    def run(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            self.poll()

    def until(self, is_done: Callable[[], object], what: str, patience: float = PATIENCE) -> None:
        end = time.perf_counter() + patience
        while not is_done():
            if time.perf_counter() > end:
                raise LoadFailed(f"Waited {patience:g} s in vain for {what}")
            self.poll()

    def poll(self) -> None:
        """Read what has arrived and do what is due. With nothing to do, take a short nap."""
        clock = time.perf_counter
        looked_at = clock()
        ready = self._selector.select(0)
        for key, _ in ready:
            # Actions come between the reads, so that a burst of frames does not bunch the inputs.
            now = clock()
            if now >= self._due:
                self._act(now)
            read = key.data
            read(now)
        now = clock()
        if now >= self._due:
            self._act(now)
        elif not ready:
            time.sleep(_NAP)
            self.spare += clock() - now
        # A call waits until what had arrived by its time has been read. Otherwise a generator
        # that fell behind would repeat inputs whose acks were lying unread, and fall further.
        while self._calls and self._calls[0][0] <= looked_at:
            _, _, action = heapq.heappop(self._calls)
            action(now)

    def _act(self, now: float) -> None:
        self._due = max(self._due, now - _MOST_LATE)
        while self._due <= now:
            self._due += self._spacing
            self._next_action = (self._next_action + 1) % len(self._actions)
            self._actions[self._next_action](now)
