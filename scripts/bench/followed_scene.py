"""A cheap reading of a space's updates, which keeps track of the followed thing alone."""

from typing import Any

from gamesrv.protocol import things
from gamesrv.protocol.requests import Message
from gamesrv.protocol.things import Content, coordinate, unpack_length
from scripts.bench.unread_scene import UnreadScene

#: How many values a record has, with its tag. Those that add a thing depend on its kind.
_WIDTHS = {
    things.WHOLE: 2,
    things.KIND: 4,
    things.TURN: 4,
    things.SET: 4,
    things.SET_FLOAT: 4,
    things.FOLLOWED: 2,
    things.DATA: 2,
    things.SPACE: 2,
}
# The tag, the id, x and y.
_WIDTH_BEFORE_FIELDS = 4


class FollowedScene:
    """Gives frames whose `things` has only the position of the followed thing.

    The seat must follow one thing for good, since a thing is found only in the update that adds it.
    """

    def __init__(self) -> None:
        self._clock = UnreadScene()
        self._widths = dict(_WIDTHS)
        self._followed: int | None = None
        self._is_seen = False
        # These are in thousandths.
        self._x = 0
        self._y = 0
        self._step_x = 0
        self._step_y = 0

    def apply(self, update: Content) -> Message:
        records = update.records
        added, turned = self._index(records)
        if self._followed in update.gone:
            self._is_seen = False
        if self._followed in added:
            self._is_seen = True
            self._x, self._y = _lengths(records, added[self._followed])
            self._step_x = 0
            self._step_y = 0
        if self._followed in turned:
            along_x, along_y = _lengths(records, turned[self._followed])
            self._step_x += along_x
            self._step_y += along_y
        if self._followed not in added:
            self._x += self._step_x
            self._y += self._step_y
        key = str(self._followed)
        position = {"x": coordinate(self._x), "y": coordinate(self._y)}
        frame = self._clock.apply(update)
        frame["things"] = {key: position} if self._is_seen else {}
        frame["followed"] = key
        return frame

    def _index(self, records: list[Any]) -> tuple[dict[int, int], dict[int, int]]:
        """Find where the records begin that add things and that turn them, by the thing's id.

        On the way, this notes any new kind, and which thing is followed.
        """
        added = {}
        turned = {}
        widths = self._widths
        at = 0
        end = len(records)
        while at < end:
            tag = records[at]
            if tag == things.TURN:
                turned[records[at + 1]] = at
            elif tag >= things.ADD:
                added[records[at + 1]] = at
            elif tag == things.KIND:
                _, number, _, fields = records[at : at + widths[tag]]
                widths[things.ADD + number] = _WIDTH_BEFORE_FIELDS + len(fields)
            elif tag == things.FOLLOWED:
                self._followed = records[at + 1]
            at += widths[tag]
        return added, turned


def _lengths(records: list[Any], at: int) -> tuple[int, int]:
    """The two lengths that come after a record's tag and id."""
    return unpack_length(records[at + 2]), unpack_length(records[at + 3])
