"""Who sits in a world, kept in step with the server's own counts."""

from collections.abc import Iterator

import attrs

from gamesrv.game.state import Level, Player
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import NOBODY, Holder
from gamesrv.server.sessions.session import Session
from gamesrv.server.worlds.deadlines import Countdown
from gamesrv.server.worlds.services import Services

#: The number of a newcomer's seat, until the table is arranged.
UNPLACED = -1


@attrs.define(eq=False)
class Seat:
    """It belongs to a person, whatever their connection, or to a bot."""

    person: Identity | None
    bot: Level | None = None
    #: Whether it is a bot that only fills up the present match.
    is_filler: bool = False
    number: int = UNPLACED
    #: Whose limits a bot counts against.
    holder: Holder = NOBODY
    #: Whether an input of theirs has been accepted while the match was starting.
    has_moved: bool = False
    #: Its number in the coming match, if that was chosen.
    chosen: int | None = None
    #: Other people's seats, any of which its person would swap it for.
    wants: tuple[int, ...] = ()
    session: Session | None = None
    #: Whether its person is on the way here from another world.
    is_reserved: bool = False
    #: Whether its person has yet to play on after the server's own trouble.
    is_cut_off: bool = False
    is_ready: bool = False
    wants_rematch: bool = False
    #: Gives the seat up, unless its person returns first.
    expiry: Countdown | None = None

    @property
    def name(self) -> str:
        return self.person.name if self.person else f"{self.bot} bot {self.number + 1}"

    @property
    def coming(self) -> int:
        return self.number if self.chosen is None else self.chosen

    def player(self, profile: object = None) -> Player:
        return Player(
            self.name, self.bot, True, self.person.player_id if self.person else "", profile
        )

    @property
    def is_awaited(self) -> bool:
        return self.person is not None and not (self.session and self.is_ready)

    def stop_expiry(self) -> None:
        if self.expiry:
            self.expiry.alarm.cancel()
        self.expiry = None


class Seating:
    __slots__ = ("_seats", "_services", "_world")

    def __init__(self, services: Services, world: int) -> None:
        self._services, self._world = services, world
        self._seats: list[Seat] = []

    def __iter__(self) -> Iterator[Seat]:
        return iter(self._seats[:])

    def __len__(self) -> int:
        return len(self._seats)

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self._seats if seat.person]

    @property
    def away(self) -> list[int]:
        """The numbers of the people's seats that no session attends."""
        return [seat.number for seat in self.people if not seat.session]

    def of(self, person: Identity) -> Seat | None:
        return next((seat for seat in self._seats if seat.person == person), None)

    def attended_by(self, session: Session) -> Seat | None:
        return next((seat for seat in self._seats if seat.session is session), None)

    def add(self, seat: Seat) -> None:
        self._seats.append(seat)
        if seat.person:
            self._services.seats.setdefault(seat.person, []).append(self._world)
        else:
            self._services.bots.add(seat.holder, 1)

    def remove(self, seat: Seat) -> None:
        self._seats.remove(seat)
        seat.stop_expiry()
        seat.session = None
        if not seat.person:
            self._services.bots.add(seat.holder, -1)
        elif (worlds := self._services.seats[seat.person]) == [self._world]:
            del self._services.seats[seat.person]
        else:
            worlds.remove(self._world)

    def renumber(self, at: dict[int, Seat]) -> None:
        self._seats = [at[number] for number in sorted(at)]
        for number, seat in at.items():
            seat.number, seat.wants_rematch = number, False
            seat.chosen = None if seat.chosen is None else number
            if seat.session:
                seat.session.seat = number

    def rotate(self) -> None:
        self._seats.append(self._seats.pop(0))

    def forget_match(self) -> None:
        for seat in self._seats:
            seat.is_ready = seat.has_moved = seat.is_cut_off = False

    def forget_choices(self) -> None:
        for seat in self._seats:
            seat.chosen, seat.wants = None, ()
