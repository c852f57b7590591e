"""`fill_with_bots` in a game that is not drop-in."""

from gamesrv.engine.house_bots import house_bot_name
from gamesrv.testing import Simulation, check_game
from tests.server.arena_games import Derby
from tests.server.test_arenas import ACORN, BISCUIT, COMET, DOODLE, ArenaCase

ALONE = [(1, 4), (0, 5)]
ONE_A_SIDE = [(1, 4), (1, 4)]


class FilledTableTests(ArenaCase):
    def test_one_person_gets_five_a_side_again_and_again(self):
        ann = self.account("ann")
        world = self.begin("derby players=1", ann)
        self.assertEqual(self.sides(world), ALONE)
        self.assertEqual(self.sitters(world)[:3], ["ann", BISCUIT, COMET])
        ann.do("play", "win")
        self.restart()
        ann = self.again("ann")
        ann.do("join", world)
        ann.do("rematch")
        self.assertEqual((self.sides(world), self.bots), (ALONE, 9))
        ann.do("leave")
        self.assertEqual(self.bots, 0)

    def test_friends_who_start_early_stay_on_the_side_that_they_chose(self):
        ann, bob = self.guests("ann bob")
        world = self.seat("derby", ann, bob)
        bob.do("seat", "Red")
        ann.do("start")
        self.assertEqual(self.sides(world), [(2, 3), (0, 5)])
        bob.do("seat", "Blue")
        self.assertEqual((self.sides(world), self.bots), (ONE_A_SIDE, 8))

    def test_no_bot_comes_or_goes_during_the_match(self):
        ann, bob = self.guests("ann bob")
        world = self.begin("derby players=1", ann)
        bob.do("join", world)
        self.assertEqual(self.sides(world), ALONE)
        ann.do("play", "eject 1")
        self.assertEqual(self.sides(world), [(1, 4), (0, 4)])
        ann.do("play", "win")
        ann.do("rematch")
        self.assertEqual(self.sides(world), ALONE)

    def test_a_queued_match_is_rated_only_if_it_has_no_bots(self):
        ann, bob = self.account("ann"), self.account("bob")
        for game, bots, is_rated in ("derby", 8, False), ("duel", 0, True):
            world = self.begin_queued(game, ann, bob)
            self.assertEqual({one["world"]["rated"] for one in ann.events("roster")}, {is_rated})
            self.assertEqual((self.phase(world), self.bots), ("playing", bots))
            bob.do("play", "add")
            ann.do("play", "win")
            self.assertEqual(bool(bob.last("result")["ratings"]), is_rated)
            ann.do("leave")
            bob.do("leave")
            ann.events()

    def test_at_a_limit_the_teams_are_smaller_but_even(self):
        self.restart(bots_per_address=6)
        ann = self.guest("ann", host="203.0.113.5")
        self.assertEqual(self.sides(self.begin("derby players=1", ann)), [(1, 2), (0, 3)])

    def test_seats_rotate_with_the_bots(self):
        ann = self.guest("ann")
        world = self.begin("parlour", ann)
        ann.do("play", "win")
        ann.do("rematch")
        self.assertEqual(self.sitters(world), [ACORN, BISCUIT, COMET, "ann"])

    def test_a_table_by_correspondence_is_filled_too(self):
        world = self.seat("letters", self.guest("ann"))
        self.assertEqual(self.sitters(world), ["ann", BISCUIT, COMET, DOODLE])
        self.assertTrue(self.details(world)["lasting"])

    def test_a_simulation_agrees(self):
        sim = Simulation(Derby, players=2)
        names = [player.name for player in sim.game.players]
        self.assertEqual(names, ["player0", "player1", *map(house_bot_name, range(2, 10))])
        sim.play(0, "eject 3")
        self.assertEqual(len(sim.game.present), 9)
        check_game(Derby, matches=2, steps=20)

    def test_a_terminal_is_told_the_scores_by_team(self):
        ann = self.guest("ann")
        self.begin("derby players=1", ann)
        reader = self.telnet("reader")
        reader.send("watch 1")
        ann.do("play", "goals 1 2")
        result = ann.last("result")
        self.assertEqual(result["team_scores"], {"Red": 1, "Blue": 2})
        self.assertIn("\nScores: Blue 2, Red 1", result["text"])
        self.assertIn(" won;Blue 2, Red 1", "\n".join(reader.send("history *")))
