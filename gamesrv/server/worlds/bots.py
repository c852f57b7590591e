"""A bot is outside the match: it sees its seat's view, and sends inputs as anyone does."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import attrs
from twisted.internet.defer import Deferred, execute
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamesrv.bots.workers.jobs import think_under
from gamesrv.engine.bots import BotSchedule
from gamesrv.engine.match import Match
from gamesrv.engine.rules import overrides
from gamesrv.engine.versions.version import Version
from gamesrv.game.state import Level

T = TypeVar("T")

_MOST_REFUSALS = 20
_log = Logger(namespace="gamesrv")


class Workers(Protocol):
    def run(self, function: Callable[..., T], version: Version, /, *args: Any) -> Deferred[T]:
        """Call it in another process. Cancelling drops it if it has not begun."""


@attrs.define(eq=False)
class Bot:
    _version: Version
    _match: Match
    _seat: int
    _level: Level
    _clock: IReactorTime
    _pool: Workers
    #: Calls a function with its arguments, inside the guard against the game's exceptions.
    _guarded: Callable[..., object]
    #: Takes the seat, the input and the turn, and gives the reason if it is refused.
    _play: Callable[[int, str, int], str | None]
    #: None while it is stopped.
    _schedule: BotSchedule | None = attrs.field(default=None, init=False)
    _pending: Deferred[Any] | IDelayedCall | None = attrs.field(default=None, init=False)
    _refusals: int = attrs.field(default=0, init=False)

    def look(self) -> None:
        self._schedule = self._schedule or BotSchedule()
        self._schedule.is_shown = True
        if question := self._schedule.question(self._match, self._seat, self._level):
            rules, due = type(self._match.game), self._clock.seconds() + question.delay
            run = self._pool.run if overrides(rules, "bot") else execute
            self._pending = thought = run(think_under, self._version, question.view, self._level)
            thought.addBoth(self._decided, due, question.turn)

    @property
    def is_thinking(self) -> bool:
        return self._pending is not None

    def stop(self) -> None:
        """It does nothing more until the next `look`."""
        pending, self._pending, self._schedule = self._pending, None, None
        if pending:
            pending.cancel()

    def _decided(self, outcome: str | Failure | None, due: float, turn: int) -> None:
        if self._pending:
            wait = 0 if isinstance(outcome, Failure) else max(0, due - self._clock.seconds())
            self._pending = self._clock.callLater(wait, self._guarded, self._land, outcome, turn)

    def _land(self, outcome: str | Failure | None, turn: int) -> None:
        schedule, self._pending = self._schedule, None
        assert schedule
        again, schedule.is_answering = schedule.is_shown, False
        if isinstance(outcome, Failure):
            outcome.raiseException()
        if outcome is None or (reason := self._play(self._seat, outcome, turn)) is None:
            self._refusals = 0
        elif self._refusals < _MOST_REFUSALS:
            self._refusals += 1
            schedule.seen, again = None, True
        elif self._refusals == _MOST_REFUSALS:
            self._refusals += 1
            format = "The {skill} bot of {game} is stuck: its move {move!r} is refused: {reason!r}"
            _log.warn(
                format, skill=self._level, game=self._version.game, move=outcome, reason=reason
            )
        # Its move may have stopped it.
        if again and self._schedule:
            self.look()
