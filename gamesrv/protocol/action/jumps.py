"""Finds the things of a space that have jumped, and so must not glide."""

import math
from collections.abc import Sequence

from gamesrv.protocol.action.views import offset_in, place_of
from gamesrv.protocol.timing import TimedView

# A thing has jumped if it is suddenly this many times as fast as it was, and has gone far.
_JUMP_FACTOR = 8
# A step is far if it is this share of the space's shorter side.
_FAR_SHARE = 1 / 40
# A step is also far if the player would need this long for it.
_FAR_SECONDS = 0.25
# A step to the next cell of a small grid is never far.
_LEAST_FAR = 2
# A thing whose earlier speed is unknown has jumped if it crosses this share of the shorter side.
_FIRST_JUMP_SHARE = 1 / 4


def has_jumped(frames: Sequence[TimedView], index: int, id: str) -> bool:
    """Whether a thing has jumped on its way to the frame at `index`."""
    speed = _speed_before(frames, index, id)
    if speed is None or speed <= _LEAST_FAR:
        return False
    space = frames[index].view["space"]
    side: float = min(space["width"], space["height"])
    earlier = _speed_before(frames, index - 1, id)
    if earlier is None:
        return speed > _FIRST_JUMP_SHARE * side
    far = _FAR_SHARE * side
    if space["steering"] and space["steering"]["speed"]:
        far = min(far, _FAR_SECONDS * space["steering"]["speed"])
    return speed > far and speed > _JUMP_FACTOR * earlier


def _speed_before(frames: Sequence[TimedView], index: int, id: str) -> float | None:
    """How far a thing went in a tick on its way to the frame at `index`, if that is known."""
    if index < 1:
        return None
    before = frames[index - 1]
    after = frames[index]
    start = before.view["things"].get(id)
    end = after.view["things"].get(id)
    if not (start and end):
        return None
    way = offset_in(after.view["space"], place_of(start), place_of(end))
    return math.hypot(*way) / (after.tick - before.tick)
