"""When a bot is asked, and when its answer lands: on a server, in a simulation and in a client."""

from collections.abc import Callable

import attrs
from msgspec.json import decode

from gamesrv.engine.drawings import moves_for
from gamesrv.engine.match import Match
from gamesrv.engine.rules import Rules
from gamesrv.game.chance import Random
from gamesrv.game.state import Level, sendable

#: In a game with ticks, how often a bot that is a player's own function gets to look.
LOOK_SECONDS = 0.1


def think(rules: Rules, view: bytes, level: Level, chance: Random | None = None) -> str | None:
    text = rules.bot(decode(view), level, chance or Random())
    # What could not be stored must fail here, where it costs only its own match.
    return None if text is None else sendable(str(text).encode(), "A bot's move").decode()


@attrs.frozen
class BotQuestion:
    view: bytes
    #: The answer lands so many seconds after the question, and counts for this turn only.
    delay: float
    turn: int


@attrs.define
class BotSchedule:
    """A bot is asked when it is shown a view that is new to it and has moves."""

    #: Whether it has been shown something since it last looked.
    is_shown: bool = True
    #: From a question until its driver has landed the answer. Meanwhile it does not look.
    is_answering: bool = False
    #: The view that it last looked at. With None, any is new.
    seen: object = None

    def asks(self, view: object, has_moves: Callable[[], object]) -> bool:
        """Looks at the view. `has_moves` is game code, so it runs only for a new one."""
        is_new, self.seen, self.is_shown = view != self.seen, view, False
        self.is_answering = is_new and bool(has_moves())
        return self.is_answering

    def question(self, match: Match, seat: int, level: Level | None) -> BotQuestion | None:
        """What to ask now, if anything. A player's own function has no level, and no delay."""
        if self.is_answering or not self.is_shown:
            return None
        rules, view = type(match.game), match.view(seat)
        if rules.tick_rate:
            # Time has passed, so the same view may call for another move.
            self.seen = None
        if not self.asks(view, lambda: moves_for(rules, decode(view))):
            return None
        delay = rules.bot_delay(decode(view), level) if level else 0
        return BotQuestion(view, delay, match.game.turn_for(seat))
