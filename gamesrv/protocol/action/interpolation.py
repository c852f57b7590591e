"""Shows the things of a space a moment late, so that they can glide from each frame to the next."""

import math
from collections.abc import Mapping

from gamesrv.protocol.action.jumps import has_jumped
from gamesrv.protocol.action.views import SpaceView, Thing
from gamesrv.protocol.steering import Vector, short_way
from gamesrv.protocol.timing import TimedView, Timing

#: By a thing's kind, the fields that glide besides x and y. Each is a "number" or an "angle".
Blends = Mapping[str, Mapping[str, str]]
#: How a field glides: as in `Blends`, or the short way round in a space of this size.
_Blend = str | float


class Interpolation:
    """Gives the views of a space on the delayed timeline."""

    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        #: The two frames that were last glided between, and by id, the fields that glide there.
        self._pair: list[TimedView] = []
        self._glides: dict[str, dict[str, _Blend]] = {}
        #: The frame whose things were last given out.
        self._shown: TimedView | None = None

    def view_at(self, now: float, blends: Blends) -> SpaceView:
        index, share = self._timing.show(now)
        base_index = index - 1 if share < 1 else index
        base = self._timing.frames[base_index]
        things = self._missed_before(base_index) | base.view["things"]
        if share < 1:
            things |= self._gliding(index, share, blends)
        self._shown = base
        return {**base.view, "things": things}

    def _gliding(self, index: int, share: float, blends: Blends) -> dict[str, Thing]:
        """Give the things that glide, a share of the way to the frame at `index`."""
        frames = self._timing.frames
        pair = frames[index - 1 : index + 1]
        if pair != self._pair:
            self._pair = pair
            self._glides = _glides_to(frames, index, blends)
        starts, ends = (frame.view["things"] for frame in pair)
        things = {}
        for id, fields in self._glides.items():
            thing = dict(starts[id])
            for field, blend in fields.items():
                thing[field] = _between(thing[field], ends[id][field], share, blend)
            things[id] = thing
        return things

    def _missed_before(self, index: int) -> dict[str, Thing]:
        """Give the things that came after the last picture, in frames that no picture has shown.

        A flash that lasts for one tick would otherwise go unseen.
        """
        frames = self._timing.frames
        shown = self._shown
        # After a long absence, what was missed is stale.
        if not shown or frames[index].tick - shown.tick > self._timing.longest_gap:
            return {}
        skipped = [frame for frame in frames[:index] if frame.tick > shown.tick]
        return {
            id: thing
            for frame in skipped
            for id, thing in frame.view["things"].items()
            if id not in shown.view["things"]
        }


def thing_at(newest: Thing, delayed: Thing | None, blends: Blends, place: Vector) -> Thing:
    """Give a thing of the newest frame at another place, with its blends as they glide."""
    thing = dict(newest)
    for field in blends.get(thing["_kind"], {}):
        if delayed and field in delayed:
            thing[field] = delayed[field]
    thing["x"], thing["y"] = place
    return thing


def _glides_to(frames: list[TimedView], index: int, blends: Blends) -> dict[str, dict[str, _Blend]]:
    """Say, by a thing's id, which of its fields glide on the way to the frame at `index`."""
    starts = frames[index - 1].view["things"]
    space = frames[index].view["space"]
    position: dict[str, _Blend] = {
        "x": space["width"] if space["wraps"] else "number",
        "y": space["height"] if space["wraps"] else "number",
    }
    glides = {}
    for id, end in frames[index].view["things"].items():
        start = starts.get(id)
        if start is None or start is end or has_jumped(frames, index, id):
            continue
        fields = {**position, **blends.get(end["_kind"], {})}
        glides[id] = {
            field: blend
            for field, blend in fields.items()
            if _is_number(start.get(field)) and _is_number(end.get(field))
        }
    return glides


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _between(start: float, end: float, share: float, blend: _Blend) -> float:
    """Give the number that is a share of the way from one to another."""
    if blend == "angle":
        return start + short_way(end - start, math.tau) * share
    if isinstance(blend, str):
        return start + (end - start) * share
    way = short_way(end - start, blend)
    number = start + way * share
    has_crossed_edge = way != end - start
    return number % blend if has_crossed_edge else number
