"""The drawings' predictions, against the Python rules."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.versions.loading import load_games
from gamesrv.games.puyo.game import Puyo
from gamesrv.testing import Simulation, check_game
from tests.games.puyo.duel import Duel
from tests.web.node import NO_NODE, ROOT, call

[COINS] = load_games(str(ROOT / "tests/web/drawn/coins.py"))
[BLOBS] = load_games(str(ROOT / "scripts/examples/blobs.py"))


def play_on(sim, ticks, choose_inputs):
    """Plays seat 0, and gives the steps as the client gives them to a rule."""
    steps, rate = [], sim.game.tick_rate
    for _ in range(ticks):
        tick = round(sim.game.now * rate) + 1
        steps.append({"tick": tick, "inputs": choose_inputs()})
        for text in steps[-1]["inputs"]:
            sim.play(0, text)
        sim.advance(1 / rate)
        if sim.result:
            break
    return steps


class PredictionTests(SynchronousTestCase):
    is_slow = True
    skip = NO_NODE

    def setUp(self):
        self.random = Random(1)

    def some_of(self, inputs, counts):
        return lambda: self.random.choices(inputs, k=self.random.choice(counts))

    def test_puyos_pair_until_a_slow_fall_or_a_lock(self):
        cases, pairs = [], []
        for seed in range(60):
            sim = Simulation(Puyo, seed=str(seed), players=2)
            keys = self.some_of([*"LLLRRRXXZZ" * 3, "D", "XL"], [0, 1, 2])
            while not sim.result:
                side, before = sim.game.sides[0], sim.view(0)["sides"][0]
                pair, ticks = side.pair, self.random.randint(1, 5)
                # A view shows neither when the pair falls nor that a turn has jammed.
                is_known = pair and pair.jammed_at is None
                is_known = is_known and (pair.fast or pair.falls_at > sim.game.ticks + ticks)
                steps = play_on(sim, ticks, keys)
                if is_known and side.pair is pair:
                    cases.append((before, steps))
                    pairs.append(pair.view())
        self.assertGreater(len(cases), 2000)
        foreseen = call("gamesrv/games/puyo/steering.js", "steered", cases)
        for case, one, pair in zip(cases, foreseen, pairs, strict=True):
            self.assertEqual(one, pair, case)

    def test_puyos_hard_drop(self):
        cases, pairs = [], []
        for keys in "H", "XXHL", "LLXHX", "ZRHR":
            duel = Duel(["R..G..", "RB.GY."])
            cases.append((duel.view(0)["sides"][0], [{"tick": 1, "inputs": [keys]}]))
            duel.play(0, keys)
            pairs.append(duel.own.pair.view())
        self.assertEqual(call("gamesrv/games/puyo/steering.js", "steered", cases), pairs)

    def test_the_coins_runner_among_others_who_stand(self):
        sim, cases, cells = Simulation(COINS, seed="1", players=8), [], []
        ways = self.some_of(["up", "right", "down", "left"], [0] * 6 + [1, 2])
        while not sim.result:
            view = sim.view(0)
            steps = play_on(sim, self.random.choice([3, 6]), ways)
            cases.append((view, steps, 0))
            cells.append(sim.view(0)["runners"][0]["cell"])
        # The round ends ahead of its last tick.
        self.assertEqual(call("tests/web/drawn/coins.js", "run", cases[:-1]), cells[:-1])
        self.assertGreater(len(set(map(tuple, cells))), 50)


class BlobsTests(SynchronousTestCase):
    def test_it_is_sound(self):
        check_game(BLOBS, matches=2, steps=40, players=3)
        check_game(BLOBS, matches=1, steps=10, players=50)

    def test_a_player_sees_only_what_is_near_and_eats_what_is_smaller(self):
        sim = Simulation(BLOBS, players=3)
        big, small, far = sim.game.blobs.values()
        big.mass = 40
        big.x, big.y = 100, 100
        small.x, small.y = 110, 100
        far.x, far.y = 2000, 2000
        seen = [one for one in sim.view(0)["things"].values() if one["_kind"] == "Blob"]
        self.assertEqual(
            [(one["seat"], "recharge" in one) for one in seen], [(0, True), (1, False)]
        )
        sim.advance(0.06)
        self.assertEqual([event["seat"] for event in sim.events(0, "eaten")], [1])
        sim.advance(120)
        self.assertEqual(sim.result.winners, [0])
        self.assertEqual(sim.result.scores, [blob.mass for blob in sim.game.blobs.values()])

    def test_a_dash_doubles_the_speed_that_clients_are_told_until_it_is_spent(self):
        sim = Simulation(BLOBS, seed="1", players=1)
        speeds = []
        for seconds in 0.1, 0.5:
            sim.play(0, "dash")
            sim.advance(seconds)
            speeds.append(sim.view(0)["space"]["steering"]["speed"])
        self.assertEqual(speeds, [440, 220])

    def test_clients_predict_a_dash_only_while_it_is_ready(self):
        sim = Simulation(BLOBS, seed="1", players=1)
        sim.advance(0.1)
        self.assertEqual(
            sim.view(0)["space"]["steering"]["sprint"], {"button": "dash", "speed": 440}
        )
        sim.play(0, "dash")
        sim.advance(1)
        self.assertNotIn("sprint", sim.view(0)["space"]["steering"])

    def test_watchers_follow_the_leader(self):
        sim = Simulation(BLOBS, seed="1", players=3)
        for seat, mass in (2, 50), (1, 90):
            sim.game.blobs[seat].mass = mass
            sim.advance(0.05)
            view = sim.view(None)
            self.assertEqual(view["things"][view["followed"]]["seat"], seat)
            self.assertEqual(view["data"]["leaders"][0][0], seat)
