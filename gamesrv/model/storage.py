"""What the server asks of a store. Every call is off the reactor, and may raise CommandError."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import Any, Protocol

import attrs
from twisted.internet.defer import Deferred

from gamesrv.engine.match import Entry
from gamesrv.engine.record import Record
from gamesrv.engine.versions.version import Version
from gamesrv.game.state import Result
from gamesrv.model.expiry import Leftovers
from gamesrv.model.identity import Change, Identity, SiteUser
from gamesrv.model.moderation import AuditLine, Deed, Kind, Orders, Sanction, Subject

PAGE_SIZE = 20
LAST_PAGE = 5000

#: A world, the match time that it has reached, and its new entries.
Tail = tuple[int, float, list[Entry]]

#: How many rated matches each pair of people has had in the last day, running ones included.
#: A pair is their two keys, sorted.
Meetings = dict[tuple[str, ...], int]

#: The node of a world that sleeps.
ASLEEP = 0
#: When a sleeping world is due if it has no timer.
NEVER = 1e18


@attrs.frozen
class Seated:
    """The people who have seats in a world."""

    people: list[Identity]
    is_rated: bool
    #: Those who have a move, in a world that keeps the seats of the absent. In any other, None.
    to_move: list[Identity] | None = None
    #: Whether the seats count against each person's limit on lasting seats.
    are_lasting: bool = False


@attrs.frozen
class Sleep:
    """What is stored of a world that falls asleep, besides its state."""

    #: The uptime at which the world's next timer is due.
    due: float
    #: Its line in the lobby as JSON, if anyone may take a seat.
    listing: bytes | None


@attrs.frozen
class Checkpoint:
    """A world's whole state, which takes the place of its earlier checkpoint and tails."""

    world: int
    #: Counts the world's matches.
    match: int
    state: bytes
    #: The entries since the last checkpoint as JSON lines, or None once none is being kept.
    journal: bytes | None
    #: Whether those entries follow on from the ones that were kept before, or replace them.
    continues: bool
    version: Version
    #: None if the seats are as they were last stored.
    seated: Seated | None = None
    #: Whose move it has just become, by correspondence.
    called: Sequence[Identity] = ()
    #: In a game with profiles, the people whose profiles the world still holds. Others are freed.
    profiles: list[Identity] | None = None
    sleep: Sleep | None = None


@attrs.frozen
class Profile:
    """What one game keeps of one person from match to match."""

    game: str
    person: str
    #: The world that holds it, and alone may change it.
    world: int | None
    data: bytes | None = None


@attrs.frozen
class Finished:
    """A match that has ended, and is to be stored as a record."""

    world: int
    match: int
    #: Its journal has only what follows the entries that checkpoints have stored.
    record: Record
    #: The players by seat, with None for a bot. Any whose seats others took follow them.
    people: list[Identity | None]
    names: list[str]
    is_rated: bool
    is_private: bool
    version: Version
    #: The players who were not there to be told the result.
    away: list[Identity] = attrs.Factory(list)
    #: The bytes of those entries. If the store has lost any, the record gets no journal.
    earlier_bytes: int = 0


@attrs.define
class Batch:
    """All that a node saves in one transaction. Writing a batch again changes nothing."""

    node: int
    number: int
    #: No world needs the tails of batches before this one.
    oldest_needed: int = 0
    tails: list[Tail] = attrs.Factory(list)
    checkpoints: list[Checkpoint] = attrs.Factory(list)
    finished: list[Finished] = attrs.Factory(list)
    closed: list[int] = attrs.Factory(list)
    #: The profiles to store, as their matches have left them.
    profiles: list[Profile] = attrs.Factory(list)
    #: The profiles that worlds ask for. Each is given if no other world holds it.
    claims: list[Profile] = attrs.Factory(list)
    #: New scores, by game and person.
    scores: dict[tuple[str, Identity], float] = attrs.Factory(dict)


@attrs.frozen
class Receipt:
    """What storing a finished match has decided: its record's number and the new ratings."""

    record: int
    #: Each seat's rating before and after; empty for an unrated match.
    ratings: list[tuple[int, int]]


@attrs.frozen
class Written:
    """The store's answer to a batch."""

    #: One for each of the batch's finished matches.
    receipts: list[Receipt]
    #: One for each of the batch's claims. Its `world` shows whether the claim was granted.
    profiles: list[Profile]


@attrs.frozen
class MissedResult:
    """The result of a match that ended while one of its players was away."""

    world: int
    game: str
    names: list[str]
    result: Result
    receipt: Receipt


