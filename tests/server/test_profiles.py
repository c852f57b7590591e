"""Profiles and high scores."""

import json
import time

from gamesrv.engine.crashes import run_into_crash
from gamesrv.engine.record import replay
from gamesrv.engine.versions.loading import by_name, load_versions
from gamesrv.testing import Player, Simulation, check_game
from tests.authors.case import AuthorCase, game
from tests.server import lasting_games
from tests.server.harness import VERSIONS, ServerCase

LASTING = VERSIONS | by_name([("lasting", load_versions(lasting_games.__file__))])
WEEK = 7 * lasting_games.DAY


class LastingCase(ServerCase):
    games = LASTING

    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.account("ann"), self.account("bob")

    def restart(self, **limits):
        super().restart(games=self.games, **limits)

    def crash(self, **limits):
        self.restart(**limits)
        self.ann, self.bob = self.again("ann"), self.again("bob")

    def send(self, player, *inputs):
        for text in inputs:
            player.do("play", text)

    def chips(self):
        return [one["chips"] if one else 100 for one in stored(self)]

    def holders(self):
        return [row.world for row in sorted(self.rows("profiles"))]


def stored(case):
    return [json.loads(row.data or "null") for row in sorted(case.rows("profiles"))]


class ProfileTests(LastingCase):
    def test_a_result_stores_it_and_the_next_match_begins_with_it(self):
        self.begin("table", self.ann, self.bob)
        self.send(self.ann, "give", "give")
        self.assertEqual(self.chips(), [100, 100])
        self.send(self.ann, "end")
        self.assertEqual((self.chips(), self.holders()), ([80, 120], [None, None]))
        for player in self.ann, self.bob:
            player.do("rematch")
        self.assertEqual(self.ann.last("state")["data"], 80)
        self.assertEqual(self.bob.last("state")["data"], 120)

    def test_a_match_keeps_its_profiles_through_a_crash(self):
        world = self.begin("table", self.ann, self.bob)
        self.send(self.ann, "give")
        self.crash()
        self.assertEqual(self.holders(), [world, world])
        for player in self.ann, self.bob:
            player.do("join", world)
            player.do("ready")
        self.send(self.ann, "give", "end")
        self.assertEqual(self.chips(), [80, 120])

    def test_it_is_stored_with_the_result_or_not_at_all(self):
        self.begin("table", self.ann, self.bob)
        self.send(self.ann, "give")
        self.disk.is_held = True
        self.ann.ask("play", "end")
        self.crash()
        self.assertEqual((self.chips(), self.rows("records")), ([100, 100], []))

    def test_a_second_match_is_refused_until_the_first_is_over(self):
        first = self.begin("table", self.ann, self.bob)
        twin, cat = self.again("ann"), self.guest("cat")
        second = self.seat("table", cat)
        twin.do("join", second)
        self.assertIn(f"in the match of world {first}", twin.last("refused")["message"])
        self.assertEqual(twin.error("match", "table"), "profile_in_use")
        self.assertEqual(self.seated(second), ["cat"])
        self.send(self.ann, "give", "end")
        twin.do("join", second)
        self.assertEqual(twin.last("state")["data"], 90)

    def test_of_two_tables_that_someone_waits_at_only_the_first_to_begin_has_them(self):
        twin, cat = self.again("ann"), self.guest("cat")
        first, second = self.seat("table", self.ann), self.seat("table", twin)
        self.bob.do("join", first)
        cat.do("join", second)
        self.assertIn("only one at a time", twin.last("refused")["message"])
        self.assertEqual((self.phase(second), self.seated(second)), ("waiting", ["cat"]))
        self.assertEqual(self.holders(), [first, first, None])

    def test_giving_up_stores_what_was_lost(self):
        self.begin("table", self.ann, self.bob)
        self.send(self.ann, "give")
        self.ann.do("leave")
        self.assertEqual(self.chips(), [90, 110])

    def test_a_match_that_crashes_or_never_gets_under_way_keeps_what_was_shown(self):
        self.seat("table", self.ann, self.bob)
        self.send(self.ann, "give")
        self.ann.do("leave")
        self.assertEqual(self.chips(), [90, 110])
        self.begin("table", self.ann, self.bob)
        self.send(self.ann, "give", "boom")
        self.flushLoggedErrors()
        self.assertEqual((self.chips(), self.holders()), ([80, 120], [None, None]))

    def test_the_loser_cannot_undo_a_loss_by_killing_the_world(self):
        world = self.begin("table", self.ann, self.bob)
        self.send(self.ann, "give")
        self.assertEqual(self.ann.error("kill", world), "not_allowed")
        self.admin().do("kill", world)
        self.assertEqual((self.chips(), self.holders()), ([100, 100], [None, None]))

    def test_a_drop_in_game_stores_it_as_its_owner_leaves(self):
        world = self.begin("casino", self.ann, self.bob)
        self.send(self.ann, "give")
        self.ann.do("leave")
        self.assertEqual((self.chips()[0], self.holders()), (90, [None, world]))
        self.ann.do("join", world)
        self.assertEqual(self.ann.last("state")["data"], 90)
        self.ann.do("kill", world)
        self.assertEqual((self.chips(), self.holders()), ([90, 110], [None, None]))

    def test_a_drop_in_game_that_nobody_returns_to_keeps_its_total(self):
        self.begin("casino", self.ann, self.bob)
        self.send(self.ann, "give")
        self.ann.do("leave")
        self.restart()
        self.wait(700)
        self.assertEqual((self.chips(), self.holders()), ([90, 110], [None, None]))

    def test_a_drop_in_game_that_crashes_keeps_what_was_won_from_those_who_had_left(self):
        self.begin("casino", self.ann, self.bob)
        self.send(self.ann, "give")
        self.ann.do("leave")
        self.send(self.bob, "boom")
        self.flushLoggedErrors()
        self.assertEqual((self.chips(), self.holders()), ([90, 110], [None, None]))

    def knock_and_vanish(self, name):
        world = self.begin("hill", self.ann, self.bob)
        self.send(self.ann, "give")
        newcomer = self.guest(name)
        self.disk.is_held = True
        newcomer.ask("join", world)
        newcomer.drop()
        self.release()

    def test_whoever_is_ejected_for_a_newcomer_who_never_arrives_keeps_their_losses(self):
        self.knock_and_vanish("cat")
        self.send(self.bob, "end")
        self.assertEqual(self.chips(), [90, 110, 100])

    def test_a_result_that_such_a_newcomer_brings_is_stored_at_once(self):
        self.knock_and_vanish("king")
        self.crash()
        self.assertEqual((self.chips(), self.holders()), ([90, 110, 100], [None] * 3))

    def test_a_drop_in_game_begins_without_one_who_went_while_profiles_were_fetched(self):
        world = self.ann.do("run", "casino", "players=1")["world"]
        watcher = self.guest("cat")
        self.disk.is_held = True
        # Behind the watcher's batch, both joins share the next.
        watcher.ask("watch", world)
        for player in self.ann, self.bob:
            player.ask("join", world)
        for _ in range(2):
            self.disk.step()
            self.settle()
        self.server.worlds.give_up_seats(self.ann.session.who)
        self.release()
        self.assertEqual((self.phase(world), self.seated(world)), ("starting", ["bob"]))

    def test_someone_who_plays_alone_cannot_undo_a_loss_by_leaving(self):
        self.begin("patience", self.ann)
        self.ann.do("leave")
        self.ann.do("kill", self.begin("patience", self.ann))
        self.assertEqual((self.chips(), self.holders()), ([50], [None]))

    def test_a_seeded_world_changes_none_since_its_maker_can_foresee_it(self):
        for run, ending in ("table", ("play", "end")), ("casino", ("leave",)):
            self.begin(f"{run} seed=known", self.ann, self.bob)
            self.assertIn(b"Profiles stay as they are", self.ann.wire.value())
            self.send(self.bob, "give")
            for player in self.bob, self.ann:
                player.do(*ending)
        self.assertEqual((self.chips(), self.holders()), ([100] * 4, [None] * 4))

    def test_one_that_could_not_come_back_is_a_bug_and_is_not_stored(self):
        for move, problem, chips in (
            ("hoard", "the most is 16,384", [90, 110]),
            ("halve", "Purse cannot be stored", [80, 120]),
        ):
            world = self.begin("table", self.ann, self.bob)
            self.send(self.ann, "give", move)
            [failure] = self.flushLoggedErrors(ValueError)
            self.assertIn(problem, str(failure.value))
            self.assertEqual((self.phase(world), self.chips()), ("gone", chips))
            [listed, *_] = self.ann.do("history")["records"]
            self.assertEqual(listed["result"]["reason"], "the game failed")

    def test_the_test_kit_and_a_replay_fail_where_the_server_does(self):
        self.begin("table", self.ann, self.bob)
        self.send(self.ann, "halve")
        self.flushLoggedErrors(ValueError)
        _, record = self.successResultOf(self.store.records.get(1, None))
        rules = LASTING["table"].rules
        *_, match = replay(rules, record, [])
        self.assertRaisesRegex(ValueError, "cannot be stored", run_into_crash, match, record)
        self.assertRaisesRegex(ValueError, "cannot be stored", Simulation(rules).play, 0, "halve")

    def test_the_test_kit_names_a_wrong_player(self):
        for seated, name, problem in (
            ("ann", "table", "such as"),
            (Player("ann", profile={"chip": 3}), "table", "no field chip"),
            (Player("ann", profile={"chips": 3}), "letters", "no profile_type"),
        ):
            with self.assertRaisesRegex((TypeError, ValueError), problem):
                Simulation(LASTING[name].rules, seated=[seated, Player("bob")])

    def test_a_score_needs_a_seat_and_a_number(self):
        table = Simulation(LASTING["table"].rules).game
        for seat, points in (-1, 5), (500, 0), (0, "5"), (0, None):
            self.assertRaisesRegex(ValueError, "post_score", table.post_score, seat, points)

    def test_nobody_is_shown_one_and_its_match_still_replays(self):
        self.begin("table", self.ann, self.bob)
        self.send(self.ann, "give", "end")
        watcher = self.guest("cat")
        watcher.do("watch", self.begin("casino", self.bob))
        self.ann.do("join", self.bob.session.world.id)
        for player in self.ann, self.bob:
            player.do("leave")
        for record in 1, 2:
            watcher.do("record", record)
            watcher.do("replay", record, 99)
        self.assertNotRegex(watcher.wire.value(), rb"chips|profile")

    def test_a_player_has_the_same_id_in_every_match(self):
        ids = []
        for _ in range(2):
            world = self.begin("table", self.ann, self.bob)
            ids.append([player.id for player in self.game(world).players])
            self.send(self.ann, "end")
            self.crash()
        self.assertEqual(ids[0], ids[1])
        self.assertEqual(len({*ids[0], ""}), 3)


