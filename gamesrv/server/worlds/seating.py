"""Who sits in a world, kept in step with the server's own counts."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gamesrv.model.identity import Identity
from gamesrv.server.worlds.seat import Seat

if TYPE_CHECKING:
    from gamesrv.server.server import Server


class Seating:
    __slots__ = ("_seats", "_server", "_world")

    def __init__(self, server: "Server", world: int) -> None:
        self._server, self._world = server, world
        self._seats: list[Seat] = []

    def __iter__(self) -> Iterator[Seat]:
        return iter(self._seats[:])

    def __len__(self) -> int:
        return len(self._seats)

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self._seats if seat.person]

    def of(self, person: Identity) -> Seat | None:
        return next((seat for seat in self._seats if seat.person == person), None)

    def add(self, seat: Seat) -> None:
        self._seats.append(seat)
        if seat.person:
            self._server.seats.setdefault(seat.person, []).append(self._world)
        else:
            self._server.bots.add(seat.holder, 1)

    def remove(self, seat: Seat) -> None:
        self._seats.remove(seat)
        seat.stop_expiry()
        seat.session = None
        if not seat.person:
            self._server.bots.add(seat.holder, -1)
        elif (worlds := self._server.seats[seat.person]) == [self._world]:
            del self._server.seats[seat.person]
        else:
            worlds.remove(self._world)

    def close_ranks(self) -> None:
        """Between matches, seats count from 0 with no gap."""
        for number, seat in enumerate(self._seats):
            seat.number, seat.wants_rematch = number, False

    def set_ready(self, is_ready: bool) -> None:
        for seat in self._seats:
            seat.is_ready = is_ready

    @property
    def lowest_free(self) -> int:
        return min(set(range(len(self) + 1)) - {seat.number for seat in self._seats})
