from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.server.runtime.match_clock import MatchClock
from gamesrv.server.runtime.ticker import Ticker


class _World:
    def __init__(self, ticker, rate, cost):
        self.clock, self.cost = ticker.clock, cost
        self.ticks, self.reports = 0, []
        ticker.add(rate, self.tick, self.reports.append)

    def tick(self):
        self.ticks += 1
        self.clock.rightNow += self.cost


class SlowTickTests(SynchronousTestCase):
    def setUp(self):
        self.clock = Clock()
        self.ticker = Ticker(self.clock, MatchClock(self.clock))
        self.worlds, self.was_overloaded = [], False

    def world(self, rate=30, cost=0):
        self.worlds.append(_World(self.ticker, rate, cost))
        return self.worlds[-1]

    def run_for(self, seconds):
        """Counts ticks afresh. It takes one call at a time, as `advance` may never catch up."""
        for world in self.worlds:
            world.ticks = 0
        clock, end = self.clock, self.clock.seconds() + seconds
        while clock.calls and max(clock.rightNow, clock.calls[0].getTime()) < end:
            call = clock.calls.pop(0)
            clock.rightNow, call.called = max(clock.rightNow, call.getTime() + 1e-9), True
            call.func(*call.args, **call.kw)
            self.was_overloaded |= self.ticker.is_overloaded

    def test_a_slow_world_is_named_once_and_the_others_keep_their_pace(self):
        quick, slow = self.world(), self.world(cost=0.05)
        self.run_for(1)
        self.run_for(10)
        self.assertApproximates(quick.ticks, 300, 1)
        self.assertApproximates(slow.ticks, 40, 1)
        self.assertEqual([quick.reports, [round(cost, 3) for cost in slow.reports]], [[], [0.05]])
        self.assertFalse(self.was_overloaded)

    def test_slow_worlds_at_any_rates_take_turns_in_a_fifth_of_the_time(self):
        quick = self.world(60)
        kinds = [(1, 0.03), (10, 0.3), (30, 0.05), (60, 0.02)] * 5
        slow = [self.world(rate, cost) for rate, cost in kinds]
        self.run_for(20)
        # Until they were all found, the server did stall.
        self.was_overloaded = False
        self.run_for(200)
        self.assertApproximates(sum(world.ticks * world.cost for world in slow), 40, 1)
        self.assertGreater(min(world.ticks for world in slow), 15)
        self.assertGreater(quick.ticks, 0.8 * 60 * 200)
        self.assertFalse(self.was_overloaded)

    def test_slowed_worlds_that_fit_their_share_keep_their_own_rate(self):
        self.world(60)
        slow = [self.world(1, 0.03) for _ in range(3)]
        self.run_for(10.5)
        self.run_for(10)
        self.assertEqual([(world.ticks, len(world.reports)) for world in slow], [(10, 1)] * 3)

    def test_occasional_long_ticks_do_not_count(self):
        world = self.world()
        for _ in range(10):
            world.cost = 0.2
            self.run_for(0.3)
            world.cost = 0
            self.run_for(1)
        self.assertEqual(world.reports, [])

    def test_a_world_returns_to_full_speed_and_is_not_named_again(self):
        world = self.world()
        for cost, ticks in (0.05, 40), (0, 300), (0.05, 40):
            world.cost = cost
            self.run_for(2)
            self.run_for(10)
            self.assertApproximates(world.ticks, ticks, 1)
        self.assertEqual(len(world.reports), 1)

    def test_many_ordinary_worlds_are_overload_even_beside_a_slow_one(self):
        ordinary = [self.world(cost=0.001) for _ in range(60)]
        self.world(cost=0.05)
        self.run_for(5)
        self.assertTrue(self.ticker.is_overloaded)
        self.assertFalse(any(world.reports for world in ordinary))

    def test_a_slowed_world_does_not_tick_while_paused_or_once_removed(self):
        self.world()
        slow = self.world(cost=0.05)
        self.run_for(2)
        self.ticker.match_clock.set_paused(True)
        self.run_for(2)
        self.assertEqual(slow.ticks, 0)
        self.ticker.match_clock.set_paused(False)
        self.run_for(0.1)
        self.ticker.remove(30, slow.tick)
        self.run_for(2)
        self.assertEqual(slow.ticks, 0)

    def test_a_slow_tick_may_end_its_own_world(self):
        for last in range(1, 8):
            ticks = []

            def tick(ticks=ticks, last=last):
                self.clock.rightNow += 0.05
                if len(ticks) == last:
                    self.ticker.remove(30, ticks[0])
                ticks.append(None)

            ticks.append(tick)
            self.ticker.add(30, tick, lambda cost: None)
            self.run_for(5)
            self.assertEqual([len(ticks) - 1, self.clock.calls], [last, []])
