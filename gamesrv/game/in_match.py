"""The base of `Game`, with the members through which the engine runs a game."""

import copyreg
from collections.abc import Sequence
from typing import Any

import attrs

from gamesrv.game.encoding import to_json
from gamesrv.game.state import MatchState, News, Parts
from gamesrv.game.things import without_private


class InMatch:
    """What ties a game to its match. The engine uses these members, and an author needs none."""

    # Plain slots rather than fields, which keeps them out of the game's stored state.
    __slots__ = (
        "_encoded_parts",
        "_gamesrv_has_space",
        "_leaving",
        "_match_state",
        "_news",
        "_per_match",
    )
    #: Set only while views are being encoded.
    _encoded_parts: Parts | None
    #: While `left` runs: the other seats that give up at the same moment.
    _leaving: Sequence[int]
    _news: News | None
    _match_state: MatchState
    #: The long name keeps it apart from any `_has_space` of a game's own.
    _gamesrv_has_space: bool

    def _sit(self, state: MatchState, *, has_space: bool) -> None:
        """Attach the game to the rest of its match's state."""
        self._match_state = state
        self._gamesrv_has_space = has_space
        self._news = None
        self._encoded_parts = None
        self._leaving = ()

    def _encoded_view(self, seat: int | None, parts: Parts) -> bytes:
        """A seat's view as JSON. Its shared parts are taken from `parts`, or added there."""
        self._encoded_parts = parts
        try:
            view = self.view(seat)  # type: ignore[attr-defined]
            # This is `given_out`, without the cost of a call for each seat on each tick.
            return to_json(without_private(view) if self._gamesrv_has_space else view)
        except (TypeError, AttributeError) as error:
            if "msgspec.Raw" in str(error):
                error.add_note(
                    "A shared_part comes encoded: a view can hold it, but not look into it"
                )
            raise
        finally:
            self._encoded_parts = None

    def _left_with(self, seat: int, along: Sequence[int]) -> None:
        """Call `left` for a seat, while `_leaving` holds the seats that give up along with it."""
        self._leaving = along
        self.left(seat)  # type: ignore[attr-defined]
        self._leaving = ()

    def _own_values(self) -> dict[str, Any]:
        """This match's copies of the variables on the game's class, such as `hand = []`."""
        if not hasattr(self, "_per_match"):
            self._per_match: dict[str, Any] = {}
        return self._per_match

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        # The pickling that attrs provides fails on a field that has no value yet.
        names = attrs.fields_dict(type(self))  # type: ignore[arg-type]
        fields = {name: getattr(self, name) for name in names if hasattr(self, name)}
        return copyreg.__newobj__, (type(self),), fields  # type: ignore[attr-defined]

    def _untold(self) -> News:
        """The news that the host has yet to take. Calling this is enough to give it some."""
        if not self._news:
            self._news = News([], [], [])
        return self._news

    def _take_news(self) -> News | None:
        news = self._news
        self._news = None
        return news


def given_out(game: InMatch, value: Any) -> bytes:
    """Encode what a game gives out. Only a space's `things` may carry private fields."""
    return to_json(without_private(value) if game._gamesrv_has_space else value)
