"""Puyo's options, which keep stored matches under the rules that they began with."""

from typing import Any

import attrs

from gamesrv.game import Options


@attrs.frozen(kw_only=True, init=False)
class PuyoOptions(Options):
    """A new match has `pausing` on, and a stored match that lacks the option has it off.

    A new match gets its defaults from `__init__`. Stored options are decoded by msgspec, which
    does not call `__init__`, and takes the field's own default.
    """

    #: Whether a game of one person stands still for a countdown, a pause or a lost connection.
    pausing: bool = False

    def __init__(self, *, pausing: bool = True, **others: Any) -> None:
        self.__attrs_init__(pausing=pausing, **others)
