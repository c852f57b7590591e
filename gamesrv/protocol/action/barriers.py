"""The solids and edges of one frame, which an extrapolated thing is not drawn beyond."""

from collections.abc import Container

from gamesrv.protocol.action.course import Solids, outline_of
from gamesrv.protocol.action.views import SpaceView, offset_in
from gamesrv.protocol.entries import enter_box, enter_disc
from gamesrv.protocol.steering import Vector


class Barriers:
    """What is in the way in a view. Things of the kinds in `moving` are drawn elsewhere."""

    def __init__(self, view: SpaceView, solids: Solids, moving: Container[str]) -> None:
        self._space = view["space"]
        self._outlines = [
            outline_of(thing, solids[thing["_kind"]])
            for thing in view["things"].values()
            if thing["_kind"] in solids and thing["_kind"] not in moving
        ]

    def reached(self, start: Vector, way: Vector) -> Vector:
        """Give the place at which a point stops, if it goes straight that way from the start."""
        x, y = start
        across, down = way
        space = self._space
        share = self._share_before_solids(start, way)
        if space["wraps"]:
            return (x + across * share) % space["width"], (y + down * share) % space["height"]
        share = min(share, _share_within(x, across, space["width"]))
        share = min(share, _share_within(y, down, space["height"]))
        return x + across * share, y + down * share

    def _share_before_solids(self, start: Vector, way: Vector) -> float:
        """The share of a line that is clear. A solid that the line begins in does not count."""
        across, down = way
        middle = start[0] + across / 2, start[1] + down / 2
        share = 1.0
        for outline in self._outlines:
            x, y = offset_in(self._space, (outline.x, outline.y), middle)
            is_beside = abs(x) <= abs(across) / 2 + outline.half_width + outline.radius
            if not is_beside:
                continue
            enter = enter_disc if outline.radius else enter_box
            if entry := enter(x - across / 2, y - down / 2, across, down, outline):
                share = min(share, entry[0])
        return share


def _share_within(start: float, step: float, size: float) -> float:
    """The share of a step that does not lead further beyond 0 or `size`. It may be over 1."""
    if not step:
        return 1
    edge = size if step > 0 else 0
    return max(0, (edge - start) / step)