class ChangedProfileTests(AuthorCase):
    def play_with(self, fields, change="pass"):
        top = "@attrs.define\nclass Saved:\n    " + fields.replace("; ", "\n    ")
        body = f"""
            profile_type = Saved
            def play(self, seat, text):
                saved = self.players[seat].profile
                {change}
                self.finish([seat])
            def view(self, seat):
                return self.players[0].profile
        """
        self.serve(self.put("demo.py", game(body, top)))
        self.seat("demo", self.ann)
        return self.ann.session.world and self.play("go")

    def test_a_new_field_has_its_default_and_a_dropped_one_is_kept(self):
        self.play_with("gold: int = 1", "saved.gold = 7")
        self.assertEqual(self.play_with("gold: int = 1; gems: int = 2"), {"gold": 7, "gems": 2})
        self.assertEqual(self.play_with("gems: int = 2", "saved.gems = 3"), {"gems": 3})
        self.assertEqual(stored(self), [{"gold": 7, "gems": 3}])

    def test_one_that_no_longer_fits_is_refused_and_kept(self):
        self.play_with("gold: int = 1", "saved.gold = 7")
        self.assertIsNone(self.play_with("gold: str = ''"))
        self.assertIn("kept as it is", self.ann.last("refused")["message"])
        self.assertEqual((len(self.flushLoggedErrors()), stored(self)), (1, [{"gold": 7}]))

    def test_check_game_finds_one_that_cannot_be_stored(self):
        self.play_with("gold: int = 1", "saved.gold += 0 if text == 'go' else 0.5")
        with self.assertRaisesRegex(Exception, "Saved cannot be stored"):
            check_game(self.server.catalog.current("demo").rules, matches=1)

    def test_a_class_that_could_not_be_stored_is_named_at_load(self):
        for fields, problem in (
            ("gold: int", "Saved.gold needs a default"),
            ("_gold: int = 0", "Saved._gold would not be stored"),
            ("gold: object = print", "what JSON can hold"),
        ):
            with self.assertRaisesRegex(Exception, problem):
                self.play_with(fields)


