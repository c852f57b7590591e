"""How one world is saved: a checkpoint when its seats change, and tails of entries between."""

from collections.abc import Callable, Sequence
from functools import partial

import attrs
import msgspec

from gamesrv.engine.match import Match
from gamesrv.engine.stakes import Stakes
from gamesrv.engine.version import Version
from gamesrv.game.state import Level, Player
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import NOBODY, Holder
from gamesrv.model.storage import Batch, Checkpoint, Finished, Receipt, Seated, Sleep
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.services import Services
from gamesrv.server.worlds.spec import WorldSpec

_encoder = msgspec.json.Encoder()


@attrs.frozen
class SavedSeat:
    person: Identity | None
    bot: Level | None
    is_filler: bool
    number: int
    holder: Holder = NOBODY
    has_moved: bool = False
    chosen: int | None = None


@attrs.frozen
class SavedMatch:
    version: str
    snapshot: msgspec.Raw
    players: list[Player]
    people: list[Identity | None]
    is_under_way: bool
    is_over: bool
    journal_size: int
    #: Who held a seat that someone else has taken since.
    former: list[Identity] = attrs.Factory(list)
    #: By correspondence: the uptime at which its match time was zero.
    began: float | None = None
    #: Whether the game has accepted an input. Format 0003 did not say.
    has_moves: bool = True
    #: If the snapshot cannot be settled: the profiles of the latest moment that could, by seat.
    last_resort: dict[int, bytes] = attrs.Factory(dict)


@attrs.frozen
class SavedWorld:
    """A stored format: keep the fields' names, and add fields only with defaults."""

    charter: WorldSpec
    seats: list[SavedSeat]
    matches: int
    match: SavedMatch | None


@attrs.frozen
class Description:
    """A world, for its checkpoint."""

    saved: SavedWorld
    version: Version
    seated: Seated
    #: As in `Checkpoint`.
    profiles: list[Identity] | None


class WorldSaver:
    __slots__ = (
        "_committer",
        "_describe",
        "_guard",
        "_hold_output",
        "_is_asleep",
        "_is_deleted",
        "_is_stale",
        "_logged",
        "_match",
        "_most_bytes",
        "_seated",
        "_services",
        "_stakes",
        "_world",
        "journal_size",
        "to_move",
    )

    def __init__(
        self,
        world: int,
        services: Services,
        guard: Guard,
        hold_output: Callable[[int], None],
        describe: Callable[[int], Description],
    ) -> None:
        self._world, self._committer, self._guard = world, services.committer, guard
        self._hold_output, self._describe = hold_output, describe
        self._services, self._most_bytes = services, services.limits.journal_bytes
        #: While it is in play.
        self._match: Match | None = None
        self._stakes: Stakes | None = None
        self._is_stale = self._is_deleted = self._is_asleep = False
        self._seated: Seated | None = None
        #: By correspondence: who has been told that it is their move.
        self.to_move: Sequence[Identity] = ()
        #: How many of the match's entries are in tails already.
        self._logged = 0
        self.journal_size = 0

    def follow(
        self, match: Match | None, journal_size: int = 0, stakes: Stakes | None = None
    ) -> None:
        self._match, self._logged, self.journal_size = match, 0, journal_size
        self._stakes = stakes

    def played(self) -> None:
        """Output waits for the new entries."""
        self._hold_output(self._committer.save_soon(self))

    def changed(self) -> None:
        """Output waits for a checkpoint."""
        self._is_stale = True
        self.played()

    def delete(self) -> None:
        self._is_deleted = True
        self.played()

    def sleep(self, sleep: Sleep) -> None:
        """Save the world as it is now, and never again."""
        self._checkpoint(self._committer.batch, sleep)
        self._is_asleep = True
        self.played()

    def finish(
        self, finished: Finished, starter: Holder, then: Callable[[Receipt], None] | None
    ) -> None:
        """Store a match's record, which counts against the address of whoever started it."""
        record = finished.record
        size = self.journal_size + len(_encoder.encode_lines(record.journal or ()))
        if record.access == "none" and not record.crash:
            record = attrs.evolve(record, seed=None, journal=None)
        elif size > self._most_bytes:
            record = attrs.evolve(record, journal=None)
        # The body holds the summary, and each player's profile as the match began.
        body_size = len(_encoder.encode(attrs.evolve(record, journal=None)))
        kilobytes = 1 + (body_size + min(size, self._most_bytes)) / 1024
        self._services.quotas.charge(starter[1], "record_kilobytes", kilobytes)

        def stored(receipt: Receipt) -> None:
            if then:
                then(receipt)
            if record.crash:
                format = "World {world} had the seed {seed!r}. To see it fail: gamesrv replay {id}"
                fields = {"world": self._world, "seed": record.seed, "id": receipt.record}
                self._services.log_failure.note(format, **fields)

        kept = attrs.evolve(finished, record=record, continues=self.journal_size > 0)
        self._committer.record(kept, stored)
        self.follow(None)

    def call_back(self, people: Sequence[Identity], text: str) -> None:
        """Tell those who are elsewhere, once what has happened is saved."""
        tell = partial(self._services.call_back, people, self._world)
        self._committer.after(self._committer.batch.number, tell, text)

    def save(self, batch: Batch, /, *, whole: bool) -> bool:
        if self._is_asleep:
            return False
        # By correspondence, so that the store always knows whose move it is.
        whole = bool((match := self._match) and match.game.by_correspondence) or whole
        if self._is_deleted:
            batch.closed.append(self._world)
        elif match and not (self._is_stale or whole):
            batch.tails.append((self._world, match.state.now, match.journal[self._logged :]))
            self._logged = len(match.journal)
            if self._stakes:
                self._guard.run(self._stakes.keep_up)
            return True
        elif self._is_stale or whole:
            self._guard.run(self._checkpoint, batch)
        return False

    def _checkpoint(self, batch: Batch, sleep: Sleep | None = None) -> None:
        """It moves the entries out of memory, to be kept for the record."""
        lines = _encoder.encode_lines(self._match.journal) if self._match else b""
        size = self.journal_size + len(lines)
        world = self._describe(size)
        saved, seated = world.saved, world.seated
        called = [person for person in seated.to_move or () if person not in self.to_move]
        is_kept = size <= self._most_bytes
        batch.checkpoints.append(
            Checkpoint(
                world=self._world,
                match=saved.matches,
                state=_encoder.encode(saved),
                journal=lines if is_kept else None,
                continues=is_kept and self.journal_size > 0,
                version=world.version,
                seated=None if seated == self._seated else seated,
                called=called,
                profiles=world.profiles,
                sleep=sleep,
            )
        )
        self.to_move = seated.to_move or ()
        if called:
            self.call_back(
                called, f"It is your move in world {self._world}; use: join {self._world}"
            )
        if self._match:
            self._match.journal = []
        self._logged, self.journal_size, self._is_stale, self._seated = 0, size, False, seated
        if self._stakes and not sleep:
            self._stakes.keep_up()
