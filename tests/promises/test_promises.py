"""A few seeds of each rule. `python -m tests.promises` runs any number."""

from twisted.trial.unittest import SynchronousTestCase

from tests.promises.sequences import check_seed


class PromiseTests(SynchronousTestCase):
    is_slow = True

    def check(self, rule, seeds):
        # The games raise on purpose. Each sequence fails by itself if anything else does.
        self.addCleanup(self.flushLoggedErrors)
        for seed in seeds:
            check_seed(seed, [rule])

    def test_chips_are_neither_made_nor_lost_and_no_change_is_undone(self):
        self.check("chips", range(20))

    def test_no_session_receives_what_depends_on_a_secret_that_it_may_not_know(self):
        self.check("secrecy", range(20, 30))

    def test_a_seat_is_given_up_only_by_an_act_or_a_stated_timeout(self):
        self.check("seats", range(30, 50))

    def test_what_nobody_can_return_to_expires_and_the_rest_stays(self):
        self.check("expiry", range(50, 65))
