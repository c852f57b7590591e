"""The cheapest reading of a space's updates, which keeps track of the tick alone."""

from gamesrv.protocol.requests import Message
from gamesrv.protocol.things import Content


class UnreadScene:
    """Gives frames that have only a `tick`."""

    def __init__(self) -> None:
        self._tick: int | None = None

    def apply(self, update: Content) -> Message:
        # A scene's first update is whole, and so begins with a tag and the tick.
        self._tick = update.records[1] if self._tick is None else self._tick + 1
        return {"tick": self._tick}
