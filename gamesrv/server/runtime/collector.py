"""Runs full garbage collections, which hold the reactor, as seldom as memory allows.

Python would run one whenever many objects have grown old, even if they have been freed since,
which under ticking games is all the time.
"""

import gc
import sys

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

_LOOK_SECONDS = 2
# A collection that took 40 ms is followed by the next in 400 s, or once memory has grown by half.
_REST_PER_SECOND = 10_000
_GROWTH = 1.5
# With Python's own thresholds, output that waits for a commit lives long enough to be scanned
# twice. The last of these is so high that Python never begins a full collection itself.
_THRESHOLDS = (5000, 5, 2**30)


class Collector:
    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        # The next collection comes at this time, or when more blocks than this are allocated.
        self._due = 0.0
        self._most_blocks = 0.0
        self._usual_thresholds = gc.get_threshold()
        self._loop = LoopingCall(self._look)
        self._loop.clock = clock

    def start(self) -> None:
        # What exists by now lasts, so no collection need look at it again.
        gc.freeze()
        gc.set_threshold(*_THRESHOLDS)
        self._loop.start(_LOOK_SECONDS)

    def stop(self) -> None:
        self._loop.stop()
        gc.set_threshold(*self._usual_thresholds)
        gc.unfreeze()

    def _look(self) -> None:
        began = self._clock.seconds()
        if began >= self._due or sys.getallocatedblocks() > self._most_blocks:
            gc.collect()
            cost = self._clock.seconds() - began
            self._due = began + cost * _REST_PER_SECOND
            self._most_blocks = sys.getallocatedblocks() * _GROWTH
