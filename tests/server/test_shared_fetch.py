from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.server.shared_fetch import SharedFetch


class SharedFetchTests(SynchronousTestCase):
    def setUp(self):
        self.runs = []
        self.shared = SharedFetch(self.fetch)

    async def fetch(self, key):
        run = Deferred()
        self.runs.append(run)
        return key, await run

    def test_only_calls_with_equal_arguments_share_a_run(self):
        first, other, second = [self.shared.get(key) for key in "aba"]
        self.assertEqual(len(self.runs), 2)
        self.runs[0].callback(1)
        self.assertEqual(self.successResultOf(first), ("a", 1))
        self.assertEqual(self.successResultOf(second), ("a", 1))
        self.assertNoResult(other)

    def test_all_hear_of_a_failure_and_the_next_call_runs_anew(self):
        waiters = [self.shared.get("a"), self.shared.get("a")]
        self.runs[0].errback(KeyError())
        for waiter in waiters:
            self.failureResultOf(waiter, KeyError)
        again = self.shared.get("a")
        self.runs[1].callback(2)
        self.assertEqual(self.successResultOf(again), ("a", 2))

    def test_a_waiter_that_gives_up_costs_the_others_nothing(self):
        impatient = self.shared.get("a")
        patient = self.shared.get("a")
        impatient.cancel()
        self.failureResultOf(impatient)
        self.runs[0].callback(1)
        self.assertEqual(self.successResultOf(patient), ("a", 1))
