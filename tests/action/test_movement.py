"""Steering, solids, rays, and things that go by themselves."""

import json
import math
import random
from pathlib import Path

import attrs
import numpy as np
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.action import Solid
from gamesrv.engine.match import Match
from gamesrv.engine.versions.loading import load_games
from gamesrv.engine.versions.validation import BrokenGame
from gamesrv.game import Space, private
from gamesrv.protocol import steering
from gamesrv.protocol.steering import Area, Obstacle
from gamesrv.testing import Simulation
from tests.action.games import Crate, Disc, Range, Wall
from tests.authors.case import AuthorCase
from tests.space.authoring import space_game

VECTORS = json.loads((Path(__file__).parent.parent / "protocol" / "steering.json").read_text())


def outline(thing):
    if isinstance(thing, Crate):
        return Obstacle(thing.x, thing.y, 0, 0, thing.size)
    return Obstacle(thing.x, thing.y, thing.width / 2, thing.height / 2, 0)


def gap(space, x, y, solid):
    """The distance from a point to a solid's surface, which is 0 or less inside it."""
    _, _, half_width, half_height, radius = outline(solid)
    across, down = space.offset(x, y, solid.x, solid.y)
    return math.hypot(max(abs(across) - half_width, 0), max(abs(down) - half_height, 0)) - radius


def scattered(chance):
    space = Space(chance.choice([300, 1000]), 300, wraps=chance.random() < 0.5)
    for _ in range(chance.choice([3, 15])):
        space.add(random_solid(chance, space))
    return space


def random_solid(chance, space):
    x = chance.randint(-20, space.width + 20)
    y = chance.randint(-20, space.height + 20)
    if chance.random() < 0.3:
        return Crate(x, y, chance.randint(1, 30))
    return Wall(x, y, chance.choice([1, 10, 120]), chance.choice([1, 10, 120]))


