"""How one world is saved: a checkpoint when its seats change, and tails of entries between."""

from typing import TYPE_CHECKING

import attrs
import msgspec
from twisted.python.failure import Failure

from gamesrv.engine.record import Record
from gamesrv.engine.rules import version_of
from gamesrv.game.state import Level, Player
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import NOBODY, Holder
from gamesrv.model.storage import Batch, Checkpoint, Finished
from gamesrv.server.worlds.spec import WorldSpec

if TYPE_CHECKING:
    from gamesrv.server.worlds.world import World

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
    """A stored format: add fields only with defaults."""

    charter: WorldSpec
    seats: list[SavedSeat]
    matches: int
    match: SavedMatch | None


class WorldSaver:
    __slots__ = ("_logged", "_stale", "_world", "journal_size")

    def __init__(self, world: "World") -> None:
        self._world = world
        self._stale = False
        #: How many of the match's entries are in tails already.
        self._logged = 0
        self.journal_size = 0

    def changed(self) -> None:
        """Something that no entry covers has changed. Output waits for a checkpoint."""
        self._stale, self._world.cached_listing = True, None
        self.played()

    def played(self) -> None:
        """Output waits for the new entries."""
        self._world.audience.hold_for(self._world.server.committer.save_soon(self))

    def new_match(self) -> None:
        self._logged = self.journal_size = 0
        self.changed()

    def save(self, batch: Batch, /, *, whole: bool) -> bool:
        world = self._world
        if world.is_closed:
            batch.closed.append(world.id)
        elif world.live and not (self._stale or whole):
            match = world.live.match
            batch.tails.append((world.id, match.state.now, match.journal[self._logged :]))
            self._logged = len(match.journal)
            return True
        else:
            try:
                lines = self._take()
                state = _encoder.encode(self._saved())
            except Exception:
                world.crash(Failure())
                return False
            batch.checkpoints.append(Checkpoint(world.id, world.matches, state, lines))
            # Made now, one at a time, rather than for every world when they are next listed.
            self._stale, world.cached_listing = False, world.listing
        return False

    @property
    def record_kilobytes(self) -> float:
        """About how much a finished match's record takes."""
        return 1 + min(self.journal_size, self._world.server.limits.journal_bytes) / 1024

    def finished(self, record: Record) -> Finished:
        world, live = self._world, self._world.live
        assert live
        is_kept = self._take() is not None
        record = attrs.evolve(
            record,
            journal=record.journal if is_kept else None,
            seed=None if world.rules.secret else record.seed,
        )
        names = [player.name for player in live.match.state.players]
        is_private = world.charter.password is not None
        people = live.people[:]
        return Finished(world.id, world.matches, record, people, names, world.is_rated, is_private)

    def _saved(self) -> SavedWorld:
        world, match = self._world, None
        if live := world.live:
            match = SavedMatch(
                version=version_of(world.rules),
                snapshot=msgspec.Raw(live.match.snapshot()),
                players=live.players,
                people=live.people,
                is_under_way=live.is_under_way,
                is_over=world.outcome is not None,
                journal_size=self.journal_size,
            )
        seats = [SavedSeat(s.person, s.bot, s.is_filler, s.number, s.holder) for s in world.seats]
        return SavedWorld(world.charter, seats, world.matches, match)

    def _take(self) -> bytes | None:
        """Move the entries out of memory, to be kept for the record."""
        if not (live := self._world.live) or self._world.outcome:
            return None
        lines = _encoder.encode_lines(live.match.journal)
        live.match.journal, self._logged = [], 0
        self.journal_size += len(lines)
        fits = self.journal_size <= self._world.server.limits.journal_bytes
        return lines if fits and not self._world.rules.secret else None
