"""Runs the rule of movement forward from one frame, for the thing that the player steers."""

from collections.abc import Mapping

from gamesrv.protocol.action.sent_controls import SentControls
from gamesrv.protocol.action.views import Thing, offset_in, place_of
from gamesrv.protocol.steering import Area, Obstacle, Vector, held_travel, moved, stick_travel
from gamesrv.protocol.timing import TimedView

#: By a thing's kind, its sizes as a solid. Each is a number, or names a field as "{field}".
Solids = Mapping[str, Mapping[str, float | str]]

#: Without frames, the steered thing stops this far on.
COURSE_SECONDS = 1


class Course:
    """The way that a steered thing takes from a frame, whose view must have one."""

    def __init__(self, frame: TimedView, rate: int, solids: Solids) -> None:
        self.frame = frame
        self.followed: str = frame.view["followed"]
        self.space = frame.view["space"]
        steering = self.space["steering"]
        self.radius: float = steering["radius"]
        self._speed: float = steering["speed"]
        self._sprint = steering.get("sprint")
        self.top_speed: float = max(self._speed, self._sprint["speed"] if self._sprint else 0)
        self._rate = rate
        self._area = Area(self.space["width"], self.space["height"], self.space["wraps"])
        things = frame.view["things"]
        self._start = place_of(things[self.followed])
        ids = [id for id, thing in things.items() if thing["_kind"] in solids]
        outlines = [
            outline_of(things[id], solids[things[id]["_kind"]])
            for id in sorted(ids, key=int)
            if id != self.followed
        ]
        self._obstacles = [outline for outline in outlines if self._could_reach(outline)]

    def place_at(self, tick: float, sent: SentControls) -> Vector:
        """Give the thing's place at a tick, which may have a fraction."""
        end = min(tick, self.frame.tick + COURSE_SECONDS * self._rate)
        place = self._start
        # A turn that came late counts from the frame on, and the frame shows its effect until then.
        start = self.frame.tick
        while start < end:
            place = self.shifted(place, self._way(sent, start, min(start + 1, end)))
            start += 1
        return place

    def shifted(self, place: Vector, way: Vector) -> Vector:
        """Give the place that the thing reaches from this one, if it tries to go that way."""
        return moved(*place, *way, self.radius, self._obstacles, self._area)

    def _way(self, sent: SentControls, start: float, end: float) -> Vector:
        """Give the way that the thing tries to go between two moments of one tick."""
        across, down = stick_travel((0, 0), sent.turns, start, end)
        across *= self._speed
        down *= self._speed
        if self._sprint:
            presses = sent.presses.get(self._sprint["button"], [])
            held_across, held_down = held_travel((0, 0), sent.turns, presses, start, end)
            gain = self._sprint["speed"] - self._speed
            across += held_across * gain
            down += held_down * gain
        return across / self._rate, down / self._rate

    def _could_reach(self, obstacle: Obstacle) -> bool:
        reach = self.top_speed * COURSE_SECONDS + 4 * self.radius + obstacle.radius
        across, down = offset_in(self.space, self._start, (obstacle.x, obstacle.y))
        is_beside = abs(across) <= reach + obstacle.half_width
        is_level = abs(down) <= reach + obstacle.half_height
        return is_beside and is_level


def outline_of(thing: Thing, sizes: Mapping[str, float | str]) -> Obstacle:
    """Give the outline of a solid thing, by the sizes of its kind."""

    def size(name: str) -> float:
        given = sizes.get(name, 0)
        return float(thing[given[1:-1]] if isinstance(given, str) else given)

    return Obstacle(thing["x"], thing["y"], size("width") / 2, size("height") / 2, size("radius"))
