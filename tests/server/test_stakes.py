"""However a match with profiles stops, no chip is made or lost, and what was shown stands."""

from gamesrv.engine import stakes
from gamesrv.engine.crashes import run_into_crash
from gamesrv.engine.record import replay
from gamesrv.engine.versions.loading import by_name, load_versions
from gamesrv.model.limits import Rate
from gamesrv.testing import Simulation
from tests.server import staked_games
from tests.server.harness import VERSIONS
from tests.server.test_profiles import LastingCase

STAKED = VERSIONS | by_name([("staked", load_versions(staked_games.__file__))])


class StakesCase(LastingCase):
    games = STAKED

    def assertSettled(self, chips):
        self.assertEqual((self.chips(), self.holders()), (chips, [None] * len(chips)))

    def assertFailed(self, world, error=ZeroDivisionError):
        self.assertEqual(len(self.flushLoggedErrors(error)), 1)
        self.assertEqual(self.phase(world), "gone")


class CostTests(StakesCase):
    def test_no_snapshot_is_settled_twice(self):
        world = self.begin("pot", self.ann, self.bob)
        settled = []
        settle = stakes._settle

        def noted(rules, moment):
            settled.append(moment.snapshot)
            return settle(rules, moment)

        self.patch(stakes, "_settle", noted)
        for player in self.ann, self.bob, self.ann:
            self.send(player, "bet")
            self.server.worlds.by_id[world].changed()
            self.wait(0.1)
        self.assertGreaterEqual(len(settled), 3)
        self.assertEqual(len(settled), len(set(settled)))


class BeforeUnderWayTests(StakesCase):
    def test_leaving_after_a_move_is_giving_up(self):
        world = self.seat("pot", self.ann, self.bob)
        self.send(self.ann, "bet")
        self.assertEqual(self.phase(world), "starting")
        self.ann.do("leave")
        self.assertSettled([90, 110])
        self.assertEqual(self.bob.last("result")["winners"], [1])

    def test_leaving_before_anything_is_at_stake_only_clears_the_table(self):
        world = self.seat("pot", self.ann, self.bob)
        self.ann.do("leave")
        self.assertEqual((self.phase(world), self.rows("records")), ("waiting", []))
        self.assertSettled([100, 100])

    def test_coming_and_going_before_anything_is_at_stake_costs_the_others_nothing(self):
        self.seat("forfeit", self.ann, self.bob)
        self.bob.do("leave")
        self.assertSettled([100, 100])

    def test_an_ante_is_at_stake_before_any_move(self):
        self.seat("ante", self.ann, self.bob)
        self.bob.do("leave")
        self.assertSettled([110, 90])

    def test_no_ante_is_taken_from_someone_who_is_away(self):
        world = self.seat("ante", self.ann)
        self.ann.drop()
        self.bob.do("join", world)
        self.assertEqual(self.phase(world), "waiting")
        self.again("ann").do("join", world)
        self.assertEqual(self.phase(world), "starting")

    def test_a_rematch_takes_no_ante_from_someone_who_asked_and_went_away(self):
        world = self.begin("ante", self.ann, self.bob)
        self.send(self.ann, "win")
        self.ann.do("rematch")
        self.ann.drop()
        self.bob.do("rematch")
        self.assertEqual(self.phase(world), "over")
        ann = self.again("ann")
        ann.do("join", world)
        ann.do("rematch")
        self.assertEqual(self.phase(world), "starting")

    def test_no_ante_is_taken_from_someone_who_goes_while_the_profiles_are_fetched(self):
        world = self.begin("ante", self.ann, self.bob)
        self.send(self.ann, "win")
        self.ann.do("rematch")
        self.disk.is_held = True
        self.bob.ask("rematch")
        self.ann.drop()
        self.release()
        self.assertEqual(self.phase(world), "over")
        self.assertSettled([110, 90])

    def test_starting_early_takes_no_ante_from_someone_who_is_away(self):
        world = self.seat("ante players=3", self.ann, self.bob)
        self.bob.drop()
        self.assertEqual(self.ann.error("start"), "too_few_players")
        self.assertEqual(self.phase(world), "waiting")

    def test_a_move_is_still_at_stake_after_a_restart(self):
        world = self.seat("pot", self.ann, self.bob)
        self.send(self.ann, "bet", "take")
        self.crash()
        self.ann.do("join", world)
        self.ann.do("leave")
        self.assertEqual(self.phase(world), "over")

    def test_a_change_of_seats_cannot_deal_again(self):
        self.seat("ante", self.ann, self.bob)
        self.assertEqual(self.ann.error("seat", 1), "already_started")

    def test_its_creator_cannot_kill_it(self):
        world = self.seat("pot", self.ann, self.bob)
        self.send(self.ann, "bet")
        self.assertEqual(self.ann.error("kill", world), "not_allowed")

    def test_a_table_of_three_plays_on(self):
        cat = self.account("cat")
        world = self.seat("ante players=3", self.ann, self.bob, cat)
        self.ann.do("leave")
        self.assertEqual(self.seated(world), ["bob", "cat"])
        self.bob.do("leave")
        self.assertSettled([90, 90, 120])

    def test_whoever_stalls_a_queued_match_gives_up_unrated(self):
        for player in self.ann, self.bob:
            player.do("match", "ante")
        self.ann.do("ready")
        self.wait(61)
        self.assertSettled([110, 90])
        self.assertEqual(self.ann.last("result")["ratings"], [])

    def test_a_seeded_world_has_no_stakes(self):
        world = self.seat("ante seed=known", self.ann, self.bob)
        self.ann.do("leave")
        self.assertEqual(self.phase(world), "waiting")
        self.assertSettled([100, 100])


