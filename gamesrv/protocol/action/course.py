"""Runs the rule of movement forward from one frame, for the thing that the player steers."""

from collections.abc import Mapping, Sequence

from gamesrv.protocol.action.views import Thing, offset_in, place_of
from gamesrv.protocol.steering import Area, Obstacle, Vector, moved, stick_travel
from gamesrv.protocol.timing import TimedView

#: By a thing's kind, its sizes as a solid. Each is a number, or names a field as "{field}".
Solids = Mapping[str, Mapping[str, float | str]]
#: A position of the stick, after the moment from which it holds.
Turn = tuple[float, Vector]

#: Without frames, the steered thing stops this far on.
COURSE_SECONDS = 1


class Course:
    """The way that a steered thing takes from a frame, whose view must have one."""

    def __init__(self, frame: TimedView, rate: int, solids: Solids) -> None:
        self.frame = frame
        self.followed: str = frame.view["followed"]
        self.space = frame.view["space"]
        self.speed: float = self.space["steering"]["speed"]
        self.radius: float = self.space["steering"]["radius"]
        self._rate = rate
        self._area = Area(self.space["width"], self.space["height"], self.space["wraps"])
        things = frame.view["things"]
        self._start = place_of(things[self.followed])
        ids = [id for id, thing in things.items() if thing["_kind"] in solids]
        outlines = [
            _outline_of(things[id], solids[things[id]["_kind"]])
            for id in sorted(ids, key=int)
            if id != self.followed
        ]
        self._obstacles = [outline for outline in outlines if self._could_reach(outline)]

    def place_at(self, tick: float, turns: Sequence[Turn]) -> Vector:
        """Give the thing's place at a tick, which may have a fraction."""
        end = min(tick, self.frame.tick + COURSE_SECONDS * self._rate)
        place = self._start
        # A turn that came late counts from the frame on, and the frame shows its effect until then.
        start = self.frame.tick
        while start < end:
            across, down = stick_travel((0, 0), turns, start, min(start + 1, end))
            way = (across * self.speed / self._rate, down * self.speed / self._rate)
            place = self.shifted(place, way)
            start += 1
        return place

    def shifted(self, place: Vector, way: Vector) -> Vector:
        """Give the place that the thing reaches from this one, if it tries to go that way."""
        return moved(*place, *way, self.radius, self._obstacles, self._area)

    def _could_reach(self, obstacle: Obstacle) -> bool:
        reach = self.speed * COURSE_SECONDS + 4 * self.radius + obstacle.radius
        across, down = offset_in(self.space, self._start, (obstacle.x, obstacle.y))
        is_beside = abs(across) <= reach + obstacle.half_width
        is_level = abs(down) <= reach + obstacle.half_height
        return is_beside and is_level


def _outline_of(thing: Thing, sizes: Mapping[str, float | str]) -> Obstacle:
    def size(name: str) -> float:
        given = sizes.get(name, 0)
        return float(thing[given[1:-1]] if isinstance(given, str) else given)

    return Obstacle(thing["x"], thing["y"], size("width") / 2, size("height") / 2, size("radius"))
