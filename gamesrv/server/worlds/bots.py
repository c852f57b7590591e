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
from gamesrv.protocol.sentences import Sentence

T = TypeVar("T")

_MOST_REFUSALS = 20
_log = Logger(namespace="gamesrv")


class Workers(Protocol):
    """Processes that run a game's code off the reactor."""

    def run(self, function: Callable[..., T], version: Version, /, *args: Any) -> Deferred[T]:
        """Call a function in another process. Cancelling drops the call if it has not begun."""


@attrs.define(eq=False)
class Bot:
    """Plays one seat with the game's own bot."""

    _version: Version
    _match: Match
    _seat: int
    _level: Level
    _clock: IReactorTime
    _pool: Workers
    #: Calls a function with its arguments, inside the guard against the game's exceptions.
    _guarded: Callable[..., object]
    #: Takes the seat, the input and the turn, and gives the reason if it is refused.
    _play: Callable[[int, str, int], Sentence | None]
    #: None while the bot is stopped.
    _schedule: BotSchedule | None = attrs.field(default=None, init=False)
    #: The thought that is under way, or the call that will play its move.
    _pending: Deferred[Any] | IDelayedCall | None = attrs.field(default=None, init=False)
    #: How many moves in a row have been refused.
    _refusals: int = attrs.field(default=0, init=False)

    def look(self) -> None:
        """The seat has been shown its view. Think of a move, if the schedule calls for one."""
        self._schedule = self._schedule or BotSchedule()
        self._schedule.note_shown()
        question = self._schedule.question(self._match, self._seat, self._level)
        if not question:
            return
        due = self._clock.seconds() + question.delay
        # The default bot only picks one of the moves, which needs no other process.
        run = self._pool.run if overrides(type(self._match.game), "bot") else execute
        thought = run(think_under, self._version, question.view, self._level)
        self._pending = thought
        thought.addBoth(self._decided, due, question.turn)

    @property
    def is_thinking(self) -> bool:
        return self._pending is not None

    def stop(self) -> None:
        """Drop any move in the making, and do nothing more until the next `look`."""
        pending = self._pending
        self._pending = None
        self._schedule = None
        if pending:
            pending.cancel()

    def _decided(self, outcome: str | Failure | None, due: float, turn: int) -> None:
        """The bot has thought. Its move is played when it is due, and a failure is raised now."""
        if not self._pending:
            return
        wait = 0 if isinstance(outcome, Failure) else max(0, due - self._clock.seconds())
        self._pending = self._clock.callLater(wait, self._guarded, self._move, outcome, turn)

    def _move(self, outcome: str | Failure | None, turn: int) -> None:
        schedule = self._schedule
        assert schedule
        self._pending = None
        schedule.note_answered()
        # The seat may have been shown a newer view while the bot was thinking.
        looks_again = schedule.is_shown
        if isinstance(outcome, Failure):
            outcome.raiseException()
        refusal = None if outcome is None else self._play(self._seat, outcome, turn)
        if refusal is None:
            self._refusals = 0
        elif self._refusals < _MOST_REFUSALS:
            self._refusals += 1
            schedule.forget_view()
            looks_again = True
        elif self._refusals == _MOST_REFUSALS:
            self._refusals += 1
            format = "The {skill} bot of {game} is stuck: its move {move!r} is refused: {reason!r}"
            _log.warn(
                format,
                skill=self._level,
                game=self._version.game,
                move=outcome,
                reason=str(refusal),
            )
        # The move may have ended the match, and so stopped the bot.
        if looks_again and self._schedule:
            self.look()
