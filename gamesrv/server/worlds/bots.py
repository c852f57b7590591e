"""A bot is outside the match: it sees its seat's view, and sends inputs as anyone does."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from msgspec.json import decode
from twisted.internet.defer import Deferred, execute
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.python.failure import Failure

from gamesrv.engine.rules import Rules, overrides
from gamesrv.game.chance import Random
from gamesrv.game.state import Level

if TYPE_CHECKING:
    from gamesrv.server.worlds.live import Live

T = TypeVar("T")

_MOST_REFUSALS = 20


class Workers(Protocol):
    def run(self, function: Callable[..., T], /, *args: Any) -> Deferred[T]:
        """Call it in another process. Cancelling drops it if it has not begun."""


def has_bot(rules: Rules) -> bool:
    return bool(rules.controls) or overrides(rules, "moves")


def think(rules: Rules, view: bytes, level: Level) -> str | None:
    text = rules.bot(decode(view), level, Random())
    return None if text is None else str(text)


class Bot:
    def __init__(
        self, live: "Live", seat: int, level: Level, clock: IReactorTime, workers: Workers
    ) -> None:
        self._live, self._seat, self._level = live, seat, level
        self._clock, self._workers = clock, workers
        self._pending: Deferred[Any] | IDelayedCall | None = None
        self._seen = b""
        self._must_look_again = False
        self._refusals = 0

    def look(self) -> None:
        if self._pending:
            self._must_look_again = True
            return
        match = self._live.match
        rules, view = type(match.game), match.view(self._seat)
        if view == self._seen and not rules.tick_rate:
            return
        self._seen, decoded = view, decode(view)
        if not rules.moves(decoded):
            return
        due = self._clock.seconds() + rules.bot_delay(decoded, self._level)
        run = self._workers.run if overrides(rules, "bot") else execute
        self._pending = thought = run(think, rules, view, self._level)
        thought.addBoth(self._decided, due, match.game.turn_for(self._seat))

    def stop(self) -> None:
        pending, self._pending = self._pending, None
        self._seen = b""
        if pending:
            pending.cancel()

    def _decided(self, outcome: str | Failure | None, due: float, turn: int) -> None:
        if self._pending:
            wait = 0 if isinstance(outcome, Failure) else max(0, due - self._clock.seconds())
            self._pending = self._clock.callLater(wait, self._land, outcome, turn)

    def _land(self, outcome: str | Failure | None, turn: int) -> None:
        with self._live.acting():
            self._act(outcome, turn)

    def _act(self, outcome: str | Failure | None, turn: int) -> None:
        again, self._must_look_again, self._pending = self._must_look_again, False, None
        if isinstance(outcome, Failure):
            outcome.raiseException()
        if outcome is None or self._live.play(self._seat, outcome, turn) is None:
            self._refusals = 0
        elif self._refusals < _MOST_REFUSALS:
            self._refusals += 1
            self._seen, again = b"", True
        if again and self._live.is_running:
            self.look()
