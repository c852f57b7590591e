"""Every seat, profile and token belongs to someone who can return, or expires."""

import time

from twisted.internet.defer import Deferred, fail, succeed

from gamesrv.model.limits import Limits
from gamesrv.protocol.errors import unavailable
from gamesrv.server.housekeeping import keep_house
from gamesrv.store import leftovers
from gamesrv.store.operator import Operator
from tests.server.harness import PASSWORD
from tests.server.lasting_games import DAY
from tests.server.test_profiles import WEEK, LastingCase

#: As the manual promises.
SOON = 5


class ExpiryCase(LastingCase):
    def setUp(self):
        super().setUp()
        self.now = time.time()
        self.patch(time, "time", lambda: self.now)
        self.cat = self.guest("cat")

    def sweep(self):
        swept = Deferred.fromCoroutine(self.server.expiry.sweep())
        self.wait(0.1)
        self.successResultOf(swept)

    def listed(self):
        return [one["id"] for one in self.ann.do("worlds")["worlds"]]

    def stored_worlds(self):
        return sorted(row.id for row in self.rows("worlds"))


class WaitingTableTests(ExpiryCase):
    def test_the_tables_of_a_guest_without_a_token_go_when_the_guest_does(self):
        worlds = [self.seat("letters", self.cat) for _ in range(30)]
        self.seat("letters password=x", self.cat)
        self.wait(60)
        self.sweep()
        self.assertEqual(self.listed()[:30], worlds)
        self.cat.do("quit")
        self.wait(SOON)
        self.assertEqual((self.listed(), self.rows("worlds"), self.rows("seats")), ([], [], []))

    def test_no_match_starts_against_one_who_has_only_just_gone(self):
        world = self.seat("letters", self.cat)
        self.cat.drop()
        self.assertEqual(self.ann.error("join", world), "unknown_world")
        self.assertEqual((self.rows("seats"), self.rows("seat_claims")), ([], []))

    def test_the_others_at_the_table_keep_their_seats(self):
        world = self.seat("postbox players=3", self.cat, self.ann)
        self.cat.drop()
        self.bob.do("join", world)
        self.assertEqual((self.phase(world), self.seated(world)), ("waiting", ["ann", "bob"]))

    def test_a_table_waits_for_as_long_as_the_token_lasts(self):
        self.cat.do("token")
        world = self.seat("letters", self.cat)
        self.cat.do("quit")
        self.now += Limits().token_time - 1
        self.crash()
        self.sweep()
        self.wait(SOON)
        self.assertEqual(self.listed(), [world])
        self.now += 2
        self.wait(SOON)
        self.assertEqual((self.listed(), self.rows("tokens")), ([], []))

    def test_it_goes_when_the_last_token_is_forgotten(self):
        tokens = [self.cat.do("token")["token"] for _ in range(2)]
        world = self.seat("letters", self.cat)
        self.cat.do("quit")
        for token, left in zip(tokens, ([world], []), strict=True):
            self.connect().do("forget", token)
            self.wait(SOON)
            self.assertEqual(self.listed(), left)

    def test_a_second_connection_keeps_it_without_any_token(self):
        token = self.cat.do("token")["token"]
        world = self.seat("letters", self.cat)
        self.program("resume", token, "stay").do("forget", token)
        self.cat.do("quit")
        self.wait(SOON)
        self.ann.do("join", world)
        self.assertEqual(self.phase(world), "playing")

    def test_a_guest_who_drops_while_registering_loses_nothing(self):
        world = self.seat("letters", self.cat)
        self.hasher.is_held = True
        self.cat.ask("register", "catherine", PASSWORD)
        self.cat.drop()
        self.wait(SOON)
        self.release()
        self.wait(SOON)
        self.sweep()
        self.assertEqual(self.again("catherine").login["seats"], [world])

    def test_a_restart_takes_the_tables_of_guests_without_tokens_and_no_others(self):
        self.patch(leftovers, "_SCANNED_AT_ONCE", 2)
        self.patch(leftovers, "_AT_ONCE", 2)
        kept = self.seat("letters", self.bob)
        for guest in self.guests("a b c d e f g"):
            self.seat("letters", guest)
            self.seat("letters", guest)
        self.wait(4)
        self.crash()
        self.sweep()
        self.assertEqual(self.stored_worlds(), [kept])

    def test_an_outage_only_puts_it_off(self):
        self.seat("letters", self.cat)
        self.cat.drop()
        self.wait(1)
        self.disk.is_failing = True
        self.ann.ask("run", "duel")
        self.wait(20)
        self.release()
        self.wait(SOON)
        self.assertEqual(self.rows("seats"), [])

    def test_a_ban_for_good_takes_waiting_seats_and_leaves_matches(self):
        root = self.admin()
        self.cat.do("token")
        running = self.seat("untimed", self.cat, self.bob)
        waiting = [self.seat("letters", player) for player in (self.cat, self.bob)]
        root.do("ban", "cat", "1h")
        self.wait(SOON)
        self.assertEqual(self.stored_worlds(), [running, *waiting])
        root.do("ban", "cat")
        Operator(self.engine.url).set_banned("bob", True)
        self.wait(SOON)
        self.sweep()
        self.assertEqual((self.stored_worlds(), self.rows("records")), ([running], []))

    def test_without_correspondence_a_guest_who_leaves_costs_no_timer(self):
        for player in self.ann, self.bob, self.cat:
            player.do("quit")
        self.assertEqual(self.clock.getDelayedCalls(), [])


