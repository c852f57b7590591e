import gc
import sys
import weakref

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.server.runtime.collector import Collector


class Circle:
    def __init__(self):
        self.itself = self


class CollectorTests(SynchronousTestCase):
    def setUp(self):
        self.clock = Clock()
        gc.callbacks.append(self.take_time)
        self.addCleanup(gc.callbacks.remove, self.take_time)
        (collector := Collector(self.clock)).start()
        self.addCleanup(collector.stop)
        circle = Circle()
        gc.collect(1)
        self.old_garbage = weakref.ref(circle)

    def take_time(self, phase, info):
        self.clock.rightNow += 0.04 * (phase == "stop" and info["generation"] == 2)

    def test_after_a_long_collection_the_next_is_far_off(self):
        self.clock.pump([2] * 195)
        self.assertIsNotNone(self.old_garbage())
        self.clock.pump([2] * 10)
        self.assertIsNone(self.old_garbage())

    def test_unless_memory_grows(self):
        self.ballast = [object() for _ in range(sys.getallocatedblocks())]
        self.addCleanup(self.ballast.clear)
        self.clock.advance(2)
        self.assertIsNone(self.old_garbage())
