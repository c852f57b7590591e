"""A world's checkpoint as the database holds it.

This is a stored format. Keep the fields' names, and add fields only with defaults.
"""

import attrs
import msgspec

from gamesrv.game.state import Level, Player
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import NOBODY, Holder
from gamesrv.server.worlds.seats.seating import Seat
from gamesrv.server.worlds.spec import WorldSpec


@attrs.frozen
class SavedSeat:
    """The fields of a `Seat` that outlast a restart."""

    person: Identity | None
    bot: Level | None
    is_filler: bool
    number: int
    holder: Holder = NOBODY
    has_moved: bool = False
    chosen: int | None = None
    is_house_bot: bool = False

    @classmethod
    def of(cls, seat: Seat) -> "SavedSeat":
        return cls(
            person=seat.person,
            bot=seat.bot,
            is_filler=seat.is_filler,
            number=seat.number,
            holder=seat.holder,
            has_moved=seat.has_moved,
            chosen=seat.chosen,
            is_house_bot=seat.is_house_bot,
        )

    def restore(self) -> Seat:
        return Seat(**attrs.asdict(self, recurse=False))


@attrs.frozen
class SavedMatch:
    version: str
    snapshot: msgspec.Raw
    players: list[Player]
    people: list[Identity | None]
    is_under_way: bool
    is_over: bool
    #: The bytes of the entries that this checkpoint and the earlier ones have stored.
    journal_size: int
    #: Who held a seat that someone else has taken since.
    former: list[Identity] = attrs.Factory(list)
    #: In a world that may sleep: the uptime at which its match time was zero.
    began: float | None = None
    #: Whether the game has accepted an input. Format 0003 did not say.
    has_moves: bool = True
    #: If the snapshot cannot be settled: the profiles of the latest moment that could, by seat.
    last_resort: dict[int, bytes] = attrs.Factory(dict)


@attrs.frozen
class SavedWorld:
    charter: WorldSpec
    seats: list[SavedSeat]
    matches: int
    match: SavedMatch | None
