"""Who sits in a world, kept in step with the server's own counts."""

from collections.abc import Iterator

import attrs

from gamesrv.engine.house_bots import house_bot_name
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
    """A place in a world. It belongs to a person, whatever their connection, or to a bot."""

    person: Identity | None
    bot: Level | None = None
    #: Whether it is a bot that only fills up the present match.
    is_filler: bool = False
    #: Whether it is a filler that the game's `fill_with_bots` has asked for.
    is_house_bot: bool = False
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
    #: Whether its person has yet to play on after a restart, or the loss of their node.
    is_cut_off: bool = False
    is_ready: bool = False
    wants_rematch: bool = False
    #: Gives the seat up, unless its person returns first.
    expiry: Countdown | None = None

    @property
    def name(self) -> str:
        if self.person:
            return self.person.name
        if self.is_house_bot:
            return house_bot_name(self.number)
        return f"{self.bot} bot {self.number + 1}"

    @property
    def next_number(self) -> int:
        """The seat's number in the coming match."""
        return self.number if self.chosen is None else self.chosen

    @property
    def is_awaited(self) -> bool:
        """Whether the seat is a person's who is not both here and ready."""
        return self.person is not None and not (self.session and self.is_ready)

    @property
    def is_absent(self) -> bool:
        """Whether its person is neither here nor on the way."""
        return not (self.session or self.is_reserved)

    def player(self, profile: object = None) -> Player:
        """The seat as a game sees it."""
        player_id = self.person.player_id if self.person else ""
        return Player(self.name, self.bot, True, player_id, profile)

    def attend(self, session: Session, *, is_paused: bool) -> None:
        """Its person has arrived. In a paused match, they count as cut off until it runs."""
        self.session = session
        self.is_reserved = False
        if not is_paused:
            self.is_cut_off = False
        self.stop_expiry()

    def leave_unattended(self, *, is_paused: bool) -> None:
        """Its person has gone. A paused match must hear from them anew before it runs."""
        self.session = None
        if is_paused:
            self.is_ready = False

    def place(self, number: int) -> None:
        """Give the seat its number at the table."""
        self.number = number
        self.wants_rematch = False
        if self.chosen is not None:
            self.chosen = number
        if self.session:
            self.session.sit(number)

    def choose(self, number: int) -> None:
        """Take this number in the coming match."""
        self.chosen = number
        self.wants = ()

    def offer_swap(self, numbers: tuple[int, ...]) -> None:
        self.wants = numbers

    def get_ready(self) -> None:
        self.is_ready = True

    def note_move(self) -> None:
        self.has_moved = True

    def ask_for_rematch(self) -> None:
        self.wants_rematch = True

    def withdraw_rematch(self) -> None:
        self.wants_rematch = False

    def start_expiry(self, countdown: Countdown) -> None:
        self.stop_expiry()
        self.expiry = countdown

    def stop_expiry(self) -> None:
        if self.expiry:
            self.expiry.alarm.cancel()
        self.expiry = None


class Seating:
    """The seats of one world. Seats may be added and removed during a loop over them."""

    __slots__ = ("_seats", "_services", "_world")

    def __init__(self, services: Services, world: int) -> None:
        self._services = services
        self._world = world
        self._seats: list[Seat] = []

    def __iter__(self) -> Iterator[Seat]:
        return iter(self._seats.copy())

    def __len__(self) -> int:
        return len(self._seats)

    @property
    def people(self) -> list[Seat]:
        """The seats that are not bots'."""
        return [seat for seat in self._seats if seat.person]

    @property
    def unattended(self) -> list[Seat]:
        """The people's seats that have no session."""
        return [seat for seat in self.people if not seat.session]

    @property
    def unattended_numbers(self) -> list[int]:
        return [seat.number for seat in self.unattended]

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
            return
        worlds = self._services.seats[seat.person]
        worlds.remove(self._world)
        if not worlds:
            del self._services.seats[seat.person]

    def renumber(self, by_number: dict[int, Seat]) -> None:
        self._seats = [by_number[number] for number in sorted(by_number)]
        for number, seat in by_number.items():
            seat.place(number)

    def rotate(self) -> None:
        """Move the first seat to the end. The numbers change when the table is next arranged."""
        self._seats.append(self._seats.pop(0))

    def cut_off(self) -> None:
        """The match has been paused, and everyone must say again that they are ready."""
        for seat in self._seats:
            seat.is_ready = False
            seat.is_cut_off = True

    def play_on(self, *, excuses_absent: bool) -> None:
        """The match runs again. Those who are still away stay cut off only if they are excused."""
        for seat in self._seats:
            if seat.session or not excuses_absent:
                seat.is_cut_off = False

    def forget_match(self) -> None:
        for seat in self._seats:
            seat.is_ready = False
            seat.has_moved = False
            seat.is_cut_off = False

    def forget_choices(self) -> None:
        for seat in self._seats:
            seat.chosen = None
            seat.wants = ()

    def forget_rematch(self) -> None:
        for seat in self._seats:
            seat.wants_rematch = False


def people_in(seats: list[Seat]) -> list[Identity]:
    return [seat.person for seat in seats if seat.person]


def names_of(seats: list[Seat]) -> str:
    return " and ".join(seat.name for seat in seats)
