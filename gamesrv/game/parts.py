"""What many seats see, encoded once for them all."""

import functools
import inspect
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import msgspec

from gamesrv.game.base import Game
from gamesrv.game.encoding import to_json

G = TypeVar("G", bound=Game)
K = TypeVar("K", bound=Hashable)


def shared_part(method: Callable[[G, K], Any]) -> Callable[[G, K], Any]:
    """Marks a method that gives a part of many seats' views, such as an area or a team's map.

    It takes one argument, by position, and runs once a tick for each value of that. `view` gets
    its result already encoded, to place in what it returns but not to look into.
    """
    try:
        inspect.signature(method).bind("self", "key")
    except TypeError:
        raise TypeError(f"The shared_part {method.__name__} must take one argument") from None

    @functools.wraps(method)
    def part(game: G, key: K, /) -> Any:
        if (parts := game._encoded_parts) is None:
            return method(game, key)
        if (encoded := parts.get(method)) is None:
            encoded = parts[method] = {}
        if (found := encoded.get(key)) is None:
            found = encoded[key] = msgspec.Raw(to_json(method(game, key)))
        return found

    return part