class DroppedMatchTests(StakesCase):
    def test_staying_away_after_a_restart_undoes_nothing(self):
        self.begin("pot", self.ann, self.bob)
        self.send(self.bob, "bet")
        self.send(self.ann, "take")
        self.restart()
        self.wait(61)
        self.assertSettled([110, 90])
        self.assertEqual(self.rows("records"), [])

    def test_nobody_forfeits_a_dropped_match_in_which_nothing_was_at_stake(self):
        self.begin("forfeit", self.ann, self.bob)
        self.restart()
        self.wait(61)
        self.assertSettled([100, 100])

    def test_killing_a_drop_in_world_does_not_win_its_pot(self):
        world = self.begin("pit", self.ann, self.bob)
        self.send(self.ann, "bet")
        self.send(self.bob, "bet")
        self.ann.do("kill", world)
        self.assertSettled([90, 110])

    def test_an_admin_cannot_void_a_match_that_they_have_played_in(self):
        admin = self.admin()
        world = self.begin("pot players=3", self.ann, self.bob, admin)
        self.send(admin, "bet")
        self.send(self.ann, "take")
        admin.do("kill", world)
        self.assertSettled([110, 100, 90])

    def test_a_leaver_is_told_when_their_profile_will_be_free(self):
        world = self.begin("pot players=3", self.ann, self.bob, self.account("cat"))
        refusal = self.ann.ask("match", "pot")
        self.assertEqual(refusal["error"], "profile_in_use")
        self.assertIn("free when that match has ended", refusal["message"])
        self.assertEqual(self.seated(world), ["bob", "cat"])
        self.bob.do("leave")
        self.ann.do("match", "pot")


class ExportTests(StakesCase):
    def exported(self, player):
        return player.do("export")["export"]["profiles"]["pit"]["chips"]

    def test_an_export_does_not_tell_how_a_running_match_would_be_settled(self):
        self.begin("pit", self.ann)
        self.ann.do("leave")
        self.begin("pit", self.ann, self.bob)
        self.send(self.bob, "bet")
        self.bob.do("leave")
        self.assertEqual(self.chips(), [110, 90])
        self.assertEqual([self.exported(self.ann), self.exported(self.bob)], [100, 90])
        self.ann.do("leave")
        self.assertEqual(self.exported(self.ann), 110)


