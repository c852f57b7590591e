"""Any turn-based game as a PettingZoo environment, for reinforcement learning."""

import functools
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from msgspec.json import decode

from gamesrv.engine.bots import think
from gamesrv.engine.drawings import moves_for
from gamesrv.engine.rules import Rules, name_of
from gamesrv.game import Refused
from gamesrv.game.chance import Random, fresh_seed
from gamesrv.game.state import Level, Result
from gamesrv.testing import Simulation

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"gamesrv.rl needs {error.name}: install gamesrv with its extra, as gamesrv[rl]",
        name=error.name,
    ) from error

__all__ = ["Environment"]

_INT8 = np.dtype(np.int8)
_SMALL_VIEW_BYTES = 128
_LEAST_BOT_DELAY = 0.001


class Environment(AECEnv):  # type: ignore[misc]
    """A turn-based game as an environment in which agents act one at a time.

    Action n sends the input `actions[n]`, or waits if that is None. `encode` turns a view into an
    array. Seats that have a move are asked in rotation, and time passes only when none has.
    """

    def __init__(
        self,
        game: Rules | str,
        actions: Sequence[str | None],
        encode: Callable[[Any], Any],
        *,
        space: spaces.Space[Any] | None = None,
        max_steps: int = 10_000,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        #: The match of the present episode.
        self.simulation = Simulation(game, **options)
        sim = self.simulation
        if sim.rules.tick_rate:
            raise ValueError(f"{name_of(sim.rules)} has ticks, so it is not turn-based")
        self._actions = [None if action is None else str(action).strip() for action in actions]
        self._numbers = {text: number for number, text in enumerate(self._actions)}
        if not self._actions or len(self._numbers) < len(self._actions):
            raise ValueError("actions must list at least one input, and none twice")
        if render_mode not in (None, "ansi"):
            raise ValueError(f"render_mode is 'ansi' or None, not {render_mode!r}")
        self._encode = encode
        self._max_steps = max_steps
        self.render_mode = render_mode
        self.metadata = {"name": name_of(sim.rules), "render_modes": ["ansi"]}
        # Bots' seats follow the people's, so an agent's place in this list is its seat.
        self.possible_agents = [
            f"player_{seat}" for seat, player in enumerate(sim.players) if not player.bot
        ]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        if space is None:
            space = _space_of(encode(sim.view(0)))
        mask = spaces.Box(0, 1, (len(actions),), np.int8)
        self.observation_spaces = {
            agent: spaces.Dict(observation=space, action_mask=mask) for agent in self._seats
        }
        self.action_spaces = {agent: spaces.Discrete(len(actions)) for agent in self._seats}
        self._seed = fresh_seed()
        self._episodes = 0

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Begin a new episode. A seed also fixes the episodes that follow this one."""
        if seed is not None:
            self._seed = str(seed)
            self._episodes = 0
        self._episodes += 1
        self.simulation.restart(f"{self._seed}:{self._episodes}")
        self._bots_chance = Random(f"bots:{self._seed}:{self._episodes}")
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]
        self._steps = 0
        #: The seat that was last asked.
        self._seat = -1
        #: The inputs that this seat may send. There are none once the episode is over.
        self._moves: Sequence[str] = ()
        #: The seats with nothing to do until something happens.
        self._idle: set[int] = set()
        self._last_views: dict[int, bytes] = {}
        self._go_on()

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self._seats[agent]
        mask = bytearray(len(self._actions))
        if seat == self._seat and self._moves:
            # This seat's view was stored as it was asked. None is the action of waiting, which is
            # always allowed if `actions` has it.
            for text in (*self._moves, None):
                number = self._numbers.get(text)
                if number is not None:
                    mask[number] = 1
        elif self._is_present(seat) or seat not in self._last_views:
            # Only a seat that has been ejected keeps the last view that it had.
            self._last_views[seat] = self.simulation.match.view(seat)
        observation = self._encode(decode(self._last_views[seat]))
        return {"observation": observation, "action_mask": np.frombuffer(mask, _INT8)}

    def step(self, action: Any) -> None:
        if not self._moves:
            # The episode is over, and PettingZoo has each agent step once more to be removed.
            self._was_dead_step(action)
            return
        number = operator.index(action)
        if not 0 <= number < len(self._actions):
            raise ValueError(f"An action is from 0 to {len(self._actions) - 1}, not {number}")
        text = self._actions[number]
        try:
            self._play(text)
        except Refused as refusal:
            # As in a contest, only a move that was not on offer loses the match.
            if text not in self._moves:
                reason = f"{self.agent_selection} played {text!r}, which was refused: {refusal}"
                self.simulation.match.end(self._seat, reason)
        self._go_on()

    def render(self) -> str:
        return self.simulation.drawing(None)

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this beside `render`."""

    def _is_present(self, seat: int) -> bool:
        return self.simulation.match.state.players[seat].present

    def _play(self, text: str | None) -> None:
        """Send the input of the seat that was asked, or with None, let that seat wait."""
        if text is None:
            self._idle.add(self._seat)
        else:
            self.simulation.play(self._seat, text)
            self._idle.clear()

    def _play_bot(self, level: Level) -> None:
        sim = self.simulation
        view = self._last_views[self._seat]
        # While others wait, a bot's move takes time. One that always has a move would otherwise
        # hold time still for them.
        delay = 0.0
        if self._idle:
            delay = max(sim.rules.bot_delay(decode(view), level), _LEAST_BOT_DELAY)
        with suppress(Refused):
            self._play(think(sim.rules, view, level, self._bots_chance))
        sim.advance(delay)

    def _go_on(self) -> None:
        """Runs bots and timers until an agent has a move, or the episode is over."""
        sim = self.simulation
        while not sim.result and self._steps < self._max_steps:
            self._steps += 1
            if not self._find_mover():
                due = sim.match.next_due
                if due is None:
                    break
                sim.match.advance(due)
                self._idle.clear()
            elif level := sim.players[self._seat].bot:
                self._play_bot(level)
            else:
                self.agent_selection = self.possible_agents[self._seat]
                return
        self._end(sim.result)

    def _find_mover(self) -> bool:
        """Turn to the next seat in rotation that has a move, and return whether there is one."""
        sim = self.simulation
        # The moves of an agent who is passed over because `actions` has none of them.
        unlisted = []
        for offset in range(1, len(sim.players) + 1):
            seat = (self._seat + offset) % len(sim.players)
            if seat in self._idle or not self._is_present(seat):
                continue
            view = sim.match.view(seat)
            self._last_views[seat] = view
            if len(view) <= _SMALL_VIEW_BYTES:
                moves = _remembered_moves_in(sim.rules, view)  # type: ignore[arg-type]
            else:
                moves = _moves_in(sim.rules, view)
            if not moves:
                continue
            if sim.players[seat].bot or not self._numbers.keys().isdisjoint(moves):
                self._seat = seat
                self._moves = moves
                return True
            unlisted = [*moves]
        # If only a turn clock can move the match on, a gap in `actions` would pass for a loss on
        # time, so it is reported.
        if unlisted and not self._idle and all(timer.shown for timer in sim.match.state.timers):
            raise ValueError(f"The match waits for one of {unlisted}, and actions has none of them")
        return False

    def _end(self, result: Result | None) -> None:
        """End the episode for every agent. Without a result, it counts as truncated."""
        self._moves = ()
        for agent, seat in self._seats.items():
            self.terminations[agent] = result is not None
            self.truncations[agent] = result is None
            self.rewards[agent] = _reward(result, seat) if result else 0.0
        self._accumulate_rewards()


def _moves_in(rules: Rules, view: bytes) -> tuple[str, ...]:
    return tuple(moves_for(rules, decode(view)))


# Moves follow from the view alone, often by drawing a screen, and small views come round again.
_remembered_moves_in = functools.lru_cache(maxsize=2**14)(_moves_in)


def _reward(result: Result, seat: int) -> float:
    """The share of its rivals that a seat beat, less the share that beat it."""
    # Without teams, each seat is a side of its own.
    sides = result.teams or range(len(result.places))
    own = result.places[seat]
    rivals = [place for other, place in enumerate(result.places) if sides[other] != sides[seat]]
    if not rivals:
        return float(seat in result.winners)
    balance = 0
    for place in rivals:
        if own < place:
            balance += 1
        elif own > place:
            balance -= 1
    return balance / len(rivals)


def _space_of(observation: Any) -> spaces.Space[Any]:
    """The space of all that an array of this observation's shape and type can hold."""
    if not isinstance(observation, np.ndarray):
        raise TypeError(f"encode gave a {type(observation).__name__}; give an array, or space=")
    shape = observation.shape
    dtype = observation.dtype
    if dtype.kind in "iu":  # Signed or unsigned integers.
        limits = np.iinfo(dtype)
        return spaces.Box(limits.min, limits.max, shape, dtype.type)
    if dtype.kind == "b":  # Booleans.
        return spaces.Box(0, 1, shape, dtype.type)
    return spaces.Box(-np.inf, np.inf, shape, dtype.type)
