"""Private fields and hidden things reach nobody else, by whatever way a game gives things out."""

import json

import attrs
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.game import Game, Space, private, shared_part
from gamesrv.testing import Simulation, check_game


@attrs.define
class Ship:
    x: float
    y: float
    ammo: int = private(default=7001)


@attrs.define
class Flagship(Ship):
    ammo: int = 7002


@attrs.frozen
class Mine:
    x: int
    y: int


@attrs.define
class Fleet(Game):
    """It gives its ships out in every way, and never tidies up after a player."""

    seats = range(1, 3)
    drop_in = True
    space: Space = attrs.Factory(lambda: Space(100, 100))

    def joined(self, seat):
        ship = self.space.add([Ship, Flagship][seat](seat, 0), owner=seat)
        self.space.hide(self.space.add(Mine(seat, 0)), but=[seat])
        self.emit("launched", ship=ship)

    def play(self, seat, text):
        if text == "eject" and seat:
            self.eject(seat, "Out")
        elif text == "end":
            self.finish()

    @shared_part
    def fleet(self, key):
        return {key: self.space.all(Ship)}

    def view(self, seat):
        return {"first": (self.space.all(Ship)[0],), "fleet": self.fleet("all")}


class SecretTests(SynchronousTestCase):
    def setUp(self):
        self.sim = Simulation(Fleet, players=2)

    def test_a_view_an_event_and_a_summary_hold_a_thing_without_its_private_fields(self):
        ships = [{"x": 0, "y": 0}, {"x": 1, "y": 0}]
        data = {"first": ships[:1], "fleet": {"all": ships}}
        self.assertEqual(self.sim.view(0)["data"], data)
        self.assertEqual([event["ship"] for event in self.sim.events(1, "launched")], ships)
        self.sim.play(0, "end")
        self.assertEqual(self.sim.record().summary, data)

    def test_a_field_stays_private_when_a_subclass_declares_it_again(self):
        self.assertNotIn("7002", json.dumps(self.sim.view(0)))
        self.assertIn("7002", json.dumps(self.sim.view(1)))

    def test_a_seats_next_player_gets_no_secret_of_its_last(self):
        for depart in lambda sim: sim.leave(1), lambda sim: sim.play(1, "eject"):
            sim = Simulation(Fleet, players=2)
            self.assertEqual(sim.view(1)["things"].keys(), {"1", "3", "4"})
            depart(sim)
            self.assertEqual(sim.join(), 1)
            things = sim.view(1)["things"]
            self.assertEqual(things.keys(), {"1", "3", "5", "6"})
            self.assertEqual([key for key in things if "ammo" in things[key]], ["5"])

    def test_a_hidden_thing_is_seen_by_whoever_follows_it_and_only_for_so_long(self):
        space = self.sim.game.space
        space.follow(None, space.all(Mine)[0])
        view = self.sim.view(None)
        self.assertEqual(view["things"][view["followed"]]["_kind"], "Mine")
        space.follow(None, None)
        self.assertEqual(self.sim.view(None)["things"].keys(), {"1", "3"})

    def test_such_a_game_is_sound(self):
        check_game(Fleet, matches=2, steps=60)