@attrs.frozen
class StoredWorld:
    """A world as the store gives it back, for recovery or for waking."""

    id: int
    #: The match time that it has reached, and its entries since the checkpoint.
    now: float
    entries: list[Entry]
    state: bytes
    #: The receipt of its latest match, if that has ended.
    receipt: Receipt | None
    #: The version's name and stored form. None for a bundled game, and in format 0001.
    version: tuple[str, bytes] | None
    uptime: float = 0


@attrs.frozen
class Listing:
    """A finished match, as one line of a history of matches."""

    id: int
    game: str
    date: str
    names: list[str]
    result: Result
    rated: bool
    private: bool


@attrs.frozen
class Standing:
    """A line of a game's leaderboard by rating."""

    rank: int
    name: str
    rating: int
    matches: int
    provisional: bool


@attrs.frozen
class Score:
    """A line of a game's list of high scores."""

    rank: int
    name: str
    score: float


@attrs.frozen
class Career:
    """An account's results in one game."""

    game: str
    rating: int | None
    wins: int
    losses: int
    draws: int
    provisional: bool


@attrs.frozen
class PlayerPage:
    """What others are shown of an account."""

    name: str
    since: str
    games: list[Career]


#: Replays a record to get a new reason and summary for it. Gives None if it does not replay.
Retell = Callable[[Record], Awaitable[Record | None]]


@attrs.frozen
class LastingSeat:
    """A person's seat in a game by correspondence."""

    world: int
    game: str
    #: Whether its person has a move.
    yours: bool
    #: The other people in that world.
    others: list[str]


@attrs.frozen
class StoredVersion:
    """A line of the admins' list of the versions that the store holds."""

    game: str
    version: str
    date: str
    bytes: int
    worlds: int


class Journals(Protocol):
    """The part of a store that holds live worlds, with their seats and their profiles."""

    def write(self, batch: Batch, /) -> Deferred[Written]: ...

    def next_world(self) -> Deferred[int]: ...

    def so_far(self, world: int, match: int, /) -> Deferred[bytes]:
        """A running match's entries up to its last checkpoint, as JSON lines."""

    def version(self, game: str, name: str, /) -> Deferred[tuple[str, bytes] | None]:
        """The name and the stored form of a game's version, if the store has it."""

    def seats_of(self, person: Identity, /) -> Deferred[list[int]]:
        """The worlds in which this person has a seat."""

    def lasting_seats(self, person: Identity, /) -> Deferred[list[LastingSeat]]: ...

    def claim_seat(self, person: Identity, world: int, most: int, /) -> Deferred[bool]:
        """Count a seat by correspondence as theirs, unless they have `most` in other worlds."""

    def release_seat(self, person: Identity, world: int, /) -> Deferred[None]:
        """Take back a claim that did not become a seat."""

    def profile(self, game: str, person: Identity, /) -> Deferred[Profile]: ...

    def probe(self) -> Deferred[None]:
        """Write something, to find out whether that works."""

    # Sleeping worlds.

    def has_sleepers(self) -> Deferred[bool]: ...

    def count_uptime(self, uptime: float, ahead: float, /) -> Deferred[tuple[float, list[int]]]:
        """Report our uptime. Gives the highest of any node, and the worlds due within `ahead`."""

    def wake(self, node: int, world: int, /) -> Deferred[StoredWorld | None]:
        """Gives a sleeping world to this node, unless another has been quicker."""

    def open_sleepers(self) -> Deferred[list[bytes]]:
        """The lobby's lines for the newest sleeping worlds that wait for a player."""


class Accounts(Protocol):
    """The part of a store that holds accounts and tokens."""

    async def register(self, name: str, password: str, guest: Identity | None, /) -> Identity:
        """Make an account. If a guest registers, it keeps their key, and their tokens end."""

    async def admit(self, user: SiteUser, /) -> Identity:
        """The account of a site's user, which is made at their first login."""

    async def authenticate(self, name: str, password: str, /) -> Identity: ...

    async def set_password(
        self, name: str, password: str, owner: Identity | None = None, /
    ) -> Identity:
        """Change a password. If `owner` is given, their login must still be valid."""

    def set_admin(self, name: str, is_admin: bool, /) -> Deferred[None]: ...

    def is_admin(self, identity: Identity, /) -> Deferred[bool]: ...

    def revised_since(self, revision: int, /) -> Deferred[list[tuple[Identity, Change]]]:
        """Accounts whose older sessions must end, each with its latest change.

        An erased account comes under the name that stands in for it.
        """

    def issue_token(
        self, identity: Identity, held: Collection[bytes] = (), login_ends: float | None = None, /
    ) -> Deferred[str]:
        """A new token, which expires at `login_ends` at the latest.

        Older tokens may be deleted to make room, but never one whose digest is in `held`.
        """

    async def resume(self, token: str, /) -> tuple[Identity, float | None]:
        """Redeem a token and count that as a use. For a site's user, also gives when it expires."""

    def redeem_token(self, token: str, /) -> Deferred[Identity]: ...

    def revoke_token(self, token: str, /) -> Deferred[None]: ...


