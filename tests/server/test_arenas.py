"""Drop-in worlds: the bots that fill them, quick matches, rounds, and who a result names."""

import json
from itertools import groupby
from unittest.mock import patch

import attrs
from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.house_bots import house_bot_name
from gamesrv.engine.versions.loading import all_sources, by_name, load_versions
from gamesrv.engine.versions.validation import BrokenGame, check_declarations
from gamesrv.game import Game
from gamesrv.server.worlds.verbs import Admit
from gamesrv.server.worlds.world import World
from gamesrv.testing import Player, Refused, Simulation, check_game
from gamesrv.web.replays import encode_scenes
from tests.server.arena_games import Court, Pitch, Yard
from tests.server.harness import PASSWORD, ServerCase

SOURCES = all_sources(["tests.server.arena_games"])
VERSIONS = by_name((one, load_versions(one)) for one in SOURCES)
ACORN, BISCUIT, COMET, DOODLE = map(house_bot_name, range(4))


class ArenaCase(ServerCase):
    def restart(self, **limits):
        super().restart(games=VERSIONS, **limits)

    def sitters(self, world):
        seats = sorted(self.details(world)["seats"], key=lambda seat: seat["seat"])
        return [seat["name"].removesuffix(" (guest)") for seat in seats]

    def sides(self, world):
        """For Red and then Blue: how many people it has, and how many bots."""
        seats = self.details(world)["seats"]
        teams = [[one for one in seats if one["seat"] % 2 == side] for side in (0, 1)]
        bots = [sum(bool(one["bot"]) for one in team) for team in teams]
        return [(len(team) - count, count) for team, count in zip(teams, bots, strict=True)]

    def join(self, world, *players):
        for player in players:
            player.do("join", world)

    def quick_match(self, game, player):
        player.do("match", game)
        self.settle()
        return player.session.world.id

    @property
    def bots(self):
        return self.server.worlds.services.bots.total


