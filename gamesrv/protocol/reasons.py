"""The reasons that the server itself gives a result, and their codes.

A record stores its reason as text alone, so the code is worked out whenever the result is told.
"""

from collections.abc import Iterable

from gamesrv.protocol.sentences import Sentence, quote

GAME_FAILED = "the game failed"
INPUT_BROKE_GAME = "an input broke the game"
ALL_LEFT = "everyone has left"
OTHERS_LEFT = "everyone else has left"
WORLD_CLOSED = "its world was closed"
PLAYER_DELETED = "a player has deleted their account"

_FIXED = [
    Sentence("game_failed", GAME_FAILED),
    Sentence("input_broke_game", INPUT_BROKE_GAME),
    Sentence("deserted", ALL_LEFT),
    Sentence("others_left", OTHERS_LEFT),
    Sentence("world_closed", WORLD_CLOSED),
    Sentence("player_deleted", PLAYER_DELETED),
]


def gave_up(name: str) -> Sentence:
    """The reason that `Game.left` gives by default."""
    return Sentence("gave_up", f"{name} gave up", {"name": name})


def coded_reason(reason: str, names: Iterable[str]) -> Sentence:
    """The reason for the result of these players' match. A game's own reason gets no code."""
    for known in [*_FIXED, *map(gave_up, names)]:
        if known.text == reason:
            return known
    return quote(reason)
