"""The `shared_part` decorator, which encodes what many seats see once for them all."""

import functools
import inspect
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import msgspec

from gamesrv.game.base import Game
from gamesrv.game.in_match import given_out

G = TypeVar("G", bound=Game)
K = TypeVar("K", bound=Hashable)


def shared_part(method: Callable[[G, K], Any]) -> Callable[[G, K], Any]:
    """Mark a method that gives a part of many seats' views, such as an area or a team's map.

    The method takes one argument, by position, and runs once a tick for each value of that
    argument. `view` gets the result already encoded, so it can place the part in what it returns,
    but cannot look into it.
    """
    try:
        inspect.signature(method).bind("self", "key")
    except TypeError:
        raise TypeError(f"The shared_part {method.__name__} must take one argument") from None

    @functools.wraps(method)
    def part(game: G, key: K, /) -> Any:
        parts = game._encoded_parts
        if parts is None:
            # No view is being encoded, so the caller gets plain data.
            return method(game, key)
        by_key = parts.get(method)
        if by_key is None:
            by_key = {}
            parts[method] = by_key
        encoded = by_key.get(key)
        if encoded is None:
            encoded = msgspec.Raw(given_out(game, method(game, key)))
            by_key[key] = encoded
        return encoded

    return part