class FillingTests(ArenaCase):
    def test_a_bot_leaves_for_each_person_who_comes_and_returns_for_each_who_goes(self):
        a, b, c, d, e = self.guests("a b c d e")
        world = self.begin("yard", a)
        self.assertEqual(self.sitters(world), ["a", BISCUIT, COMET, DOODLE])
        self.join(world, b)
        self.assertEqual(self.sitters(world), ["a", "b", COMET, DOODLE])
        self.join(world, c, d, e)
        self.assertEqual(self.sitters(world), ["a", "b", "c", "d", "e"])
        b.do("leave")
        self.assertEqual(self.sitters(world), ["a", "c", "d", "e"])
        a.do("leave")
        self.assertEqual(self.sitters(world), [ACORN, "c", "d", "e"])
        self.wait(1)
        self.assertGreater(self.game(world).counts[0], 0)

    def test_no_person_can_have_a_bots_name(self):
        self.assertEqual(self.connect().error("guest", ACORN), "invalid_name")
        self.assertEqual(len({house_bot_name(seat) for seat in range(500)}), 500)

    def test_a_bots_move_in_the_making_is_not_played_for_whoever_takes_its_seat(self):
        a, b = self.guests("a b")
        world = self.begin("yard", a)
        self.wait(0.1)
        self.join(world, b)
        self.wait(2)
        self.assertEqual(self.game(world).counts[1], 0)
        self.assertGreater(self.game(world).counts[2], 0)

    def test_bots_neither_play_on_alone_nor_win_an_abandoned_match(self):
        a = self.guest("a")
        world = self.begin("yard", a)
        a.do("leave")
        self.assertEqual((self.phase(world), self.bots), ("waiting", 0))
        [record] = a.do("history")["records"]
        self.assertEqual(record["result"]["winners"], [])

    def test_they_keep_the_teams_even(self):
        people = self.guests("a b c d e f")
        world = self.begin("pitch players=1", people[0])
        self.assertEqual(self.sides(world), [(1, 1), (0, 2)])
        self.join(world, people[1])
        self.assertEqual(self.sides(world), [(1, 1), (1, 1)])
        self.join(world, *people[2:])
        self.assertEqual(self.sides(world), [(3, 0), (3, 0)])
        for blue in [one for one in people if one.session.seat % 2]:
            blue.do("leave")
        self.assertEqual(self.sides(world), [(3, 0), (0, 2)])

    def test_a_team_may_be_chosen_before_the_start(self):
        a = self.guest("a")
        world = self.seat("pitch players=1", a)
        a.do("seat", "Blue")
        self.assertEqual(self.sides(world), [(0, 2), (1, 1)])

    def test_they_count_against_no_person(self):
        a = self.guest("a")
        world = self.begin("stadium players=1", a)
        a.do("bot")
        self.assertEqual(len(self.sitters(world)), 16)
        self.assertIn("normal bot 2", self.sitters(world))
        a.do("play", "win")
        a.do("rematch")
        self.assertEqual((self.phase(world), self.bots), ("starting", 15))

    def test_they_stay_within_the_limits_of_the_server_and_of_an_address(self):
        for limit in "bots", "bots_per_address":
            self.sql("DELETE FROM worlds")
            self.restart(**{limit: 4})
            a, b = self.guests("a b")
            self.begin("yard", a)
            world = self.begin("yard", b)
            self.assertEqual((self.sitters(world), self.bots), (["b", BISCUIT], 4))

    def test_they_outlast_a_restart(self):
        a, b = self.account("a"), self.account("b")
        world = self.begin("yard", a)
        self.join(world, b)
        self.wait(1)
        self.restart()
        a, b = self.again("a"), self.again("b")
        self.join(world, a, b)
        self.assertEqual(self.sitters(world), ["a", "b", COMET, DOODLE])
        b.do("leave")
        self.join(world, self.guest("c"), self.guest("d"))
        self.assertEqual(self.sitters(world), ["a", "c", "d", DOODLE])

    def test_a_bot_takes_the_seat_of_one_who_lapses_or_is_banned_or_deleted(self):
        a, b, c, d = map(self.account, "abcd")
        world = self.begin("yard", a)
        self.join(world, b, c, d)
        b.drop()
        self.admin().do("ban", "c")
        d.do("delete", "d", PASSWORD)
        self.wait(31)
        self.assertEqual(self.sitters(world), ["a", BISCUIT, COMET, DOODLE])

    def test_the_bot_returns_if_the_game_turns_the_person_away(self):
        a, unwelcome = self.guests("a unwelcome")
        world = self.begin("yard", a)
        self.join(world, unwelcome)
        self.assertEqual(unwelcome.last("refused")["message"], "Not you")
        self.assertEqual(self.sitters(world), ["a", BISCUIT, COMET, DOODLE])

    def test_a_game_may_turn_bots_away_or_eject_each_that_comes(self):
        for door in "shut", "revolving":
            a = self.guest(door)
            world = self.begin("yard", a)
            a.do("play", f"door {door}")
            a.do("play", "eject 1")
            self.wait(1)
            self.assertEqual(self.sitters(world), [door, COMET, DOODLE])

    def test_the_input_of_one_who_is_ejected_is_not_played_for_the_bot_that_follows(self):
        a, b = self.guests("a b")
        world = self.begin("porch players=2", a, b)
        b.do("play", "later")
        self.wait(0.99)
        # The timer is due, but its alarm has yet to ring.
        self.clock.rightNow += 0.02
        b.ask("play", "win")
        self.assertEqual(self.sitters(world), ["a", BISCUIT, COMET, DOODLE])
        self.assertEqual(self.phase(world), "playing")

    def test_a_newcomer_gets_the_next_round_if_the_bots_going_ends_this_one(self):
        a, b = self.guests("a b")
        world = self.begin("ring", a)
        self.join(world, b)
        self.assertEqual(a.last("result")["reason"], "somebody left")
        self.assertEqual(self.sitters(world), ["a", "b", COMET, DOODLE])
        self.assertEqual(self.phase(world), "starting")


