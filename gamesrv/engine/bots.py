"""When a bot is asked, and when its answer lands: on a server, in a simulation and in a client."""

from collections.abc import Callable

import attrs
from msgspec.json import decode

from gamesrv.engine.drawings import moves_for
from gamesrv.engine.match import Match
from gamesrv.engine.rules import Rules
from gamesrv.engine.sight.sight import TooMuch
from gamesrv.game.chance import Random
from gamesrv.game.state import Level, sendable

#: In a game with ticks, how often a bot that is a player's own function gets to look.
LOOK_SECONDS = 0.1


def think(rules: Rules, view: bytes, level: Level, chance: Random | None = None) -> str | None:
    """Ask a game's bot for its input at an encoded view. None means that it waits."""
    text = rules.bot(decode(view), level, chance or Random())
    if text is None:
        return None
    # An input that could not be stored must fail here, where that costs only its own match.
    return sendable(str(text).encode(), "A bot's move").decode()


@attrs.frozen
class BotQuestion:
    """An encoded view that a bot is to answer."""

    view: bytes
    #: The answer lands so many seconds after the question, and counts for this turn only.
    delay: float
    turn: int


@attrs.define
class BotSchedule:
    """Decides when one bot is asked: when it is shown a view that is new to it and has moves."""

    #: Whether the bot has been shown something since it last looked.
    is_shown: bool = True
    #: True from a question until the host has played the answer. Meanwhile the bot does not look.
    is_answering: bool = False
    #: The view that the bot last looked at. With None, any view is new.
    seen: object = None

    def note_shown(self) -> None:
        """Note that the bot's seat has been shown something, so that the bot looks again."""
        self.is_shown = True

    def note_answered(self) -> None:
        """Note that the bot's answer has been played, or that it had none."""
        self.is_answering = False

    def forget_view(self) -> None:
        """Have the next view count as new, even if it equals the last."""
        self.seen = None

    def asks(self, view: object, has_moves: Callable[[], object]) -> bool:
        """Have the bot look at a view, and return whether it is to be asked.

        `has_moves` runs the game's code, so it is called only for a new view.
        """
        is_new = view != self.seen
        self.seen = view
        self.is_shown = False
        return is_new and bool(has_moves())

    def question(self, match: Match, seat: int, level: Level | None) -> BotQuestion | None:
        """What to ask now, if anything. A player's own function has no level, and no delay."""
        if self.is_answering or not self.is_shown:
            return None
        rules = type(match.game)
        try:
            view = match.view(seat, match.shared_parts())
        except TooMuch:
            # Players may be able to crowd a bot with things, which must not end the match.
            return None
        if rules.tick_rate:
            # Time has passed, so the same view may call for another move.
            self.forget_view()
        if not self.asks(view, lambda: moves_for(rules, decode(view))):
            return None
        self.is_answering = True
        delay = rules.bot_delay(decode(view), level) if level else 0
        return BotQuestion(view, delay, match.game.turn_for(seat))