class RuleTests(SynchronousTestCase):
    def test_the_shared_vectors(self):
        for name in "limited", "stick_travel":
            for case in VECTORS[name]:
                self.assertEqual(list(getattr(steering, name)(*case["given"])), case["result"])
        for case in VECTORS["moved"]:
            *numbers, obstacles, area = case["given"]
            end = steering.moved(*numbers, [Obstacle(*one) for one in obstacles], Area(*area))
            self.assertEqual(list(end), case["result"], case["case"])

    def test_a_space_moves_as_a_client_would_and_never_into_a_solid(self):
        stopped = 0
        for seed in range(40):
            chance = random.Random(seed)
            space = scattered(chance)
            area = Area(space.width, space.height, space.wraps)
            radius = chance.choice([2, 9.5])
            disc = space.add(Disc(150, 150, 0))
            for step in range(150):
                if step % 15 == 0:
                    way = chance.uniform(-25, 25), chance.uniform(-25, 25)
                    space.remove(chance.choice(space.all((Wall, Crate))))
                    space.add(random_solid(chance, space))
                solids = space.all((Wall, Crate))
                if min(gap(space, disc.x, disc.y, solid) for solid in solids) < radius - 0.002:
                    disc.x = chance.randint(10, 290)
                    disc.y = chance.randint(10, 290)
                    continue
                outlines = [outline(solid) for solid in solids]
                predicted = steering.moved(disc.x, disc.y, *way, radius, outlines, area)
                space.move(disc, *way, radius)
                self.assertEqual((disc.x, disc.y), predicted, seed)
                nearest = min(gap(space, disc.x, disc.y, solid) for solid in solids)
                self.assertGreater(nearest, radius - 0.002, seed)
                stopped += nearest < radius + 0.002
        self.assertGreater(stopped, 200)

    def test_a_disc_in_a_solid_or_beyond_an_edge_moves_as_a_client_would(self):
        for seed in range(400):
            chance = random.Random(seed)
            space = scattered(chance)
            area = Area(space.width, space.height, space.wraps)
            outlines = [outline(solid) for solid in space]
            disc = space.add(Disc(chance.randint(-100, 400), chance.randint(-100, 400), 0))
            predicted = steering.moved(disc.x, disc.y, 3, 1, 2, outlines, area)
            space.move(disc, 3, 1, 2)
            self.assertEqual((disc.x, disc.y), predicted, seed)

    def test_no_wriggling_takes_a_disc_into_a_gap_that_is_too_narrow(self):
        for seed in range(30):
            chance = random.Random(seed)
            space = Space(200, 200)
            solids = [space.add(Crate(100, 70, 30)), space.add(Wall(100, 150, 200, 100))]
            disc = space.add(Disc(50, 88, 0))
            for _ in range(300):
                angle = chance.uniform(-1, 1)
                length = chance.choice([8, 1, 0.01, 0.002])
                space.move(disc, length * math.cos(angle), length * math.sin(angle), 10)
                nearest = min(gap(space, disc.x, disc.y, solid) for solid in solids)
                self.assertGreater(nearest, 10 - 0.002, seed)

    def test_numpy_s_numbers_give_what_python_s_do(self):
        @attrs.frozen
        class Post:
            x: float
            y: float

            solid = Solid(radius=np.float32(7))

        space = Space(300, 100)
        space.add(Post(100.1, 50))
        hit = space.raycast(*np.array([200, 50, 0, 50], np.uint8))
        self.assertIs(type(hit.x), float)
        self.assertAlmostEqual(hit.x, 107.1)

    def test_a_ray_that_is_too_short_to_square_meets_nothing(self):
        space = Space(100, 100)
        space.add(Crate(20, 50))
        self.assertIsNone(space.raycast(0, 50, 1e-200, 50))

    def test_a_ray_stops_at_the_first_solid(self):
        hits = 0
        for seed in range(150):
            chance = random.Random(seed)
            space = scattered(chance)
            x, y, to_x, to_y = (chance.uniform(-100, 500) for _ in range(4))
            solids = [solid for solid in space if gap(space, x, y, solid) > 0]
            if len(solids) < len(space):
                continue
            hit = space.raycast(x, y, to_x, to_y)
            end_x, end_y = (hit.x, hit.y) if hit else (to_x, to_y)
            for share in (step / 100 for step in range(100)):
                point = x + (end_x - x) * share, y + (end_y - y) * share
                self.assertGreater(min(gap(space, *point, solid) for solid in solids), 0, seed)
            if hit:
                hits += 1
                self.assertAlmostEqual(gap(space, hit.x, hit.y, hit.thing), 0)
                self.assertAlmostEqual(hit.distance, math.hypot(hit.x - x, hit.y - y))
                outside = hit.x + hit.normal[0], hit.y + hit.normal[1]
                self.assertAlmostEqual(gap(space, *outside, hit.thing), 1)
        self.assertGreater(hits, 30)

    def test_a_ray_passes_the_solid_that_it_begins_in_and_other_kinds(self):
        space = Space(100, 100)
        space.add(Crate(10, 50))
        crate = space.add(Crate(40, 50))
        wall = space.add(Wall(80, 50, 10, 10))
        self.assertIs(space.raycast(10, 50, 100, 50).thing, crate)
        self.assertIs(space.raycast(10, 50, 100, 50, Wall).thing, wall)
        self.assertIsNone(space.raycast(60, 50, 60, 50))

    def test_a_ray_among_many_solids_meets_the_nearest_of_them(self):
        chance = random.Random(0)
        for wraps in False, True:
            space = Space(900, 900, wraps=wraps)
            for _ in range(200):
                space.add(Crate(chance.uniform(0, 900), chance.uniform(0, 900), 3))
            for _ in range(10):
                ray = [chance.uniform(-100, 1000) for _ in range(4)]
                hits = []
                for crate in space:
                    alone = Space(900, 900, wraps=wraps)
                    alone.add(crate)
                    hits += filter(None, [alone.raycast(*ray)])
                nearest = min(hits, key=lambda hit: hit.distance, default=None)
                self.assertEqual(space.raycast(*ray), nearest)

    def test_a_solid_that_moves_or_grows_is_met_where_it_is_now(self):
        space = Space(100, 100)
        crate = space.add(Crate(50, 50))
        self.assertEqual(space.raycast(0, 50, 100, 50).x, 40)
        crate.x = 80
        self.assertEqual(space.raycast(0, 50, 100, 50).x, 70)
        crate.size = 30
        self.assertEqual(space.raycast(0, 50, 100, 50).x, 50)

    def test_a_move_says_what_it_met_and_which_way_that_faces(self):
        space = Space(100, 100)
        wall = space.add(Wall(60, 50, 10, 60))
        crate = space.add(Crate(30, 50, 5))
        ball = space.add(Disc(10.0004, 50, 0))
        self.assertIsNone(space.move(ball, 1 / 3, 0, 5))
        self.assertIs(space.move(ball, 15, 0, 5).thing, crate)
        hit = space.move(ball, 40, 3, 5, Wall)
        self.assertEqual((hit.x, hit.y, hit.thing, hit.normal), (50, 53, wall, (-1, 0)))
        hit = space.move(ball, -10, 50, 5)
        self.assertEqual((hit.x, hit.y, hit.thing, hit.normal), (40, 95, None, (0, -1)))

    def test_a_solid_thing_is_not_in_its_own_way(self):
        space = Space(100, 100)
        crate = space.add(Crate(20, 50))
        space.add(Crate(70, 50))
        space.move(crate, 50, 0, 10)
        self.assertEqual((crate.x, crate.y), (50, 50))