class Records(Protocol):
    """The part of a store that holds finished matches, ratings and scores.

    A private match exists only for a `reader` who played in it.
    """

    def get(self, id: int, reader: Identity | None, /) -> Deferred[tuple[Listing, Record]]: ...

    def game_of(self, id: int, reader: Identity | None, /) -> Deferred[str]:
        """The name of a record's game. Unlike `get`, this reads no journal."""

    def history(
        self, player: Identity | str | None, page: int, reader: Identity | None, game: str = "", /
    ) -> Deferred[list[Listing]]:
        """A page of matches, newest first. `player` may be an account's name, or None for all."""

    def rating(self, identity: Identity, game: str, /) -> Deferred[int]: ...

    def meetings(self, people: Sequence[Identity], /) -> Deferred[Meetings]: ...

    async def take_missed(self, person: Identity, /) -> list[MissedResult]:
        """The latest results that came while this person was away. Each is given once."""

    def ranking(self, game: str, page: int, /) -> Deferred[list[Standing]]: ...

    def scores(self, game: str, is_weekly: bool, page: int, /) -> Deferred[list[Score]]: ...

    async def remove_score(self, game: str, name: str, score: float | None, /) -> Subject:
        """Take one person off a game's lists. The score tells guests of one name apart."""

    async def reset_scores(self, game: str, /) -> None: ...


class Moderation(Protocol):
    """The part of a store that holds admins' orders, and the log of who gave them.

    A method that changes the orders logs its `deed` in the same transaction, and gives all the
    orders that are then in force.
    """

    def orders_after(self, number: int, /) -> Deferred[Orders | None]:
        """The orders in force, or None if they have not changed since this number."""

    def impose(self, deed: Deed, sanction: Sanction, /) -> Deferred[Orders]:
        """Store a sanction, in place of any of the same kind and subject.

        A ban for good also revises its account, which ends the account's tokens.
        """

    def lift(self, deed: Deed, kind: Kind, subject: Subject, /) -> Deferred[Orders]:
        """Delete a sanction. An account that was banned for good is revised again."""

    def order(self, deed: Deed, value: str, /) -> Deferred[Orders]:
        """Sets the field of Orders that has the name of the deed's command."""

    def note(self, deed: Deed, /) -> Deferred[None]: ...

    def audit(self, page: int, /) -> Deferred[list[AuditLine]]: ...

    def account(self, name: str, /) -> Deferred[Subject | None]: ...

    def versions(self) -> Deferred[list[StoredVersion]]: ...


class People(Protocol):
    """All that is stored of one account. Its owner is an Identity, since names change hands."""

    def find(self, name: str, /) -> Deferred[Identity]: ...

    def page(self, name: str, reader: Identity | None, /) -> Deferred[PlayerPage]: ...

    def export(self, person: Identity, after: int, /) -> Deferred[dict[str, Any]]:
        """One part of a person's data. `after` is 0 at first, and then the last part's `next`."""

    async def void(self, name: str, /) -> int:
        """Unrate an account's matches and delete its scores. Gives how many were unrated."""

    def has_password(self, person: Identity, /) -> Deferred[bool]: ...

    def shut_out(self, person: Identity, /) -> Deferred[Identity]:
        """Close an account for good, as the first step of deleting it."""

    def half_deleted(self) -> Deferred[list[Identity]]:
        """The accounts that are shut out, but whose deletion is not finished."""

    async def delete(self, person: Identity, retell: Retell, /) -> None:
        """Take the name of someone who is shut out from their records, and empty their account."""

    def wake_for_erased(self, revision: int, /) -> Deferred[None]:
        """Make the sleeping worlds due that seat an account erased after this revision."""


@attrs.frozen
class Store:
    """All the parts of a store, as the server is given them."""

    accounts: Accounts
    people: People
    records: Records
    journals: Journals
    moderation: Moderation
    leftovers: Leftovers