class GivingWayTests(ArenaCase):
    def setUp(self):
        super().setUp()
        self.a, self.b = self.guests("a b")
        self.world = self.begin("court", self.a)
        self.a.do("bot")
        self.a.do("bot")

    def test_a_players_bot_gives_way_to_a_person_but_not_to_another_bot(self):
        self.assertEqual(self.a.error("bot"), "world_full")
        self.join(self.world, self.b)
        self.assertEqual(self.sitters(self.world), ["a", "b", "normal bot 3"])

    def test_it_keeps_its_seat_if_the_game_turns_the_person_away(self):
        self.join(self.world, self.guest("unwelcome"))
        self.assertEqual(self.sitters(self.world), ["a", "normal bot 2", "normal bot 3"])
        self.wait(1)
        self.assertGreater(self.game(self.world).counts[1], 0)

    def test_it_does_so_between_rounds_too(self):
        self.a.do("play", "win")
        self.join(self.world, self.b)
        self.assertEqual(self.sitters(self.world), ["a", "normal bot 2", "b"])

    def test_the_lobby_counts_its_seat_as_free(self):
        [listed] = self.b.do("worlds")["worlds"]
        self.assertEqual((listed["players"], listed["open"]), (1, True))

    def test_a_table_that_needs_too_many_bots_says_how_many(self):
        world = self.b.do("run", "hall", "players=1")["world"]
        refusal = self.b.ask("join", world)
        self.assertEqual(refusal["message"], "That takes 15 bots, and you may have 10 in all")


class QuickMatchTests(ArenaCase):
    def test_the_first_gets_a_new_world_at_once_and_the_next_joins_it(self):
        a, b = self.guests("a b")
        world = self.quick_match("yard", a)
        self.assertEqual(self.quick_match("yard", b), world)
        self.assertEqual(self.sitters(world), ["a", "b", COMET, DOODLE])

    def test_a_crowd_that_asks_while_a_world_is_made_fills_as_few_as_it_can(self):
        crowd = self.guests("a b c d e f g h")
        self.disk.is_held = True
        for player in crowd:
            player.send(json.dumps({"cmd": "match", "args": ["yard"]}))
        self.release()
        self.wait(1)
        worlds = [player.session.world.id for player in crowd]
        self.assertEqual(sorted(map(worlds.count, set(worlds))), [2, 6])

    def test_the_public_world_with_the_most_people_comes_first(self):
        a, b, c, d, e, f, g = self.guests("a b c d e f g")
        self.begin("yard", a)
        busy = self.begin("yard players=2", b, c)
        self.begin("yard players=3 password=secret", d, e, f)
        self.assertEqual(self.quick_match("yard", g), busy)

    def test_one_whom_the_game_turns_away_gets_a_new_world(self):
        a, b = self.guests("a b")
        world = self.begin("yard", a)
        a.do("play", "door shut")
        self.assertNotEqual(self.quick_match("yard", b), world)

    def test_a_game_that_needs_two_people_still_waits_for_the_second(self):
        a, b = self.guests("a b")
        a.do("match", "salon")
        self.wait(5)
        self.assertIsNone(a.session.world)
        self.assertEqual(self.quick_match("salon", b), a.session.world.id)

    def test_nobody_is_called_off_for_being_slow_to_start(self):
        world = self.quick_match("yard", self.guest("a"))
        self.wait(100)
        self.assertEqual(self.phase(world), "starting")


class LimitTests(ArenaCase):
    """A stadium needs fifteen bots beside one person."""

    def test_a_table_cannot_pass_the_limits_on_bots_by_needing_them(self):
        for limit, error in ("bots", "server_full"), ("bots_per_address", "limit_reached"):
            self.sql("DELETE FROM worlds")
            self.restart(**{limit: 20})
            a, b = self.guests("a b")
            self.begin("stadium players=1", a)
            world = b.do("run", "stadium", "players=1")["world"]
            self.assertEqual(b.error("join", world), error)
            self.assertEqual(self.bots, 15)

    def test_a_next_round_cannot_pass_them_either(self):
        self.restart(bots=14)
        a, b, c, d = self.guests("a b c d")
        world = self.begin("stadium players=3", a, b, c)
        a.do("play", "win")
        b.do("leave")
        c.do("leave")
        self.assertEqual(a.error("rematch"), "server_full")
        self.join(world, d)
        self.assertEqual((self.phase(world), self.bots), ("starting", 14))

    def test_a_quick_match_waits_for_people_if_it_may_not_have_the_bots(self):
        self.restart(bots_per_address=14)
        a, b = self.guests("a b")
        a.do("match", "stadium")
        self.wait(5)
        self.assertIsNone(a.session.world)
        self.assertEqual(self.quick_match("stadium", b), a.session.world.id)

    def test_a_quick_match_gives_nobody_more_bots_than_they_may_add(self):
        self.guest("a").do("match", "hall")
        self.wait(5)
        self.assertEqual(self.bots, 0)

    def test_guests_who_ask_for_a_quick_match_and_go_do_not_leave_a_world_each(self):
        for name in "abcdef":
            guest = self.guest(name)
            self.quick_match("yard", guest)
            guest.drop()
        self.assertEqual(len(self.server.worlds.by_id), 1)

    def test_an_abandoned_arena_closes_whether_or_not_it_has_begun(self):
        a, b = self.guests("a b")
        self.quick_match("yard", a)
        a.do("ready")
        self.quick_match("pitch", b)
        a.drop()
        b.drop()
        self.wait(601)
        self.assertEqual((self.server.worlds.by_id, self.bots), ({}, 0))

    def test_a_round_that_begins_by_itself_counts_against_the_address_of_its_player(self):
        self.restart(bots_per_address=2)
        a = self.guest("a", "192.0.2.1")
        b = self.guest("b")
        world = self.quick_match("yard", a)
        a.do("play", "win")
        handle = self.server.worlds.local(world)
        self.successResultOf(Deferred.fromCoroutine(handle.do(b.session, Admit())))
        self.wait(31)
        self.assertEqual((self.phase(world), self.bots), ("starting", 2))


