"""The view of a game with a space, and places in it."""

from typing import Any

from gamesrv.protocol.steering import Vector, short_way

#: It has `data`, `things`, `followed` and `space`.
SpaceView = dict[str, Any]
Thing = dict[str, Any]


def is_space_view(view: object) -> bool:
    return isinstance(view, dict) and view.keys() >= {"things", "followed", "space"}


def place_of(thing: Thing) -> Vector:
    return thing["x"], thing["y"]


def offset_in(space: dict[str, Any], start: Vector, end: Vector) -> Vector:
    """Give both parts of the way between two places, which is the short one if the space wraps."""
    across = end[0] - start[0]
    down = end[1] - start[1]
    if space["wraps"]:
        return short_way(across, space["width"]), short_way(down, space["height"])
    return across, down
