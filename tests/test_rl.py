import contextlib
import copy
import io
import pickle
import subprocess
import sys
import warnings

import attrs
import numpy as np
from gymnasium import spaces
from pettingzoo import test as zoo
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.game import Control, Game, Refused
from gamesrv.rl import Environment
from scripts.examples.snake_env import snake_env
from scripts.examples.tictactoe import CELLS, TicTacToe


def blank(view):
    return np.zeros(2, np.float32)


def tictactoe(actions=CELLS, **keys):
    return Environment(TicTacToe, actions, lambda view: np.array([view["yours"]]), **keys)


def run(env, *actions):
    """Gives the agents that moved, and each one's reward, termination and truncation."""
    env.reset(seed=0)
    movers, ends, actions = [], {}, iter(actions)
    for agent in env.agent_iter():
        _, *end, _ = env.last()
        if any(end[1:]):
            ends[agent] = tuple(end)
            env.step(None)
        else:
            movers.append(int(agent[-1]))
            env.step(next(actions))
    return movers, [ends[agent] for agent in env.possible_agents]


def rewards(env, *actions):
    return [reward for reward, _, _ in run(env, *actions)[1]]


@attrs.define
class Auction(Game):
    """Anyone may bid until the bell, and seats are placed by their bids."""

    seats = range(1, 5)
    controls = tuple(Control(word[0], word, word) for word in ("bid", "out", "no"))
    bids: dict = attrs.Factory(dict)

    def start(self):
        self.bids = dict.fromkeys(self.present, 0)
        self.after(10, self.ring)

    def play(self, seat, text):
        if text == "no":
            raise Refused("Not now")
        self.bids[seat] += 1
        if text == "out":
            del self.bids[seat]
            self.eject(seat, "Out")

    def ring(self):
        bids = [self.bids.get(seat, -1) for seat in range(len(self.players))]
        self.finish([0], places=[1 + sum(other > own for other in bids) for own in bids])

    def view(self, seat):
        return self.bids[seat]


@attrs.define
class Doubles(Auction):
    seat_teams = ("Red", "Blue")


@attrs.define
class Duel(Auction):
    seats = 2
    controls = Auction.controls[:1]


BID, OUT, NO, WAIT = range(4)


def auction(players, game=Auction, **keys):
    return Environment(game, ["bid", "out", "no", None], blank, players=players, **keys)


