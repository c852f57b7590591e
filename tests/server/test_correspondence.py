"""Seats that never lapse, and worlds that sleep in the database."""

from pathlib import Path

from gamesrv.engine.versions.loading import load_games
from gamesrv.testing import Simulation, check_game
from tests.server.harness import ServerCase
from tests.server.lasting_games import DAY
from tests.server.test_profiles import LastingCase

EXAMPLE = Path(__file__).resolve().parents[2] / "scripts/examples/connect_four.py"


class CorrespondenceTests(LastingCase):
    def seats(self, player):
        return [(one["world"], one["yours"]) for one in player.do("seats")["seats"]]

    def fall_asleep(self, *inputs):
        world = self.seat("letters", self.ann, self.bob)
        for player, text in zip((self.ann, self.bob), inputs, strict=False):
            player.do("play", text)
        self.ann.do("quit")
        self.bob.drop()
        self.wait(4)
        self.assertEqual(self.phase(world), "gone")
        return world

    def test_time_runs_once_the_seats_are_filled(self):
        world = self.seat("letters", self.ann, self.bob)
        self.assertEqual(self.phase(world), "playing")

    def test_whoever_is_elsewhere_hears_that_their_seat_has_gone(self):
        world = self.ann.do("run", "letters")["world"]
        waiting = self.seat("stakes", self.bob)
        self.bob.do("join", world)
        self.seat("duel", self.bob)
        self.ann.do("kill", world)
        self.assertIn(f"World {world}, where you had", self.bob.last("notice")["text"])
        self.sql("""UPDATE profiles SET data = CAST('{"chips": "many"}' AS BLOB)""")
        self.ann.do("join", waiting)
        self.assertIn(f"lost your seat in world {waiting}", self.bob.last("notice")["text"])
        self.assertEqual(len(self.flushLoggedErrors()), 1)

    def test_a_game_with_profiles_gives_no_second_seat_that_it_would_take_away(self):
        waiting = self.seat("stakes", self.bob)
        other = self.ann.do("run", "stakes")["world"]
        self.assertEqual(self.bob.error("join", other), "profile_in_use")
        self.assertEqual(self.bob.error("match", "stakes"), "profile_in_use")
        self.assertEqual(self.seated(waiting), ["bob"])
        self.bob.do("leave")
        self.bob.do("join", other)

    def test_the_queue_gives_no_second_seat_in_a_game_with_profiles(self):
        self.bob.do("match", "stakes")
        waiting = self.seat("stakes", self.again("bob"))
        self.ann.do("match", "stakes")
        self.wait(1)
        self.assertIn(f"your seat in world {waiting}", self.bob.last("search_ended")["text"])
        self.assertEqual(list(self.server.worlds.by_id), [waiting])

    def test_only_leave_gives_up(self):
        world = self.seat("letters", self.ann, self.bob)
        self.seat("duel", self.ann)
        self.bob.do("quit")
        self.ann.drop()
        self.wait(700)
        ann = self.again("ann")
        self.assertEqual(ann.login["seats"], [world])
        ann.do("join", world)
        ann.do("leave")
        [result] = self.again("bob").login["results"]
        self.assertEqual((result["winners"], self.seats(ann)), ([1], []))

    def test_seats_says_whose_move_it_is_without_waking_anything(self):
        world = self.fall_asleep("a")
        bob = self.again("bob")
        self.assertEqual(self.seats(self.again("ann")), [(world, False)])
        self.assertEqual(
            bob.do("seats")["seats"],
            [{"world": world, "game": "letters", "yours": True, "others": ["ann"]}],
        )
        self.assertEqual(self.phase(world), "gone")

    def test_someone_who_is_elsewhere_is_told_of_their_move(self):
        world = self.seat("letters", self.ann, self.bob)
        self.seat("letters", self.bob)
        self.bob.events()
        self.ann.do("play", "a")
        self.assertIn(f"your move in world {world}", self.bob.last("notice")["text"])

    def test_a_world_wakes_as_it_was_and_its_clock_has_run(self):
        world = self.fall_asleep("a", "b")
        self.wait(596)
        (ann := self.again("ann")).do("join", world)
        state = ann.last("state")
        self.assertEqual((state["data"]["text"], round(state["clock"])), ("ab", DAY - 600))
        ann.do("play", ".")
        self.assertIn("ab.", ann.do("replay", ann.last("result")["record"], 99)["text"])

    def test_a_timer_wakes_it_and_fires_once_at_its_time(self):
        self.fall_asleep("60")
        self.wait(55.5)
        self.assertEqual(self.rows("records"), [])
        self.wait(1)
        self.assertEqual(len(self.rows("records")), 1)
        self.wait(10)
        self.assertEqual((len(self.rows("records")), self.rows("worlds")), (1, []))
        self.assertEqual(self.again("bob").login["results"][0]["reason"], "time ran out")

    def test_time_stands_only_while_the_server_is_down(self):
        world = self.fall_asleep("100")
        self.wait(26)
        self.restart()
        self.assertEqual(self.phase(world), "gone")
        self.wait(30)
        (bob := self.again("bob")).do("join", world)
        self.assertApproximates(bob.last("state")["clock"], 40, 1.5)
        self.crash()
        self.assertEqual(self.phase(world), "playing")
        self.wait(43)
        self.assertEqual(len(self.rows("records")), 1)

    def test_two_who_come_at_once_wake_one_world(self):
        world = self.fall_asleep()
        players = self.again("ann"), self.again("bob")
        self.disk.is_held = True
        for player in players:
            player.ask("join", world)
        self.release()
        self.assertEqual([seat["connected"] for seat in self.details(world)["seats"]], [True] * 2)

    def test_a_world_that_waits_asleep_is_listed_and_takes_a_player(self):
        world = self.seat("letters", self.ann)
        self.ann.do("quit")
        self.wait(700)
        self.crash()
        self.assertEqual([one["id"] for one in self.bob.do("worlds")["worlds"]], [world])
        self.bob.do("join", world)
        self.assertEqual((self.phase(world), self.seats(self.ann)), ("playing", [(world, True)]))

    def test_a_bot_moves_before_the_world_sleeps(self):
        world = self.seat("letters players=1", self.ann)
        self.ann.do("play", "b")
        self.ann.do("quit")
        self.wait(10)
        self.assertEqual(self.phase(world), "gone")
        self.assertEqual(self.seats(self.again("ann")), [(world, True)])

    def test_the_queue_makes_several_rated_matches_for_one_person(self):
        worlds = [self.begin_queued("letters", self.ann, self.bob) for _ in range(3)]
        self.assertEqual([world for world, _ in self.seats(self.ann)], worlds)
        self.wait(4)
        self.ann.do("join", worlds[0])
        self.ann.do("play", "a")
        self.ann.do("leave")
        self.assertEqual(
            [one["name"] for one in self.ann.do("ranking", "letters")["ranking"]], ["bob", "ann"]
        )

    def test_a_person_has_more_matches_than_worlds_up_to_a_limit(self):
        self.crash(correspondence_seats=12, worlds_per_user=3)
        for _ in range(12):
            self.seat("letters", self.ann)
        world = self.seat("letters", self.bob)
        self.assertEqual(self.ann.error("join", world), "limit_reached")
        self.assertEqual(self.ann.error("match", "letters"), "limit_reached")

    def test_connections_that_join_at_once_do_not_pass_the_limit(self):
        self.crash(correspondence_seats=3)
        for _ in range(2):
            self.seat("letters", self.ann)
        worlds = [self.bob.do("run", "letters")["world"] for _ in range(6)]
        connections = [self.again("ann") for _ in worlds]
        self.disk.is_held = True
        for connection, world in zip(connections, worlds, strict=True):
            connection.ask("join", world)
        self.release()
        errors = [connection.replies()[0].get("error") for connection in connections]
        self.assertEqual(errors, [None] + ["limit_reached"] * 5)
        self.assertEqual((len(self.seats(self.ann)), self.rows("seat_claims")), (3, []))

    def test_a_search_ends_if_its_last_seat_was_taken_meanwhile(self):
        self.crash(correspondence_seats=1)
        self.ann.do("match", "letters")
        world = self.seat("letters", self.again("ann"))
        self.bob.do("match", "letters")
        self.wait(2)
        self.assertIn("which is the most", self.ann.last("search_ended")["text"])
        self.assertEqual((self.seats(self.ann), self.bob.events()), ([(world, False)], []))
        self.account("cat").do("match", "letters")
        self.wait(2)
        self.assertEqual(len(self.seats(self.bob)), 1)

    def test_a_rematch_does_not_pass_the_limit(self):
        self.crash(correspondence_seats=1)
        self.seat("letters", self.ann, self.bob)
        self.ann.do("play", ".")
        world = self.bob.do("run", "letters")["world"]
        self.assertEqual(self.again("ann").error("join", world), "limit_reached")
        self.ann.do("leave")
        self.ann.do("join", world)

    def test_a_refused_seat_counts_for_nothing(self):
        self.crash(correspondence_seats=1)
        world = self.seat("letters", self.account("cat"))
        self.disk.is_held = True
        for player in self.bob, self.ann:
            player.ask("join", world)
        self.release()
        [refused] = [player for player in (self.bob, self.ann) if player.events("refused")]
        self.seat("letters", refused)

    def test_worlds_that_were_only_looked_at_do_not_keep_their_maker_from_another(self):
        self.crash(worlds_per_user=2)
        worlds = [self.seat("letters", self.ann) for _ in range(5)]
        self.wait(4)
        for world in worlds:
            self.bob.do("world", world)
        self.assertEqual(self.seat("letters", self.ann), worlds[-1] + 1)

    def test_a_world_whose_seats_were_filled_as_the_server_died_begins_by_itself(self):
        world = self.seat("stakes", self.ann)
        self.disk.is_held = True
        self.bob.ask("join", world)
        for _ in range(3):
            self.disk.step()
            self.settle()
        self.crash()
        self.assertEqual((self.phase(world), self.seats(self.ann)), ("playing", [(world, True)]))


class UnusedTests(ServerCase):
    def test_without_such_a_game_nothing_polls(self):
        self.wait(10)
        self.assertEqual(dict(map(tuple, self.rows("counters")))["uptime"], 0)

    def test_the_example(self):
        [rules] = load_games(str(EXAMPLE))
        check_game(rules, matches=3)
        sim = Simulation(rules)
        for turn, column in enumerate("12233434474"):
            sim.play(turn % 2, column)
        self.assertEqual((sim.result.winners, sim.result.reason), ([0], "four in a row"))
