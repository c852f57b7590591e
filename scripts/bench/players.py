"""Players who know a workload's rules well enough to check what they are shown."""

import random
from typing import Any

from gamesrv.load.counts import Counts
from gamesrv.load.player import Play, Player
from scripts.bench.arena import SIZE, SPEEDS

_SLOWEST, _FASTEST = min(SPEEDS.values()), max(SPEEDS.values())


class ArenaPlayer(Player):
    """Each input asks for another speed, and is answered only when x moves at that speed."""

    _speed = _SLOWEST
    _width = SIZE

    def act(self, now: float) -> None:
        self._speed = self._speed % _FASTEST + 1
        # One that is still unanswered has failed, and must not be credited later.
        self._asked_at = 0.0
        self._send(str(self._speed), now)

    def see(self, view: Any, now: float) -> None:
        if self.seat is not None:
            self.see_position(view[2 * self.seat : 2 * self.seat + 2], now)

    def see_position(self, position: Any, now: float) -> None:
        before, self._view = self._view, position
        if before is None or position == before:
            return
        run, ticks = (
            (position[0] - before[0]) % self._width,
            (position[1] - before[1]) % self._width,
        )
        if not (ticks and ticks * _SLOWEST <= run <= ticks * _FASTEST):
            self.counts.wrong += 1
            return
        self._count_update(now)
        self.counts.skipped += ticks - 1
        if run == ticks * self._speed and ticks == 1:
            self._count_answer(now)


class MousePlayer(ArenaPlayer):
    """Sends an input for every tick, as a mouse does.

    Of two inputs in one tick, only the later would show. So this player asks for each speed several
    times in a row, and awaits an answer only to the first of them.
    """

    INPUTS_PER_SPEED = 6

    def __init__(self, counts: Counts, play: Play) -> None:
        super().__init__(counts, play)
        # At random, so that the players do not all change speed together.
        self._step = random.randrange(self.INPUTS_PER_SPEED)

    def act(self, now: float) -> None:
        if self._step % self.INPUTS_PER_SPEED == 0:
            super().act(now)
        else:
            self.counts.inputs += 1
            self._play(str(self._speed), now)
        self._step += 1


class TurnsPlayer(Player):
    """Answers the other's move at once. A move is answered when its maker is shown it."""

    _turn = 0
    _has_begun = False

    def act(self, now: float) -> None:
        """The first player opens. All else is reaction."""
        if self.seat == 0 and not self._has_begun:
            self._has_begun = True
            self._send("m", now)

    def see(self, view: Any, now: float) -> None:
        if view == self._turn:
            return
        self.counts.wrong += view != self._turn + 1
        self._turn = view
        self._count_update(now)
        if view % 2 == self.seat:
            self._send("m", now)
        else:
            self._count_answer(now)

    def forget_times(self) -> None:
        """A move that spans a pause is still a move."""
