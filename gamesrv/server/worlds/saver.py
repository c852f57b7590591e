"""How one world is saved: a checkpoint when its seats change, and tails of entries between."""

from collections.abc import Callable

import attrs
import msgspec

from gamesrv.engine.match import Match
from gamesrv.engine.version import Version
from gamesrv.game.state import Level, Player
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import NOBODY, Holder
from gamesrv.model.storage import Batch, Checkpoint, Finished, Receipt, Seated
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


@attrs.frozen
class SavedWorld:
    """A stored format: keep the fields' names, and add fields only with defaults."""

    charter: WorldSpec
    seats: list[SavedSeat]
    matches: int
    match: SavedMatch | None


class WorldSaver:
    def __init__(
        self,
        world: int,
        services: Services,
        guard: Guard,
        hold_output: Callable[[int], None],
        describe: Callable[[int], tuple[SavedWorld, Version, bool]],
    ) -> None:
        self._world, self._committer, self._guard = world, services.committer, guard
        self._hold_output, self._describe = hold_output, describe
        self._services, self._most_bytes = services, services.limits.journal_bytes
        #: While it is in play.
        self._match: Match | None = None
        self._is_stale = self._is_deleted = False
        self._seated: Seated | None = None
        #: How many of the match's entries are in tails already.
        self._logged = 0
        self.journal_size = 0

    def follow(self, match: Match | None, journal_size: int = 0) -> None:
        self._match, self._logged, self.journal_size = match, 0, journal_size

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
        kilobytes = 1 + min(size, self._most_bytes) / 1024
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

    def save(self, batch: Batch, /, *, whole: bool) -> bool:
        if self._is_deleted:
            batch.closed.append(self._world)
        elif (match := self._match) and not (self._is_stale or whole):
            batch.tails.append((self._world, match.state.now, match.journal[self._logged :]))
            self._logged = len(match.journal)
            return True
        elif self._is_stale or whole:
            self._guard.run(self._checkpoint, batch)
        return False

    def _checkpoint(self, batch: Batch) -> None:
        """It moves the entries out of memory, to be kept for the record."""
        lines = _encoder.encode_lines(self._match.journal) if self._match else b""
        size = self.journal_size + len(lines)
        saved, version, is_rated = self._describe(size)
        seated = Seated([seat.person.key for seat in saved.seats if seat.person], is_rated)
        is_kept = size <= self._most_bytes
        batch.checkpoints.append(
            Checkpoint(
                world=self._world,
                match=saved.matches,
                state=_encoder.encode(saved),
                journal=lines if is_kept else None,
                continues=is_kept and self.journal_size > 0,
                version=version,
                seated=None if seated == self._seated else seated,
            )
        )
        if self._match:
            self._match.journal = []
        self._logged, self.journal_size, self._is_stale, self._seated = 0, size, False, seated
