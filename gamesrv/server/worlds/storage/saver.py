"""How one world is saved: a checkpoint when its seats change, and tails of entries between."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import attrs
import msgspec

from gamesrv.engine.match import Entry, Match
from gamesrv.engine.packed_journal import LONG_BYTES
from gamesrv.engine.stakes import Stakes
from gamesrv.engine.versions.version import Version
from gamesrv.model.identity import Identity
from gamesrv.model.quotas import Holder
from gamesrv.model.storage import Batch, Checkpoint, Finished, Receipt, Seated, Sleep
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.seats.seating import Seat, Seating
from gamesrv.server.worlds.services import Services
from gamesrv.server.worlds.storage.saved import SavedWorld

# A checkpoint encodes the entries since the last. So many hold the reactor for about 8 ms.
_MOST_ENTRIES = 20_000
_encoder = msgspec.json.Encoder()


@attrs.frozen
class Description:
    """What a world says of itself for a checkpoint."""

    saved: SavedWorld
    version: Version
    seated: Seated
    #: In a game with profiles: whose the world still holds.
    profiles: list[Identity] | None


class WorldSaver:
    """Adds one world's changes to the committer's batches, and holds its output until then."""

    __slots__ = (
        "_committer",
        "_describe",
        "_entries_in_tails",
        "_guard",
        "_has_whole_journal",
        "_hold_output",
        "_is_asleep",
        "_is_deleted",
        "_match",
        "_needs_checkpoint",
        "_payers",
        "_seated",
        "_seats",
        "_services",
        "_stakes",
        "_told_to_move",
        "_uses_tails",
        "_world",
        "journal_size",
    )

    def __init__(
        self,
        world: int,
        seats: Seating,
        services: Services,
        guard: Guard,
        hold_output: Callable[[int], None],
        describe: Callable[[int], Description],
    ) -> None:
        """`hold_output` takes a batch's number, and `describe` the size of the stored journal."""
        self._world = world
        self._seats = seats
        self._services = services
        self._committer = services.committer
        self._guard = guard
        self._hold_output = hold_output
        self._describe = describe
        #: The match and its stakes, while it is in play.
        self._match: Match | None = None
        self._stakes: Stakes | None = None
        self._uses_tails = True
        self._needs_checkpoint = False
        self._is_deleted = False
        self._is_asleep = False
        #: Who was seated at the last checkpoint.
        self._seated: Seated | None = None
        #: Who has been told that it is their move, in a world with lasting seats.
        self._told_to_move: Sequence[Identity] = ()
        #: How many of the entries in the match's memory are in tails already.
        self._entries_in_tails = 0
        #: The bytes of the entries that checkpoints have taken out of the match's memory.
        self.journal_size = 0
        #: False once the match's journal has been given up, so that its record has no replay.
        self._has_whole_journal = True
        #: By seat: the address that pays for its entries in a long journal. A trusted one is None.
        self._payers: dict[int, str | None] = {}

    def follow(
        self,
        match: Match | None,
        journal_size: int = 0,
        stakes: Stakes | None = None,
        *,
        uses_tails: bool = True,
    ) -> None:
        """Save this match from now on. Without tails, each save is a checkpoint."""
        self._match = match
        self._stakes = stakes
        self._uses_tails = uses_tails
        self._entries_in_tails = 0
        self.journal_size = journal_size
        self._has_whole_journal = True
        self._payers = {}

    def note_payer(self, seat: Seat) -> None:
        """Remember who pays for a seat's entries: whoever sits there, or has added its bot.

        Call this before a seat or its session goes, since entries are charged for only later.
        """
        if seat.session:
            _, address = seat.session.holder
        elif seat.bot:
            _, address = seat.holder
        else:
            return
        self._payers[seat.number] = address

    def were_told_to_move(self, people: Sequence[Identity]) -> None:
        """Note whose move it was when a recovered world was saved, so that they hear it once."""
        self._told_to_move = people

    def played(self) -> None:
        """Save the match's new entries. Output waits for that."""
        self._hold_output(self._committer.save_soon(self))

    def changed(self) -> None:
        """Save a checkpoint. Output waits for that."""
        self._needs_checkpoint = True
        self.played()

    def delete(self) -> None:
        self._is_deleted = True
        self.played()

    def sleep(self, sleep: Sleep) -> None:
        """Save the world as it is now, and never again."""
        self._checkpoint(self._committer.batch, sleep)
        self._is_asleep = True
        self.played()

    def store_record(
        self, finished: Finished, starter: Holder, then: Callable[[Receipt], None] | None
    ) -> None:
        """Store a match's record, which counts against the address of whoever started it.

        `then` is called once the record is committed, before any output that waits for it.
        """
        record = finished.record
        most_bytes = self._services.limits.journal_bytes
        entries = record.journal or []
        size = self.journal_size + len(_encoder.encode_lines(entries))
        keeps_journal = self._charge_for_journal(entries, size)
        if record.access == "none" and not record.crash:
            record = attrs.evolve(record, seed=None, journal=None)
        elif not keeps_journal:
            record = attrs.evolve(record, journal=None)
        # The body holds the summary, and each player's profile as the match began.
        body_size = len(_encoder.encode(attrs.evolve(record, journal=None)))
        kilobytes = 1 + (body_size + min(size, most_bytes, LONG_BYTES)) / 1024
        _, address = starter
        self._services.quotas.charge(address, "record_kilobytes", kilobytes)

        def stored(receipt: Receipt) -> None:
            if then:
                then(receipt)
            if record.crash:
                self._services.log_failure.note(
                    "World {world} had the seed {seed!r}. To see it fail: gamesrv replay {id}",
                    world=self._world,
                    seed=record.seed,
                    id=receipt.record,
                )

        to_store = attrs.evolve(finished, record=record, earlier_bytes=self.journal_size)
        self._committer.record(to_store, stored)
        self.follow(None)

    def _charge_for_journal(self, entries: Sequence[Entry], size: int) -> bool:
        """Charge for new entries that bring the journal to this size. Gives whether it is kept.

        Only the bytes past `LONG_BYTES` cost anything, and each address pays for its own seats. If
        one cannot, the match loses its replay, which is better than stopping it from playing.
        """
        if not self._has_whole_journal or size > self._services.limits.journal_bytes:
            return False
        new_bytes = size - self.journal_size
        long_bytes = min(new_bytes, size - LONG_BYTES)
        if long_bytes <= 0:
            return True
        long_share = long_bytes / new_bytes
        for address, own in self._by_payer(entries).items():
            kilobytes = long_share * len(_encoder.encode_lines(own)) / 1024
            if not self._services.quotas.afford(address, "long_journal_kilobytes", kilobytes):
                return False
        return True

    def _by_payer(self, entries: Sequence[Entry]) -> dict[str | None, list[Entry]]:
        for seat in self._seats:
            self.note_payer(seat)
        by_payer = defaultdict(list)
        for entry in entries:
            _, _, number, _ = entry
            by_payer[self._payers.get(number)].append(entry)
        return by_payer

    def call_back(self, people: Sequence[Identity], news: Sentence) -> None:
        """Tell people who are elsewhere of this world, once what has happened is saved."""
        tell = partial(self._services.call_back, people, self._world)
        self._committer.after(self._committer.batch.number, tell, news)

    def save(self, batch: Batch, /, *, whole: bool) -> bool:
        """Add the world to a batch. Gives whether that took a tail, which a checkpoint must end.

        The committer calls this, and asks for the `whole` world when its last checkpoint is old.
        """
        if self._is_asleep:
            return False
        match = self._match
        is_long = match is not None and len(match.journal) > _MOST_ENTRIES
        if self._is_deleted:
            batch.closed.append(self._world)
        elif whole or is_long or self._needs_checkpoint or not self._uses_tails:
            self._guard.run(self._checkpoint, batch)
        elif match:
            new_entries = match.journal[self._entries_in_tails :]
            batch.tails.append((self._world, match.state.now, new_entries))
            self._entries_in_tails = len(match.journal)
            if self._stakes:
                self._guard.run(self._stakes.keep_up)
            return True
        return False

    def _your_move(self, world: Description) -> Sentence:
        text = f"It is your move in world {self._world}"
        fields = {
            "world": self._world,
            "game": world.version.game,
            "players": [person.name for person in world.seated.people],
        }
        return Sentence("your_move", text, fields, hint=f"; use: join {self._world}")

    def _checkpoint(self, batch: Batch, sleep: Sleep | None = None) -> None:
        """Add the whole world to a batch, and move the match's entries from memory to the store."""
        entries = self._match.journal if self._match else []
        lines = _encoder.encode_lines(entries)
        size = self.journal_size + len(lines)
        keeps_journal = self._charge_for_journal(entries, size)
        world = self._describe(size)
        to_move = world.seated.to_move or ()
        newly_to_move = [person for person in to_move if person not in self._told_to_move]
        batch.checkpoints.append(
            Checkpoint(
                world=self._world,
                match=world.saved.matches,
                state=_encoder.encode(world.saved),
                journal=lines if keeps_journal else None,
                continues=keeps_journal and self.journal_size > 0,
                version=world.version,
                seated=None if world.seated == self._seated else world.seated,
                called=newly_to_move,
                profiles=world.profiles,
                sleep=sleep,
            )
        )
        self._told_to_move = to_move
        if newly_to_move:
            self.call_back(newly_to_move, self._your_move(world))
        if self._match:
            self._match.forget_entries()
        self._entries_in_tails = 0
        self.journal_size = size
        self._has_whole_journal = keeps_journal
        self._needs_checkpoint = False
        self._seated = world.seated
        if self._stakes and not sleep:
            self._stakes.keep_up()
