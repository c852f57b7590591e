"""How one world is saved: a checkpoint when its seats change, and tails of entries between."""

from collections.abc import Callable

import attrs
import msgspec

from gamesrv.engine.match import Match
from gamesrv.engine.record import Record
from gamesrv.game.state import Level, Player
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import NOBODY, Holder
from gamesrv.model.storage import Batch, Checkpoint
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


@attrs.frozen
class SavedMatch:
    version: str
    snapshot: msgspec.Raw
    players: list[Player]
    people: list[Identity | None]
    is_under_way: bool
    is_over: bool
    journal_size: int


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
        describe: Callable[[], SavedWorld],
    ) -> None:
        self._world, self._committer, self._guard = world, services.committer, guard
        self._hold_output, self._describe = hold_output, describe
        self._most_bytes = services.limits.journal_bytes
        #: While it is in play.
        self._match: Match | None = None
        self._is_stale = self._is_deleted = False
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

    def finish(self, record: Record) -> tuple[Record, float]:
        """The record as it is kept, and about how many kilobytes that takes."""
        assert self._match
        journal = None if self._take() is None else record.journal
        seed, self._match = None if self._match.game.secret else record.seed, None
        kept = attrs.evolve(record, journal=journal, seed=seed)
        return kept, 1 + min(self.journal_size, self._most_bytes) / 1024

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
        lines, saved = self._take(), self._describe()
        state = _encoder.encode(saved)
        batch.checkpoints.append(Checkpoint(self._world, saved.matches, state, lines))
        self._is_stale = False

    def _take(self) -> bytes | None:
        """Move the entries out of memory, to be kept for the record."""
        if not (match := self._match):
            return None
        lines = _encoder.encode_lines(match.journal)
        match.journal, self._logged = [], 0
        self.journal_size += len(lines)
        return lines if self.journal_size <= self._most_bytes and not match.game.secret else None