class EnvironmentTests(SynchronousTestCase):
    def test_pettingzoos_own_tests(self):
        for make in [
            tictactoe,
            snake_env,
            lambda: snake_env(players=1, level="easy"),
            lambda: Environment("rps", "rps", blank, players=2),
            lambda: Environment("rps", "r", blank, max_steps=5),
            lambda: auction(3),
        ]:
            # They give advice on style, such as that an observation should be no dict.
            with (
                warnings.catch_warnings(action="ignore"),
                contextlib.redirect_stdout(io.StringIO()),
            ):
                zoo.api_test(make(), 100)
                zoo.seed_test(make, 100)

    def test_turns_masks_and_rewards(self):
        env = tictactoe(render_mode="ansi")
        self.assertEqual(
            run(env, 0, 3, 1, 4, 2), ([0, 1, 0, 1, 0], [(1, True, False), (-1, True, False)])
        )
        self.assertEqual(env.simulation.record().result.reason, "three in a row")
        self.assertIn("X", env.render())
        self.assertEqual(rewards(env, 0, 1, 2, 4, 3, 5, 7, 6, 8), [0, 0])
        env.reset()
        env.step(np.int64(4))
        masks = [env.observe(agent)["action_mask"].tolist() for agent in env.agents]
        self.assertEqual(masks, [[0] * 9, [1, 1, 1, 1, 0, 1, 1, 1, 1]])

    def test_moves_at_once_are_hidden_and_no_clock_runs_out(self):
        env = snake_env(walls=0, timeout=0.5)
        env.reset()
        before = env.observe("player_1")["observation"]
        env.step(0)
        self.assertEqual(env.last()[0]["observation"].tolist(), before.tolist())
        movers, _ = run(env, *[0, 2] * 10, 1, 2)
        self.assertEqual(movers, [0, 1] * 11)
        self.assertEqual(env.simulation.result.reason, "player1 crashed")

    def test_a_seed_fixes_a_series_of_different_episodes(self):
        def maps(*seeds):
            env = snake_env()
            return [env.reset(seed) or env.simulation.game.map for seed in seeds]

        self.assertEqual(maps(1, None), maps(None, 1, None)[1:])
        self.assertEqual(len({*maps(1, None, 2), *maps(None), *maps(None)}), 5)

    def test_the_games_bot_plays_the_other_seats(self):
        env = snake_env(players=1, level="easy", walls=0)
        self.assertEqual(run(env, 0, 3), ([0, 0], [(-1, True, False)]))
        self.assertEqual(len(env.simulation.game.steps[1]), 2)

    def test_a_refusal_loses_only_if_the_move_was_masked(self):
        self.assertEqual(rewards(env := tictactoe(), 4, 4), [1, -1])
        self.assertIn("player_1 played '5', which was refused", env.simulation.result.reason)
        self.assertEqual(rewards(auction(2), NO, WAIT, WAIT), [0, 0])

    def test_time_passes_once_all_wait_and_places_give_rewards(self):
        bids = BID, BID, OUT, BID, WAIT, WAIT
        self.assertEqual(run(auction(3), *bids)[0], [0, 1, 2, 0, 1, 0])
        self.assertEqual(rewards(auction(3), *bids), [1, 0, -1])
        self.assertEqual(rewards(auction(4, Doubles), BID, *[WAIT] * 4), [1, -1, 1, -1])
        self.assertEqual(rewards(auction(1), WAIT), [1])

    def test_an_eager_bot_does_not_hold_time_still(self):
        _, [(reward, terminated, _)] = run(auction(1, Duel), *[WAIT] * 100)
        self.assertEqual((reward, terminated), (-1, True))

    def test_an_endless_match_is_truncated(self):
        self.assertEqual(
            run(auction(2, max_steps=3), BID, BID, BID), ([0, 1, 0], [(0, False, True)] * 2)
        )

    def test_copies_and_pickles(self):
        (env := snake_env(walls=0)).reset()
        other = copy.deepcopy(env)
        other.step(0)
        self.assertEqual([one.simulation.view(0)["move"] for one in (env, other)], [None, "up"])
        self.assertEqual(rewards(pickle.loads(pickle.dumps(env)), 3, 2), [-1, 1])

    def test_a_pickled_episode_plays_on(self):
        (env := snake_env(walls=0)).reset(seed=1)
        env.step(0)
        other = pickle.loads(pickle.dumps(env))
        for one in env, other:
            one.step(0)
        self.assertEqual(other.simulation.view(0), env.simulation.view(0))
        self.assertEqual(len(other.simulation.match.journal), 2)

    def test_a_space_of_ones_own(self):
        env = Environment(TicTacToe, CELLS, lambda view: 1, space=spaces.Discrete(2))
        env.reset()
        self.assertIn(env.last()[0], env.observation_space("player_0"))

    def test_mistakes_are_named(self):
        (env := tictactoe()).reset()
        for problem, mistake in {
            "from 0 to 8, not -1": lambda: env.step(-1),
            "from 0 to 8, not 9": lambda: env.step(9),
            "none twice": lambda: tictactoe("11"),
            "actions has none of them": tictactoe(["a1"]).reset,
            "puyo has ticks": lambda: Environment("puyo", ["left"], blank),
            "encode gave a list": lambda: Environment(TicTacToe, CELLS, list),
            "render_mode is": lambda: tictactoe(render_mode="human"),
        }.items():
            with self.assertRaisesRegex((TypeError, ValueError), problem):
                mistake()

    def test_without_the_extra(self):
        code = "import sys; sys.modules['pettingzoo'] = None; import gamesrv.rl"
        child = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        self.assertRegex(child.stderr, r"needs pettingzoo: .* gamesrv\[rl\]\n$")