class BugTests(StakesCase):
    def test_half_a_move_is_undone_and_its_sender_forfeits_the_pot(self):
        for culprit, chips in (self.ann, [90, 110]), (self.bob, [100, 100]):
            world = self.begin("pot", self.ann, self.bob)
            self.send(self.ann, "bet")
            self.send(self.bob, "bet")
            self.send(culprit, "half")
            self.assertFailed(world)
            self.assertSettled(chips)

    def test_a_timer_that_raises_loses_no_move_however_long_the_match(self):
        world = self.begin("pot", self.ann, self.bob)
        for _ in range(3):
            self.send(self.bob, "bet")
            self.send(self.ann, "take")
            self.wait(21)
        self.send(self.bob, "fuse", "bet")
        self.send(self.ann, "take")
        self.wait(6)
        self.assertFailed(world)
        self.assertSettled([140, 60])

    def test_a_timer_that_overfills_a_profile_loses_no_move(self):
        world = self.begin("pot", self.ann, self.bob)
        self.wait(2)
        self.send(self.ann, "hoard later")
        self.send(self.bob, "bet")
        self.wait(0.5)
        self.send(self.ann, "take")
        self.wait(6)
        self.assertFailed(world, ValueError)
        self.assertSettled([110, 90])

    def test_an_input_that_breaks_the_next_tick_forfeits_the_pot(self):
        world = self.begin("fastpit", self.ann, self.bob)
        self.send(self.ann, "bet")
        self.send(self.bob, "bet")
        self.wait(2.03)
        self.send(self.bob, "hoard")
        self.wait(1)
        self.assertFailed(world, ValueError)
        self.assertSettled([110, 90])

    def test_whoever_is_away_at_a_bug_leaves_before_those_who_are_there(self):
        world = self.begin("pit", self.ann, self.bob, cat := self.account("cat"))
        self.send(cat, "bet")
        cat.drop()
        self.send(self.ann, "half")
        self.assertFailed(world)
        self.assertSettled([100, 110, 90])

    def test_a_match_that_wakes_unable_to_settle_keeps_what_was_shown_before(self):
        world = self.begin("pit", self.ann, self.bob)
        self.send(self.bob, "bet")
        self.send(self.ann, "take", "curse")
        self.wait(30)
        self.crash()
        for player in self.ann, self.bob:
            player.do("join", world)
            player.do("ready")
        self.send(self.bob, "half")
        self.assertFailed(world)
        self.assertSettled([110, 90])

    def test_a_bug_after_a_restart_loses_no_move(self):
        world = self.begin("pot", self.ann, self.bob)
        self.send(self.bob, "bet")
        self.crash()
        for player in self.ann, self.bob:
            player.do("join", world)
            player.do("ready")
        self.send(self.bob, "hoard")
        self.assertFailed(world, ValueError)
        self.assertSettled([110, 90])

    def test_whoever_makes_left_raise_keeps_their_losses(self):
        world = self.begin("pot", self.ann, self.bob)
        self.send(self.bob, "curse", "bet")
        self.send(self.ann, "take")
        self.bob.do("leave")
        self.assertFailed(world)
        self.assertSettled([110, 90])

    def test_the_pot_of_a_drop_in_game_outlasts_a_leaver_and_a_bug(self):
        world = self.begin("pit", self.ann, self.bob, cat := self.account("cat"))
        self.send(self.ann, "bet", "bet")
        self.send(cat, "take")
        self.send(self.bob, "bet")
        cat.do("leave")
        self.assertEqual(sum(self.chips()), 300)
        self.send(self.ann, "bet", "hoard")
        self.assertFailed(world, ValueError)
        self.assertSettled([70, 110, 120])

    def test_nobody_takes_chips_out_of_a_match_that_cannot_be_settled(self):
        world = self.begin("pit", self.ann, self.bob)
        self.send(self.ann, "bet")
        self.send(self.bob, "take")
        self.wait(30)
        self.send(self.ann, "curse", "bet")
        for _ in range(3):
            self.wait(30)
            self.send(self.bob, "take")
        self.bob.do("leave")
        self.assertFailed(world)
        self.assertSettled([90, 110])
        _, record = self.successResultOf(self.store.records.get(1, None))
        *_, match = replay(STAKED["pit"].rules, record, [])
        self.assertRaises(ZeroDivisionError, run_into_crash, match, record)

    def test_the_test_kit_fails_at_such_a_departure_too(self):
        sim = Simulation(STAKED["pit"].rules, players=2)
        sim.play(0, "curse")
        self.assertRaises(ZeroDivisionError, sim.leave, 1)

    def test_someone_who_came_back_richer_is_not_set_back_to_their_last_visit(self):
        world = self.begin("pit", self.ann, self.bob)
        self.bob.do("leave")
        self.begin("pit", self.bob, cat := self.account("cat"))
        self.send(cat, "bet")
        self.send(self.bob, "take")
        cat.do("leave")
        self.bob.do("leave")
        self.send(self.ann, "curse")
        self.bob.do("join", world)
        self.send(self.ann, "half")
        self.assertFailed(world)
        self.assertSettled([100, 110, 90])

    def test_a_game_with_ticks_goes_back_to_the_last_frame_shown(self):
        for bug, error in ("half", ZeroDivisionError), ("hoard", ValueError):
            world = self.begin("meter", self.ann, self.bob)
            self.wait(2.35)
            shown = self.ann.last("frame")["data"]
            self.send(self.ann, bug)
            self.wait(1)
            self.assertFailed(world, error)
            self.assertSettled([shown, 200 - shown])
        self.assertLess(shown, 60)


class RecordSizeTests(StakesCase):
    def test_profiles_count_towards_the_records_of_an_address(self):
        self.begin("pot", self.ann, self.bob)
        self.ann.do("leave")
        self.sql(f"""UPDATE profiles SET data = CAST('{{"bag": "{"x" * 15_000}"}}' AS BLOB)""")
        self.crash(record_kilobytes=Rate(20, 0.001))
        self.begin("pot", self.ann, self.bob)
        self.ann.do("leave")
        self.assertEqual(self.ann.error("match", "pot"), "rate_limited")
