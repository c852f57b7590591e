"""A world as data: its line in a list of worlds, and a seat's part of its roster."""

import msgspec

from gamesrv.server.worlds.seats.seating import Seat


class WorldListing(msgspec.Struct, frozen=True, gc=False):
    id: int
    game: str
    phase: str
    players: int
    wanted: int
    watchers: int
    open: bool
    private: bool


def seat_details(seat: Seat) -> dict[str, object]:
    details: dict[str, object] = {
        "seat": seat.number,
        "name": seat.name,
        "bot": seat.bot,
        "connected": bool(seat.session or seat.bot),
        "ready": not seat.is_awaited,
        "rematch": seat.wants_rematch,
        "expires": seat.expiry.alarm.seconds_left if seat.expiry else None,
    }
    if seat.wants:
        details["wants"] = seat.wants
    if seat.next_number != seat.number:
        details["next_seat"] = seat.next_number
    return details
