"""Teams on a server: choosing seats, results, ratings and chat."""

from gamesrv.client.terminal import wording
from gamesrv.server.matchmaking.tickets import Ticket, in_fair_seats
from tests.server.harness import ServerCase


class TeamCase(ServerCase):
    def sides(self, world):
        """Such as "ann cy | bob": Red, then Blue, for the coming or present match."""
        details = self.details(world)
        seats = sorted((one.get("next_seat", one["seat"]), one["name"]) for one in details["seats"])
        return " | ".join(
            " ".join(
                "bot" if " bot " in name else name.split()[0]
                for seat, name in seats
                if details["teams"][seat] == team
            )
            for team in ("Red", "Blue")
        ).strip()


class ChoosingTests(TeamCase):
    def test_newcomers_even_the_teams_and_nobody_moves_when_another_leaves(self):
        ann, bob, cy, dee = self.guests("ann bob cy dee")
        world = self.seat("tug players=6", ann, bob)
        bob.do("seat", "RED")
        cy.do("join", world)
        dee.do("join", world)
        self.assertEqual(self.sides(world), "ann bob | cy dee")
        ann.do("leave")
        self.assertEqual(self.sides(world), "bob | cy dee")

    def test_in_text(self):
        ann, bob = self.telnet("ann"), self.telnet("bob")
        ann.send("run tug", "join 1")
        self.assertIn("Blue (bob (guest)). To choose a team, use: seat Red", bob.send("join 1")[-1])
        self.assertEqual(bob.send("seat red"), ["ok", "bob (guest) goes over to Red"])
        self.assertIn("seat 2;bob (guest);Red", ann.send("world 1"))
        self.assertEqual(bob.send("seat 4"), ["err Unknown_seat_4;_choose_from_Red,_Blue,_0_to_3"])

    def test_the_last_to_arrive_swaps_by_consent_and_the_match_is_dealt_again(self):
        ann, bob, cy, dee = self.guests("ann bob cy dee")
        world = self.seat("tug", ann, bob, cy, dee)
        seed = self.game(world).random.seed
        dee.do("seat", "red")
        self.assertEqual(self.sides(world), "ann cy | bob dee")
        self.assertEqual(cy.last("roster")["world"]["seats"][3]["wants"], [0, 2])
        cy.do("seat", "blue")
        self.assertEqual((self.sides(world), self.phase(world)), ("ann dee | bob cy", "starting"))
        self.assertNotEqual(self.game(world).random.seed, seed)
        self.assertEqual(dee.last("state")["seat"], 2)
        ann.do("play", "add")
        self.assertEqual(dee.error("seat", "blue"), "already_started")

    def test_a_wish_can_be_taken_back(self):
        ann, bob = self.guests("ann bob")
        world = self.seat("tug players=2", ann, bob)
        for player, team in (ann, "blue"), (ann, "red"), (bob, "red"):
            player.do("seat", team)
        self.assertEqual(self.sides(world), "ann | bob")

    def test_a_bot_gives_way(self):
        ann, bob = self.guests("ann bob")
        world = self.seat("tug", ann, bob)
        ann.do("bot")
        bob.do("seat", "red")
        ann.do("bot")
        self.assertEqual(self.sides(world), "ann bob | bot bot")

    def test_an_early_start_closes_gaps_and_bots_fill_the_rest(self):
        ann, bob, cy = self.guests("ann bob cy")
        world = self.seat("tug players=6", ann, bob, cy)
        bob.do("seat", "4")
        ann.do("start")
        self.assertEqual(self.sides(world), "ann cy bob | bot bot")

    def test_without_bots_an_early_start_says_which_team_is_short(self):
        ann, bob, cy, dee = self.guests("ann bob cy dee")
        world = self.seat("relay players=6", ann, bob, cy, dee)
        dee.do("seat", "red")
        self.assertIn("Blue needs 1 more", ann.ask("start")["message"])
        dee.do("seat", "5")
        ann.do("start")
        self.assertEqual(self.sides(world), "ann cy | bob dee")
        self.assertEqual(ann.last("start")["teams"], ["Red", "Red", "Blue", "Blue"])

    def test_choices_survive_a_restart_also_before_a_rematch(self):
        ann, bob = self.account("ann"), self.account("bob")
        world = self.seat("tug players=3", ann)
        ann.do("seat", "blue")
        self.restart()
        ann, bob = self.again("ann"), self.again("bob")
        for player in ann, bob:
            player.do("join", world)
        ann.do("bot")
        self.assertEqual(self.sides(world), "bob bot | ann")
        ann.do("play", "win")
        bob.do("rematch")
        ann.do("seat", "red")
        self.assertFalse(any(seat["rematch"] for seat in self.details(world)["seats"]))
        self.restart()
        for player in self.again("ann"), self.again("bob"):
            player.do("join", world)
            self.assertEqual(player.last("result")["winners"], [1])
            player.do("rematch")
        self.assertEqual((self.sides(world), self.phase(world)), ("bob ann | bot", "starting"))

    def test_rotation_keeps_team_mates_together(self):
        for game, after in ("tug", "bob dee | cy ann"), ("relay", "cy ann | dee bob"):
            players = self.guests("ann bob cy dee")
            world = self.begin(game, *players)
            players[0].do("play", "win")
            for player in players:
                player.do("rematch")
            self.assertEqual(self.sides(world), after)
            for player in players:
                player.drop()

    def test_without_teams_a_seat_is_chosen_by_its_number(self):
        ann, bob = self.guests("ann bob")
        world = self.seat("duel", ann)
        ann.do("seat", "1")
        bob.do("join", world)
        self.assertEqual(self.seated(world), ["bob", "ann"])
        self.assertNotIn("teams", self.details(world))

    def test_someone_who_drops_in_joins_the_smaller_team(self):
        ann, bob, cy, dee, eve = players = self.guests("ann bob cy dee eve")
        world = self.begin("scrum", ann, bob, cy, dee, eve)
        for player in ann, bob, dee:
            player.do("leave")
        players[0].do("join", world)
        self.assertEqual(self.sides(world), "cy eve | ann")