class RefusalTests(ArenaCase):
    """A game may turn a person away, also if they happen to arrive as a round begins."""

    def test_one_who_is_turned_away_between_rounds_does_not_close_the_world(self):
        a, unwelcome = self.guests("a unwelcome")
        world = self.begin("yard", a)
        a.do("play", "win")
        self.join(world, unwelcome)
        self.assertEqual(unwelcome.last("refused")["message"], "Not you")
        self.assertEqual(self.sitters(world), ["a", BISCUIT, COMET, DOODLE])
        self.assertEqual(self.phase(world), "starting")

    def test_the_world_waits_for_another_in_place_of_one_of_its_first_players(self):
        a, b, unwelcome = self.guests("a b unwelcome")
        world = self.seat("court players=2", unwelcome, a)
        self.assertEqual(unwelcome.last("refused")["message"], "Not you")
        self.assertEqual((self.phase(world), self.sitters(world)), ("waiting", ["a"]))
        self.join(world, b)
        self.assertEqual(self.phase(world), "starting")

    def test_a_quick_match_is_called_off_and_no_failure_is_recorded(self):
        unwelcome = self.guest("unwelcome")
        unwelcome.do("match", "yard")
        self.wait(1)
        self.assertEqual(unwelcome.last("refused")["message"], "Not you")
        self.assertEqual(unwelcome.last("closed")["reason"], "called_off")
        self.assertEqual((self.rows("records"), self.bots), ([], 0))


class ClockTests(ArenaCase):
    def test_a_clock_that_is_set_on_every_tick_does_not_bring_a_roster_on_every_tick(self):
        a = self.guest("a")
        self.begin("treadmill", a)
        self.wait(1)
        with patch.object(World, "details", autospec=True, side_effect=World.details) as details:
            self.wait(5)
        self.assertIn(details.call_count, range(5, 12))


class RoundTests(ArenaCase):
    def test_a_quick_match_between_rounds_begins_the_next(self):
        a, b = self.guests("a b")
        world = self.quick_match("yard", a)
        a.do("play", "win")
        self.assertEqual(self.quick_match("yard", b), world)
        self.assertEqual(a.last("start")["players"], ["a (guest)", "b (guest)", COMET, DOODLE])

    def test_a_later_round_does_not_wait_for_as_many_as_the_first(self):
        a, b, c, d = self.guests("a b c d")
        world = self.begin("court players=3", a, b, c)
        a.do("play", "win")
        b.do("leave")
        c.do("leave")
        self.join(world, d)
        self.assertEqual(self.phase(world), "starting")

    def test_the_next_round_begins_without_a_newcomer_who_never_arrives(self):
        a, b = self.guests("a b")
        world = self.begin("yard", a)
        a.do("play", "win")
        handle = self.server.worlds.local(world)
        self.successResultOf(Deferred.fromCoroutine(handle.do(b.session, Admit())))
        self.wait(31)
        self.assertEqual(self.phase(world), "starting")

    def test_bots_take_the_seats_that_were_left_between_rounds(self):
        a, b = self.guests("a b")
        world = self.begin("yard players=2", a, b)
        a.do("play", "win")
        a.do("leave")
        b.do("rematch")
        self.assertEqual(self.sitters(world), ["b", BISCUIT, COMET, DOODLE])


