"""A simulated player of an action game, whose inputs are those of the JavaScript client."""

import functools
import math
import random

from gamesrv.load.counts import Counts
from gamesrv.load.player import Play, Player
from gamesrv.protocol.requests import Message

#: The positions of a stick that is worked with four keys.
_STICK_POSITIONS = (
    *("0,0", "1,0", "-1,0", "0,1", "0,-1"),
    *("0.71,0.71", "0.71,-0.71", "-0.71,0.71", "-0.71,-0.71"),
)
#: For how long the stick stays in one position, and the aim keeps one speed, on average.
_STICK_SECONDS = 0.3
_SWEEP_SECONDS = 0.4
#: The speed of the aim, in radians a second.
_SLOWEST_SWEEP = 0.5
_FASTEST_SWEEP = 4
#: For how long a button stays in each state, on average. The first is held half the time.
_FIRST_BUTTON_SECONDS = {"0": 0.6, "1": 0.6}
_OTHER_BUTTON_SECONDS = {"0": 4, "1": 0.1}
#: On a steady link, a client's own time is about so far ahead of the frames that it gets.
_LEAD_SECONDS = 0.03


class ControlsPlayer(Player):
    """Keeps moving its aim, turns a few times a second, and presses buttons, all at random."""

    def __init__(
        self, counts: Counts, play: Play, controls: Message, tick_rate: int, rate: float
    ) -> None:
        """Take the controls as `games` describes them. `act` is called `rate` times a second."""
        super().__init__(counts, play)
        self._stick: str | None = controls["stick"]
        self._aim: str | None = controls["aim"]
        self._buttons: list[str] = [button["name"] for button in controls["buttons"]]
        self._tick_rate = tick_rate
        self._step_seconds = 1 / rate
        self._angle = 0.0
        self._sweep = _SLOWEST_SWEEP
        #: Each control's value as text, in the order in which an input names them.
        self._values: dict[str, str] = {}
        if self._stick:
            self._values[self._stick] = "0,0"
        if self._aim:
            self._values[self._aim] = "0"
        self._values |= dict.fromkeys(self._buttons, "0")
        self._sent: dict[str, str] = {}
        #: When tick 0 would have arrived, going by the newest frame. None until there is one.
        self._origin: float | None = None

    def act(self, now: float) -> None:
        self._move_hands()
        sent = self._sent
        words = [f"{name}={text}" for name, text in self._values.items() if sent.get(name) != text]
        if not words:
            return
        self._sent = dict(self._values)
        self._send(" ".join(words + self._stamps(now)), now)

    def see_tick(self, tick: float, now: float) -> None:
        self._origin = now - tick / self._tick_rate

    def forget_times(self) -> None:
        """Also forget the game's time and what was sent, as a client does when play restarts."""
        super().forget_times()
        self._origin = None
        self._sent = {}

    @functools.cached_property
    def _random(self) -> random.Random:
        """The player's name is the seed, so that it sends the same changes to any server."""
        return random.Random(self.name)

    def _stamps(self, now: float) -> list[str]:
        """The words `at` and `seen`, which a client leaves out while no ticks run."""
        if self._origin is None:
            return []
        arriving = (now - self._origin) * self._tick_rate
        at = arriving + _LEAD_SECONDS * self._tick_rate
        # A client interpolates, so its picture is a tick behind its frames.
        seen = max(0, arriving - 1)
        return [f"at={_rounded(at, 2)}", f"seen={_rounded(seen, 2)}"]

    def _move_hands(self) -> None:
        values = self._values
        if self._stick and self._has_ended(_STICK_SECONDS):
            values[self._stick] = self._random.choice(_STICK_POSITIONS)
        if self._aim:
            if self._has_ended(_SWEEP_SECONDS):
                speed = self._random.uniform(_SLOWEST_SWEEP, _FASTEST_SWEEP)
                self._sweep = self._random.choice((speed, -speed))
            self._angle = math.remainder(self._angle + self._sweep * self._step_seconds, math.tau)
            values[self._aim] = _rounded(self._angle, 3)
        for index, name in enumerate(self._buttons):
            seconds = _OTHER_BUTTON_SECONDS if index else _FIRST_BUTTON_SECONDS
            if self._has_ended(seconds[values[name]]):
                values[name] = "1" if values[name] == "0" else "0"

    def _has_ended(self, mean_seconds: float) -> bool:
        """Whether something that lasts so long on average ends in this step."""
        return self._random.random() < self._step_seconds / mean_seconds


def _rounded(number: float, decimals: int) -> str:
    """A rounded number as JavaScript writes it, with no zeros at its end and no minus before 0."""
    text = f"{number:.{decimals}f}".rstrip("0").removesuffix(".")
    return "0" if text == "-0" else text
