"""What the players have seen and done."""

from collections import Counter
from collections.abc import Sequence

import attrs


@attrs.define
class Counts:
    inputs: int = 0
    #: Inputs that had a number, as all do except by plain UDP.
    numbered: int = 0
    #: Numbered inputs that an `ack` has covered. On a stream, only a game with ticks sends any.
    acknowledged: int = 0
    #: The bytes of the acks, each with its line end or WebSocket header.
    ack_bytes: int = 0
    #: Views that arrived and differed from the one before.
    updates: int = 0
    #: Views that were made and never shown, where the rules let a player tell.
    skipped: int = 0
    #: Views that the game's rules could not have produced, and unreadable datagrams of updates.
    wrong: int = 0
    #: Seconds from an input to the update that followed from it.
    delays: list[float] = attrs.Factory(list)
    #: Seconds between one player's updates.
    gaps: list[float] = attrs.Factory(list)
    #: Events by name. Each counts once for every player who got it.
    events: Counter[str] = attrs.Factory(Counter)
    #: What happened in the game, by name, where a player knows the rules well enough to tell.
    deeds: Counter[str] = attrs.Factory(Counter)
    #: Refusals by their message.
    refusals: Counter[str] = attrs.Factory(Counter)

    def take(self) -> "Counts":
        """Give the counts so far, and start again."""
        taken = attrs.evolve(self)
        # The players all hold this object, so it is emptied in place.
        Counts.__init__(self)
        return taken


def percentile(values: Sequence[float], percent: float) -> float:
    index = int(len(values) * percent / 100)
    return sorted(values)[min(index, len(values) - 1)]