class RatedTests(TeamCase):
    def test_the_queue_pairs_the_strongest_with_the_weakest(self):
        group = [Ticket(str(r), None, "tug", r, 0) for r in (1500, 1900, 1400, 1700)]
        seated = in_fair_seats(group, ["Red", "Blue"] * 2)
        self.assertEqual([one.rating for one in seated], [1900, 1700, 1400, 1500])

    def queued(self):
        players = [self.account(name) for name in ("ann", "bob", "cy", "dee")]
        self.begin_queued("relay", *players)
        return sorted(players, key=lambda player: player.session.seat)

    def test_a_team_wins_and_is_rated_together(self):
        first, _, third, _ = self.queued()
        self.assertEqual(first.error("seat", "blue"), "not_allowed")
        third.do("play", "win")
        result = first.last("result")
        self.assertEqual((result["winners"], result["places"]), ([2, 3], [2, 2, 1, 1]))
        [red, red_too, blue, blue_too] = [after for _, after in result["ratings"]]
        self.assertTrue(red == red_too < 1500 < blue == blue_too)
        self.assertIn("Blue (bob, dee) won: said so", self.telnet("eve").send("record 1")[0])
        self.assertEqual(first.do("record", 1)["record"]["result"]["teams"], result["teams"])

    def test_a_leaver_costs_their_team_the_match_and_comes_last(self):
        first, second, *_ = self.queued()
        second.do("leave")
        result = first.last("result")
        self.assertEqual((result["winners"], result["places"]), ([2, 3], [2, 3, 1, 1]))


class ChatTests(TeamCase):
    def setUp(self):
        super().setUp()
        self.everyone = self.ann, self.bob, self.cy, self.dee, self.eve, self.fay = self.guests(
            "ann bob cy dee eve fay"
        )
        self.world = self.begin("tug", *self.everyone[:4])
        for watcher in self.eve, self.fay:
            watcher.do("watch", self.world)

    def heard(self, speaker):
        speaker.do("say", "psst")
        return {
            one.login["name"].split()[0]: said.get("to")
            for one in self.everyone
            for said in one.events("said")
        }

    def test_the_game_says_who_hears_and_speakers_are_told_first(self):
        for talk, to, seats, heard in (
            ("team", "team", [2], {"cy": "team"}),
            ("open", "everyone", [], dict.fromkeys(["bob", "cy", "dee", "eve", "fay"])),
        ):
            self.ann.do("play", f"talk {talk}")
            [told] = self.ann.events("chat_hearers")
            self.assertEqual((told["to"], told["seats"]), (to, seats))
            self.assertEqual(self.heard(self.ann), heard)
        self.ann.do("play", "talk first")
        self.assertEqual(self.heard(self.bob), {"ann": "some"})
        self.assertEqual(self.ann.error("say", "hello?"), "not_allowed")

    def test_watchers_talk_among_themselves_until_the_result(self):
        self.assertEqual(self.eve.last("chat_hearers")["to"], "watchers")
        self.assertEqual(self.heard(self.eve), {"fay": "watchers"})
        self.ann.do("play", "win")
        self.assertEqual(self.eve.last("chat_hearers")["to"], "everyone")
        self.assertEqual(len(self.heard(self.eve)), 5)
        self.assertNotIn("psst", str(self.ann.do("record", 1)))

    def test_if_the_game_fails_to_say_nobody_hears_and_the_match_goes_on(self):
        self.ann.do("play", "talk nonsense")
        self.assertEqual(self.ann.last("chat_hearers")["to"], "nobody")
        self.assertEqual(self.ann.error("say", "psst"), "not_allowed")
        self.assertTrue(self.flushLoggedErrors(KeyError))
        self.assertEqual(self.phase(self.world), "playing")

    def test_in_text(self):
        gus, hal = self.telnet("gus"), self.telnet("hal")
        gus.send("run tug", "join 2", "bot", "bot")
        hal.send("join 2", "seat red")
        self.assertIn("Only your team hears what you say: gus (guest)", hal.send("look"))
        hal.send("say psst")
        self.assertEqual(gus.lines()[-1], "<hal (guest) (team)> psst")

    def test_in_the_terminal(self):
        self.ann.do("say", "psst")
        self.assertEqual(wording.event_text(self.cy.last("said")), "<ann (guest) (team)> psst")
        self.ann.do("play", "win")
        world = self.cy.last("roster")["world"]
        self.assertIn("cy (guest) | Blue: bob (guest)", wording.seated(world))
        self.assertIn("/seat Red|Blue: choose a team", wording.phase_keys(world, 2))

    def test_a_tick_may_change_who_hears(self):
        self.begin("scrum", self.eve)
        self.assertEqual(self.eve.last("chat_hearers")["to"], "everyone")
        self.wait(1.3)
        self.assertEqual([one["to"] for one in self.eve.events("chat_hearers")], ["nobody"])

    def test_a_game_without_a_rule_tells_nothing(self):
        gus, hal = self.guests("gus hal")
        self.begin("duel", gus, hal)
        self.assertEqual(gus.events("chat_hearers"), [])