class ResultTests(ArenaCase):
    def test_one_who_returns_has_their_own_seat_again(self):
        a, b, c = map(self.account, "abc")
        world = self.begin("court", a)
        self.join(world, b, c)
        b.do("leave")
        c.do("leave")
        self.join(world, c)
        a.do("play", "win")
        self.assertEqual(a.last("result")["players"], ["a", "b", "c"])
        self.assertEqual(a.do("history")["records"][0]["names"], ["a", "b", "c"])

    def test_a_result_names_no_bot_that_has_left_and_a_replay_names_each_in_their_time(self):
        a, b, c = map(self.account, "abc")
        world = self.begin("yard", a)
        self.join(world, b, c)
        self.wait(1)
        b.do("leave")
        self.wait(1)
        a.do("play", "win")
        self.assertEqual(a.last("result")["players"], ["a", BISCUIT, "c", DOODLE])
        _, record = self.successResultOf(self.store.records.get(1, None))
        part = encode_scenes(VERSIONS["yard"], (), record, 1, drawn=False, gzipped=False)
        named = [scene["names"] for scene in json.loads(part)["scenes"] if "names" in scene]
        second_seat = [names[1] for names in named if names[1]]
        self.assertEqual([name for name, _ in groupby(second_seat)], [BISCUIT, "b", BISCUIT])

    def test_a_result_is_told_later_to_one_who_is_away_but_not_to_one_who_has_left(self):
        a, b, c = map(self.account, "abc")
        self.begin("yard players=3", a, b, c)
        b.do("leave")
        c.drop()
        a.do("play", "win")
        self.assertEqual(self.again("b").login["results"], [])
        self.assertEqual(len(self.again("c").login["results"]), 1)


class SimulationTests(SynchronousTestCase):
    def names(self, sim):
        return [sim.game.players[seat].name for seat in sim.game.present]

    def test_bots_come_and_go_as_on_a_server(self):
        sim = Simulation(Yard)
        self.assertEqual(self.names(sim), ["player0", BISCUIT, COMET, DOODLE])
        self.assertEqual(sim.join("b"), 1)
        sim.leave(0)
        self.assertEqual(self.names(sim), [ACORN, "b", COMET, DOODLE])
        self.assertRaises(Refused, sim.join, "unwelcome")
        self.assertEqual(self.names(sim), [ACORN, "b", COMET, DOODLE])

    def test_a_players_bot_keeps_its_seat_if_the_game_turns_the_person_away(self):
        sim = Simulation(Court, seated=[Player("a"), Player("b", "easy"), Player("c", "easy")])
        self.assertRaises(Refused, sim.join, "unwelcome")
        self.assertEqual(self.names(sim), ["a", "b", "c"])

    def test_a_list_of_players_is_all_that_there_are(self):
        sim = Simulation(Yard, seated=[Player("a")])
        sim.advance(1)
        self.assertEqual(self.names(sim), ["a"])

    def test_a_journal_says_which_seat_a_latecomer_took(self):
        # Older journals gave one who returned the lowest free seat.
        sim = Simulation(Court, players=3)
        sim.leave(1)
        sim.leave(2)
        sim.match.apply((0, "join", 1, '{"name": "player2", "id": "player2"}'))
        self.assertEqual(sim.game.present, [0, 1])

    def test_check_game_accepts_games_that_bots_fill(self):
        for rules in Pitch, Picky:
            check_game(rules, matches=2, steps=100)

    def test_the_declaration_is_checked(self):
        for rules, problem in {
            TooMany: "fill_with_bots is 7, which seats = range(1, 7) does not allow",
            NoNumber: "a number of seats",
            NoBot: "needs a bot",
        }.items():
            self.assertIn(problem, str(self.assertRaises(BrokenGame, check_declarations, rules)))


@attrs.define
class Picky(Yard):
    def joined(self, seat):
        if self.players[seat].name == "latecomer":
            raise Refused("Not you")
        super().joined(seat)


@attrs.define
class TooMany(Yard):
    fill_with_bots = 7


@attrs.define
class NoNumber(Yard):
    fill_with_bots = True


@attrs.define
class NoBot(Game):
    drop_in = True
    fill_with_bots = 2