class RunningMatchTests(ExpiryCase):
    def test_one_that_nobody_and_no_timer_can_end_gets_a_result(self):
        dan = self.guest("dan")
        world = self.seat("untimed", self.cat, dan)
        self.cat.do("play", "a")
        self.cat.do("quit")
        self.wait(60)
        self.assertEqual(self.stored_worlds(), [world])
        dan.do("quit")
        self.wait(SOON)
        [record] = self.ann.do("history", "*")["records"]
        self.assertEqual((record["result"]["winners"], self.stored_worlds()), ([], []))
        self.assertIn("a", self.ann.do("replay", record["id"], 99)["text"])

    def test_so_does_one_against_a_bot(self):
        self.seat("untimed players=1", self.cat)
        self.cat.do("quit")
        self.wait(SOON)
        self.assertEqual((len(self.rows("records")), self.stored_worlds()), (1, []))

    def test_one_with_an_account_is_left_alone_and_asleep(self):
        world = self.seat("untimed", self.cat, self.bob)
        for player in self.cat, self.bob:
            player.do("quit")
        self.wait(60)
        self.sweep()
        self.assertEqual((self.phase(world), len(self.rows("seats"))), ("gone", 2))

    def test_one_with_a_timer_is_left_to_it_and_keeps_its_profiles_until_then(self):
        dan = self.guest("dan")
        self.seat("stakes", self.cat, dan)
        self.cat.do("play", "60")
        for player in self.cat, dan:
            player.do("quit")
        self.wait(30)
        self.sweep()
        self.assertEqual((len(self.rows("profiles")), self.rows("records")), (2, []))
        self.wait(40)
        self.sweep()
        [record] = self.ann.do("history", "*")["records"]
        self.assertEqual(record["result"]["reason"], "time ran out")
        self.assertEqual((self.rows("profiles"), self.rows("missed_results")), ([], []))


class BelongingsTests(ExpiryCase):
    def play(self, player):
        self.begin("patience", player)
        self.send(player, "score 7", "end")
        return player.session.who.key

    def owners(self, table):
        return {row.person for row in self.rows(table)}

    def test_only_a_guest_who_is_gone_loses_their_profile(self):
        gone, holder, registered = self.guests("gone holder registered")
        self.play(gone)
        kept = {self.play(one) for one in (self.cat, holder, registered, self.ann)}
        holder.do("token")
        registered.do("register", "regina", PASSWORD)
        for player in gone, holder, registered, self.ann:
            player.do("quit")
        self.sweep()
        self.assertEqual(self.owners("profiles"), kept)
        self.assertEqual(len(self.rows("records")), 5)

    def test_their_weekly_score_goes_with_its_week_and_their_best_stays(self):
        guest, _ = self.play(self.cat), self.play(self.ann)
        self.cat.do("quit")
        self.sweep()
        self.assertEqual(len(self.bob.do("scores", "patience", "week")["scores"]), 2)
        self.now += WEEK
        self.sweep()
        left = sorted((row.person == guest, row.is_weekly) for row in self.rows("scores"))
        self.assertEqual(left, [(False, False), (False, True), (True, False)])

    def test_expired_tokens_go_though_nobody_asks_for_a_new_one(self):
        self.patch(leftovers, "_AT_ONCE", 2)
        for _ in range(5):
            self.ann.do("token")
        self.now += DAY
        token = self.bob.do("token")["token"]
        self.now += Limits().token_time - 1
        self.sweep()
        self.assertEqual(len(self.rows("tokens")), 1)
        self.program("resume", token)

    def test_a_chore_that_meets_an_outage_is_tried_again_and_holds_up_no_other(self):
        done, outcomes = [], [fail(unavailable()), succeed(None), succeed(None)]

        def shaky():
            done.append("shaky")
            return outcomes.pop(0)

        def steady():
            done.append("steady")
            return succeed(None)

        Deferred.fromCoroutine(keep_house(self.clock, [shaky, steady]))
        self.wait(60)
        self.assertEqual(done, ["shaky", "steady", "shaky"])
        self.clock.advance(3600)
        self.assertEqual(done[3:], ["shaky", "steady"])