class SteeringTests(SynchronousTestCase):
    def setUp(self):
        self.sim = Simulation(Range)
        self.space = self.sim.game.space
        self.disc = self.sim.game.discs[0]

    def test_the_stick_moves_and_the_aim_turns(self):
        self.sim.play(0, "move=0.5,0 aim=1")
        self.sim.advance(1)
        self.assertEqual(self.disc, Disc(200, 100, 0, 1))

    def test_a_wall_stops_it(self):
        self.sim.play(0, "move=left")
        self.sim.advance(1)
        self.assertEqual(self.disc.x, 65)

    def test_a_press_counts_for_its_part_of_a_tick(self):
        self.sim.play(0, "move=right at=0.25")
        self.sim.play(0, "move=stop at=0.5")
        self.sim.advance(1)
        self.assertEqual(self.disc.x, 102.5)

    def test_a_sprint_counts_for_the_part_of_a_tick_in_which_its_button_is_held(self):
        self.space.steer(0, self.disc, 200, 5, sprint=("duck", 600))
        places = []
        for text in "move=right fire=1", "duck=1 at=0.5", "duck=0 at=2.25", "duck=1 duck=0 at=2.5":
            self.sim.play(0, text)
        match = Match.restore(Range, self.sim.match.snapshot())
        for _ in range(4):
            match.tick()
            places.append(match.game.discs[0].x)
        self.assertEqual(places, [120, 150, 165, 175])

    def test_a_sprint_is_told_and_lasts_until_steer_leaves_it_out(self):
        self.space.steer(0, self.disc, 200, 5, sprint=("duck", 600))
        told = self.sim.view(0)["space"]["steering"]
        self.assertEqual(told["sprint"], {"button": "duck", "speed": 600})
        self.sim.play(0, "move=right duck=1")
        self.sim.match.tick()
        self.space.steer(0, self.disc, 200, 5)
        self.sim.match.tick()
        self.assertEqual(self.disc.x, 140)

    def test_more_inputs_are_no_faster(self):
        for _ in range(50):
            self.sim.play(0, "move=9,0 at=-5")
        self.sim.match.tick()
        self.assertEqual(self.disc.x, 110)

    def test_the_aim_s_field_does_not_wait_for_an_input(self):
        self.disc.angle = 2
        self.sim.match.tick()
        self.assertEqual(self.disc.angle, self.sim.game.controls_at(0).aim)

    def test_seats_move_in_their_order_whoever_sent_an_input_first(self):
        self.sim.join("bob")
        crates = [self.space.add(Crate(500, 500)), self.space.add(Crate(530, 500))]
        for seat, crate in enumerate(crates):
            self.space.steer(seat, crate, 200, 10)
        self.sim.play(1, "move=left")
        self.sim.play(0, "move=right")
        self.sim.match.tick()
        self.assertEqual([crate.x for crate in crates], [510, 530])

    def test_only_its_seat_is_told_how_it_steers(self):
        told = {"speed": 200, "radius": 5, "aim": "angle"}
        space = {"width": 2000, "height": 1000, "wraps": False}
        self.assertEqual(self.sim.view(0)["space"], space | {"steering": told})
        self.assertEqual(self.sim.view(None)["space"], space | {"steering": None})

    def test_it_ends_when_the_seat_follows_something_else(self):
        other = self.space.add(Disc(500, 500, 3))
        self.space.follow(0, other)
        self.sim.play(0, "move=right")
        self.sim.advance(1)
        self.assertEqual((self.disc.x, other.x), (100, 500))
        self.assertIsNone(self.sim.view(0)["space"]["steering"])

    def test_a_thing_goes_when_its_seconds_are_up_also_after_a_restore(self):
        self.space.add(Crate(0, 0), seconds=0.15)
        self.space.remove(self.space.add(Crate(0, 0), seconds=0.05))
        self.sim.match.tick()
        match = Match.restore(Range, self.sim.match.snapshot())
        match.tick()
        self.assertEqual(len(match.game.space.all(Crate)), 1)
        match.tick()
        self.assertEqual(match.game.space.all(Crate), [])

    def test_a_thing_that_never_expires_leaves_nothing_behind(self):
        self.space.remove(self.space.add(Crate(0, 0), seconds=math.inf))
        self.assertEqual(self.space._expiries, [])

    def test_mistakes_are_named(self):
        @attrs.define
        class Typed:
            x: float
            y: float
            solid: Solid = attrs.field(default=Solid(radius=1))

        @attrs.define
        class Secret:
            x: float
            y: float
            size: float = private(default=1)

            solid = Solid(radius="{size}")

        space = self.space
        [wall] = space.all(Wall)
        expired = space.add(Crate(0, 0), seconds=0)
        self.sim.match.tick()
        mistakes = {
            "or its seconds are up": lambda: space.remove(expired),
            "Typed.solid is a field": lambda: space.add(Typed(0, 0)),
            "or more, not True": lambda: space.move(self.disc, 1, 1, True),
            "which is frozen": lambda: space.steer(0, wall, 1, 1),
            "not in the space": lambda: space.steer(0, Disc(0, 0, 0), 1, 1),
            "watchers have no controls": lambda: space.steer(None, self.disc, 1, 1),
            "a radius of 0.01 or more": lambda: space.steer(0, self.disc, 1, 0),
            "a speed of 0 or more": lambda: space.steer(0, self.disc, math.nan, 1),
            "1,000 times the radius": lambda: space.move(self.disc, 1e6, 0, 1),
            "not 'turn'": lambda: space.steer(0, self.disc, 1, 1, aim="turn"),
            "name and a speed, as in": lambda: space.steer(0, self.disc, 1, 1, sprint=340),
            "not (340, 'duck')": lambda: space.steer(0, self.disc, 1, 1, sprint=(340, "duck")),
            "or more, not -1": lambda: space.steer(0, self.disc, 1, 1, sprint=("duck", -1)),
            "Wall.width is -1": lambda: space.add(Wall(0, 0, -1, 1)),
            "size to be a public field": lambda: space.add(Secret(0, 0)),
            "a width and a height, or a radius": lambda: Solid(width=1),
            "not 'size'": lambda: Solid(radius="size"),
            "seconds of 0 or more": lambda: space.add(Crate(0, 0), seconds=-1),
            "seen_by needs rewinds": lambda: Space(9, 9).near(0, 0, 1, seen_by=0),
        }
        for message, make in mistakes.items():
            self.assertIn(message, str(self.assertRaises((TypeError, ValueError), make)))
        self.assertEqual(len(space), 2)

    def test_a_size_that_has_become_no_size_is_named(self):
        crate = self.space.add(Crate(100, 120))
        for size in None, -50, math.nan:
            crate.size = size
            error = self.assertRaises(ValueError, self.space.move, self.disc, 1, 1, 5)
            self.assertRegex(str(error), f"Crate.size.* {size}")


