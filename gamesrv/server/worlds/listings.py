"""A world as data: its line in a list of worlds, and its roster."""

from typing import Any, Protocol

import msgspec

from gamesrv.engine.version import Version
from gamesrv.game import Options
from gamesrv.game.teams import teams_by_seat
from gamesrv.server.worlds.audience import Audience
from gamesrv.server.worlds.deadlines import Deadlines
from gamesrv.server.worlds.phases import Phase
from gamesrv.server.worlds.seating import Seat, Seating
from gamesrv.server.worlds.spec import WorldSpec


class WorldListing(msgspec.Struct, frozen=True, gc=False):
    id: int
    game: str
    phase: str
    players: int
    wanted: int
    watchers: int
    open: bool
    private: bool


class Listed(Protocol):
    id: int
    spec: WorldSpec
    version: Version
    options: Options
    phase: Phase
    seats: Seating
    audience: Audience
    deadlines: Deadlines

    @property
    def has_room(self) -> bool: ...

    @property
    def is_rated(self) -> bool: ...

    @property
    def is_binding(self) -> bool: ...

    @property
    def keeps_seats(self) -> bool: ...

    @property
    def table_size(self) -> int: ...

    @property
    def may_choose(self) -> bool: ...


def listing_of(world: Listed) -> WorldListing:
    return WorldListing(
        id=world.id,
        game=world.spec.game,
        phase=world.phase,
        players=len(world.seats),
        wanted=world.options.players,
        watchers=len(world.audience.viewers) - sum(bool(seat.session) for seat in world.seats),
        open=world.has_room,
        private=world.spec.is_private,
    )


def details_of(world: Listed) -> dict[str, Any]:
    spec, rules = world.spec, world.version.rules
    details = msgspec.structs.asdict(listing_of(world)) | {
        "options": spec.options,
        "creator": spec.creator and spec.creator.name,
        "rated": world.is_rated,
        "seeded": spec.seed is not None,
        "seats": [_seat(seat) for seat in world.seats],
        "version": world.version.name,
        "tick_rate": rules.tick_rate,
        "deadline": None if world.phase is Phase.PLAYING else world.deadlines.seconds_left,
    }
    if rules.by_correspondence:
        details["lasting"] = world.keeps_seats
    if rules.profile_type and world.phase is Phase.STARTING:
        details["stakes"] = world.is_binding
    if rules.seat_teams:
        details["teams"] = teams_by_seat(rules.seat_teams, world.table_size)
        details["choosing"] = world.may_choose
    return details


def _seat(seat: Seat) -> dict[str, Any]:
    details: dict[str, Any] = {
        "seat": seat.number,
        "name": seat.name,
        "bot": seat.bot,
        "connected": bool(seat.session or seat.bot),
        "ready": not seat.is_awaited,
        "rematch": seat.wants_rematch,
        "expires": seat.expiry and seat.expiry.alarm.seconds_left,
    }
    if seat.wants:
        details["wants"] = seat.wants
    if seat.coming != seat.number:
        details["next_seat"] = seat.coming
    return details