class ScoreTests(LastingCase):
    def scores(self, *args):
        found = self.ann.do("scores", "TABLE", *args)["scores"]
        return [(one["rank"], one["name"], one["score"]) for one in found]

    def test_each_persons_best_counts_and_the_earlier_of_two_equals_is_first(self):
        self.begin("table", self.ann, cat := self.guest("cat"))
        self.send(cat, "score 7")
        self.send(self.ann, "score -2.5", "score 7", "score 3")
        self.crash()
        self.assertEqual(self.scores(), [(1, "cat (guest)", 7), (2, "ann", 7)])
        self.assertEqual(
            self.telnet("dan").send("scores table Week"), ["rank 1;cat (guest);7", "rank 2;ann;7"]
        )
        self.assertEqual(self.ann.error("scores", "table", "month"), "invalid_choice")

    def test_a_week_begins_afresh(self):
        self.begin("table", self.ann, self.bob)
        self.send(self.ann, "score 9")
        self.send(self.bob, "score 8")
        now = time.time()
        self.patch(time, "time", lambda: now + WEEK)
        self.assertEqual(self.scores("week"), [])
        self.send(self.ann, "score 1")
        self.assertEqual(self.scores("week"), [(1, "ann", 1)])
        self.assertEqual(self.scores(), [(1, "ann", 9), (2, "bob", 8)])

    def test_a_seeded_world_does_not_count(self):
        self.begin("table seed=known", self.ann, self.bob)
        self.send(self.ann, "score 9")
        self.assertEqual(self.scores(), [])

    def test_what_is_no_number_is_a_bug(self):
        self.begin("table", self.ann, self.bob)
        self.send(self.ann, "score nan")
        self.assertEqual((len(self.flushLoggedErrors(ValueError)), self.scores()), (1, []))


class KitTests(ServerCase):
    def test_it_sets_and_reads_profiles_and_scores(self):
        rules = LASTING["casino"].rules
        sim = Simulation(rules, seated=[Player("ann", profile=rules.profile_type(chips=30))])
        sim.join("bob", {"chips": 5})
        for text in "give", "score 4", "score 2":
            sim.play(0, text)
        copy = sim.copy()
        copy.play(0, "give")
        self.assertEqual([one.profile.chips for one in sim.game.players], [20, 15])
        self.assertEqual([one.profile.chips for one in copy.game.players], [10, 25])
        self.assertEqual(sim.scores, {"ann": 4})
