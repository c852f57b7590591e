"""Lag compensation: how far a query is rewound, and that restarts and replays agree."""

import math
import random

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.match import Match
from gamesrv.engine.versions.loading import by_name, load_versions
from gamesrv.game import Space
from gamesrv.server.worlds.storage import saver
from gamesrv.testing import Simulation
from tests.action import games
from tests.action.games import Crate, Disc, Range
from tests.server.harness import PASSWORD, ServerCase

VERSIONS = by_name([("action", load_versions(games.__file__))])


class RewindingTests(SynchronousTestCase):
    """Seat 1 has run to the right for 20 ticks, so after tick n it was at 100 + 10 n."""

    def setUp(self):
        self.sim = Simulation(Range, players=2)
        self.sim.play(1, "move=right")
        self.sim.advance(1)

    def seen_at(self, seen, lag):
        """Where seat 0 finds seat 1 in tick 21, if it says that it saw that tick."""
        sim = self.sim.copy()
        sim.match.set_lag(0, lag)
        sim.play(0, f"aim=0 seen={seen}")
        sim.match.tick()
        space = Match.restore(Range, sim.match.snapshot()).game.space
        [x] = [x for x in range(100, 400) if space.near(x, 300, 0.01, Disc, seen_by=0)]
        return x

    def test_a_thing_is_found_where_it_was_seen(self):
        self.assertEqual(self.seen_at(15, lag=0.2), 250)
        self.assertEqual(self.seen_at(15.3, lag=0.2), 253)

    def test_no_client_claims_more_than_its_lag_bears_out(self):
        # Two ticks and a tenth of a second are allowed besides the round trip.
        self.assertEqual(self.seen_at(0, lag=0), 310 - 40)
        self.assertEqual(self.seen_at(0, lag=0.1), 310 - 60)

    def test_nor_more_than_the_fixed_limit(self):
        self.assertEqual(self.seen_at(0, lag=9), 310 - 80)

    def test_nor_the_future(self):
        self.assertEqual(self.seen_at(99, lag=0), 310)

    def test_a_shot_hits_what_was_seen_and_misses_without_that(self):
        self.sim.match.set_lag(0, 0.2)
        aim = math.atan2(200, 150)
        self.sim.play(0, f"aim={aim} fire=1 fire=0")
        self.sim.match.tick()
        self.sim.play(0, f"aim={aim} fire=1 fire=0 seen=15")
        self.sim.match.tick()
        self.assertEqual(self.sim.game.shots, [[], [1]])

    def test_what_is_rewound_and_what_is_not(self):
        self.sim.play(0, "move=right seen=17")
        self.sim.match.tick()
        space = self.sim.game.space
        own, runner = self.sim.game.discs.values()
        newcomer = space.add(Disc(280, 300, 3))
        crate = space.add(Crate(290, 300))
        self.assertEqual(space.near(110, 100, 1, seen_by=0), [own])
        self.assertEqual(space.along(200, 300, 400, 300, 1), [newcomer, crate, runner])
        self.assertEqual(space.along(200, 300, 400, 300, 1, seen_by=0), [runner, crate])
        self.assertEqual(space.inside(260, 290, 20, 20, Disc, seen_by=0), [runner])
        space.remove(runner)
        self.assertEqual(space.inside(260, 290, 20, 20, Disc, seen_by=0), [])

    def test_an_extrapolated_thing_is_rewound_only_for_a_seat_that_steers_nothing(self):
        self.patch(Disc, "extrapolated", True)
        self.assertEqual(self.seen_at(15, lag=0.2), 310)
        self.sim.game.space.follow(0, None)
        self.assertEqual(self.seen_at(15, lag=0.2), 250)

    def test_a_lag_that_is_not_journalled_changes_nothing(self):
        match = Simulation(Range).match
        before = match.snapshot()
        match.set_lag(0, 0.0)
        self.assertEqual(match.journal, [])
        self.assertEqual(match.snapshot(), before)

    def test_among_many_things_the_answers_are_those_of_a_space_at_that_moment(self):
        found = 0
        for seed in range(8):
            chance = random.Random(seed)
            sim = Simulation(Range)
            space = Space(400, 400, wraps=seed % 2, rewinds=Disc)
            sim.game.space = space
            discs = [space.add(Disc(chance.uniform(0, 400), 0, seat)) for seat in range(150)]
            past = []
            for _ in range(6):
                for disc in discs:
                    disc.x += chance.uniform(-9, 9)
                    disc.y = disc.y + 7 if chance.random() < 0.95 else chance.uniform(0, 400)
                past.append([(disc.x, disc.y) for disc in discs])
                sim.play(0, "aim=0 seen=3.25")
                sim.match.tick()
            then = Space(400, 400, wraps=seed % 2)
            for seat, (start, end) in enumerate(zip(past[2], past[3], strict=True)):
                across, down = space.offset(*start, *end)
                then.add(Disc(start[0] + across / 4, start[1] + down / 4, seat))
            for _ in range(20):
                x, y, to_x = (chance.uniform(0, 400) for _ in range(3))
                shapes = {"near": (x, 20, 30), "inside": (x, 9, 50, y), "along": (x, 9, to_x, y, 8)}
                for name, shape in shapes.items():
                    expected = [disc.seat for disc in getattr(then, name)(*shape)]
                    rewound = getattr(space, name)(*shape, seen_by=0)
                    self.assertEqual([disc.seat for disc in rewound], expected, (seed, name))
                    found += len(expected)
        self.assertGreater(found, 2000)

    def test_the_past_goes_the_short_way_round(self):
        game = self.sim.game
        game.space = Space(100, 1000, wraps=True, rewinds=Disc)
        runner = game.space.add(Disc(85, 300, 1))
        game.space.steer(1, runner, 200, 5)
        self.sim.advance(0.1)
        self.sim.play(0, "aim=0 seen=21.7")
        self.sim.match.tick()
        self.assertEqual(game.space.near(2, 300, 0.01, seen_by=0), [runner])


