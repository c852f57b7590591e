"""What the store must do with guests who are gone, claims on seats and scores, on any database."""

import time

import attrs
from twisted.internet.defer import succeed

from gamesrv.model.expiry import IdleWorld
from gamesrv.model.identity import Identity
from gamesrv.model.storage import NEVER, Profile, Seated, Sleep
from gamesrv.store import leftovers, schema
from tests.store.mixins import DAY, StoreMixin, checkpoint


class LeftoversMixin(StoreMixin):
    def guests(self, count):
        return [Identity.new_guest(f"guest{number}") for number in range(count)]

    def owners(self, table):
        return {row.person for row in self.rows(table)}

    def test_an_account_a_token_and_a_visit_are_each_a_way_back(self):
        gone, registered, holder, visitor = guests = self.guests(4)
        self.get(self.accounts.register("a", "long enough", registered))
        self.get(self.accounts.issue_token(holder))
        self.get(self.leftovers.note_visits("one", {visitor.key: time.time() + DAY}))
        self.get(self.leftovers.note_visits("two", {visitor.key: 0, gone.key: 0}))
        keys = [one.key for one in (*guests, self.register("b"))]
        self.assertEqual(self.get(self.leftovers.without_way_back(keys)), {gone.key})
        self.assertEqual({*self.get(self.leftovers.take_lapsed())}, {visitor.key, gone.key})
        self.pass_time(31 * DAY)
        lapsed = {holder.key, visitor.key}
        self.assertEqual(self.get(self.leftovers.without_way_back(keys)), {gone.key, *lapsed})
        self.assertEqual({*self.get(self.leftovers.take_lapsed())}, lapsed)

    def test_a_sweep_goes_through_every_part_and_spares_whoever_is_connected(self):
        self.patch(leftovers, "_SCANNED_AT_ONCE", 3)
        self.patch(leftovers, "_AT_ONCE", 2)
        account, (connected, *others) = self.register("a"), self.guests(9)
        people = [account, connected, *others]
        self.write(claims=[Profile(game, one.key, 1) for one in people for game in "ab"])
        missed = attrs.evolve(self.finished(account, is_rated=False), away=people)
        self.write(closed=[1], finished=[missed])
        self.get(self.leftovers.delete_belongings(lambda keys: succeed({*keys} - {connected.key})))
        for table in schema.profiles, schema.missed_results:
            self.assertEqual(self.owners(table), {account.key, connected.key})

    def test_only_worlds_without_a_known_timer_are_idle(self):
        [guest], account, found = self.guests(1), self.register("a"), []
        seated = Seated([guest], False, [])
        self.write(
            checkpoints=[
                attrs.evolve(checkpoint(world, 0, b"", None), seated=seated, sleep=Sleep(due, None))
                for world, due in ((1, NEVER), (2, 60))
            ]
        )
        self.get(self.leftovers.scan_seats(lambda keys: succeed(found.extend(keys))))
        self.assertEqual(found, [guest.key])
        idle = self.get(self.leftovers.idle_worlds([guest.key, account.key]))
        self.assertEqual(idle, [IdleWorld(1, [guest.key], has_move=False)])

    def test_a_claim_that_a_dead_server_left_runs_out(self):
        person = self.register("a")
        claims = [self.get(self.journals.claim_seat(person, world, 1)) for world in (1, 1, 2)]
        self.assertEqual(claims, [True, True, False])
        self.pass_time(301)
        self.assertTrue(self.get(self.journals.claim_seat(person, 2, 1)))

    def test_scores_are_removed_one_by_one_or_all_at_once(self):
        first, *_ = guests = self.guests(3)
        self.write(scores={(game, one): 1.5 for one in guests for game in "ab"})
        scorer = self.get(self.records.remove_score("a", "GUEST0 (guest)", 1.5))
        self.assertEqual(scorer.key, first.key)
        self.get(self.records.reset_scores("b"))
        listed = [len(self.get(self.records.scores(game, False, 1))) for game in "ab"]
        self.assertEqual(listed, [2, 0])