class LoadingTests(AuthorCase):
    def test_a_game_that_lacks_what_it_uses_is_not_loaded(self):
        pad = "from gamesrv.action import Controls, Stick\nclass Pad(Controls):\n    move = Stick()"
        start = "def start(self):\n    self.space."
        mistakes = {
            "seconds needs the game to have ticks": (f"{start}add(Dot(0, 0), seconds=1)", 0),
            "needs the game to have a controls_type": (
                f"{start}steer(0, self.space.add(Dot(0, 0)), 1, 1)",
                10,
            ),
            "needs a tick_rate": ("controls_type = Pad", 0),
            "a subclass of gamesrv.action.Controls": ("controls_type = Pad()", 10),
            "with controls such as": ("class controls_type:\n    move = Stick()", 10),
            "leave the type out": ("controls_type: type = Pad", 10),
            "takes no @attrs.define": ("controls_type = attrs.define(Pad)", 10),
            "a Button called dash. It has none": (
                f"controls_type = Pad\n{start}steer(0, self.space.add(Dot(0, 0)), 1, 1, "
                "sprint=('dash', 2))",
                10,
            ),
            "to have an Aim()": (
                f"controls_type = Pad\n{start}steer(0, self.space.add(Dot(0, 0)), 1, 1, 'load')",
                10,
            ),
        }
        for message, (body, rate) in mistakes.items():
            path = self.put("demo.py", space_game(body, pad, tick_rate=rate))
            error = str(self.assertRaises(BrokenGame, load_games, path))
            self.assertIn(message, error)
            self.assertIn("demo.py, line ", error)

    def test_extrapolated_is_true_or_false(self):
        ball = "@attrs.define\nclass Ball:\n    x: float\n    y: float\n    extrapolated"
        mistakes = {" = 0.2": "is True or False, not 0.2", ": bool = True": "is a field"}
        for rest, message in mistakes.items():
            path = self.put("demo.py", space_game("pass", ball + rest, tick_rate=10))
            error = str(self.assertRaises(BrokenGame, load_games, path))
            self.assertRegex(error, rf"demo.py, line \d+: Ball.extrapolated {message}")