class ServerTests(ServerCase):
    def setUp(self):
        super().setUp()
        self.restart(games=VERSIONS)
        self.ann = self.account("ann")
        self.bob = self.account("bob")
        self.ann.do("run", "range", "players=2")
        for player in self.ann, self.bob:
            player.do("join", 1)
            player.do("ready")

    @property
    def match(self):
        return self.server.worlds.by_id[1].live.match

    def lags(self):
        return [(seat, text) for _, kind, seat, text in self.match.journal if kind == "lag"]

    def answer_after(self, seconds):
        """Have ann answer her next probe so late. Gives its number."""
        self.ann.events("lag_probe")
        for _ in range(500):
            self.wait(0.01)
            if probes := self.ann.events("lag_probe"):
                break
        self.wait(seconds)
        self.ann.do("echo", probes[0]["number"])
        return probes[0]["number"]

    def test_a_state_describes_the_controls_and_solids(self):
        action = self.ann.last("state")["action"]
        self.assertEqual(action["controls"]["stick"], "move")
        fire = {"name": "fire", "label": "Fire", "keys": ["Click"]}
        self.assertEqual(action["controls"]["buttons"][0], fire)
        self.assertEqual(action["solids"]["Crate"], {"radius": "{size}"})

    def test_the_measured_lag_is_journalled_when_it_changes(self):
        for seconds in 0.105, 0.105, 2:
            self.answer_after(seconds)
        self.assertEqual(self.lags(), [(0, "0.12"), (0, "0.4")])

    def test_an_echo_counts_once_and_only_for_its_own_probe(self):
        number = self.answer_after(0.05)
        before = self.lags()
        self.wait(0.3)
        for player, text in (self.ann, number), (self.bob, number), (self.bob, "x"):
            player.do("echo", text)
        self.assertEqual(self.lags(), before)

    def test_a_lost_connection_stops_its_thing(self):
        self.bob.do("play", "move=right")
        self.wait(0.5)
        self.bob.drop()
        x = self.match.game.discs[1].x
        self.wait(1)
        self.assertGreater(x, 150)
        self.assertEqual(self.match.game.discs[1].x, x)

    def test_many_inputs_bring_on_a_checkpoint_and_none_is_lost(self):
        self.patch(saver, "_MOST_ENTRIES", 10)
        for number in range(40):
            self.ann.do("play", f"aim={number / 100}")
            self.wait(0.05)
            self.assertLess(len(self.match.journal), 20)
        self.ann.do("play", "end")
        self.assertEqual(self.ann.do("replay", 1, 9999)["text"].count('"angle":0.39'), 1)

    def test_a_rewound_hit_outlasts_a_restart_and_replays(self):
        self.bob.do("play", "move=right")
        self.answer_after(0.2)
        self.wait(0.5)
        seen = self.match.state.ticks - 6
        aim = math.atan2(200, self.match.game.discs[1].x - 60 - 100)
        self.ann.do("play", f"aim={aim} fire=1 fire=0 seen={seen}")
        self.wait(1)
        self.assertEqual(self.match.game.shots, [[1]])
        self.restart(games=VERSIONS)
        self.assertEqual(self.match.game.shots, [[1]])
        ann = self.again("ann")
        for command in ("join", 1), ("ready",), ("play", "end"):
            ann.do(*command)
        self.wait(11)
        result = ann.last("result")
        self.assertEqual(result["reason"], "[[1]]")
        self.assertIn('"shots":[[1]]', ann.do("replay", result["record"], 9999)["text"])

    def test_deleting_an_account_that_is_named_like_a_control_keeps_the_replay(self):
        for world, name in enumerate(("fire", "right"), start=2):
            player = self.account(name)
            for command in ("run", "range", "players=1"), ("join", world), ("ready",):
                player.do(*command)
            player.do("play", "move=right fire=1 fire=0")
            self.wait(1)
            player.do("play", "end")
            self.wait(1)
            record = player.last("result")["record"]
            before = self.bob.do("replay", record, 9999)["text"]
            player.do("delete", name, PASSWORD)
            after = self.bob.do("replay", record, 9999)["text"]
            self.assertIn('"x":300', before)
            self.assertEqual(after, before.replace(name, "deleted#1"))
