"""Commits what worlds have done, in batches, and is the one gate where output waits for that."""

import math
from collections.abc import Callable
from itertools import islice
from typing import Any, Protocol

import attrs
from twisted.internet.defer import Deferred, fail, succeed
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamesrv.alarm import Alarm
from gamesrv.model.storage import Batch, Finished, Journals, Profile, Receipt, Written
from gamesrv.protocol.errors import CommandError, unavailable
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.runtime.match_clock import MatchClock

# All the times here are in seconds.
# Ticks never run further ahead of the disk than this: beyond it, match time waits.
_MOST_AHEAD = 0.5
# A world with ticks is saved this often.
_SAVE_EVERY = 0.25
# Many such worlds are saved a slice at a time, to keep ticks even. These are the worlds in a slice,
# the least time between slices, and the age at which a world joins even a full slice.
_SLICE = 512
_SLICE_SECONDS = 0.03
_OVERDUE = 0.32
# How long matches may wait for a write before their players are told.
_STUCK_SECONDS = 3
_RETRY_SECONDS = 1
# Recovery replays a world from its last checkpoint, so this bounds both its time and the disk.
_CHECKPOINT_EVERY = 20
# Worlds that began together get their checkpoints spread over this long.
_CHECKPOINT_SPREAD = 15


class Saver(Protocol):
    """What the committer needs of a world, which lies in a higher layer."""

    def save(self, batch: Batch, /, *, whole: bool) -> bool:
        """Add what is new to the batch, as a checkpoint if `whole` is set.

        Gives True if it added only a tail: journal entries that follow an earlier checkpoint.
        """


@attrs.define
class _Group:
    """A batch and all that waits for it."""

    batch: Batch
    #: A callback for each of the batch's finished matches.
    receipts: list[Callable[[Receipt], None]] = attrs.Factory(list)
    #: The callbacks of those who claim profiles, each with its part of the batch's claims.
    claimants: list[tuple[Callable[[list[Profile]], None], slice]] = attrs.Factory(list)
    #: What `Committer.saved` has given out.
    replies: list[Deferred[None]] = attrs.Factory(list)
    #: What waits at the gate, each with the function that sends it.
    output: list[tuple[Callable[[Any], None], Any]] = attrs.Factory(list)
    #: What `Committer.drained` has given out.
    drains: list[Deferred[None]] = attrs.Factory(list)
    is_committed: bool = False


class Committer:
    """Writes one batch at a time. What happens meanwhile joins the open batch, which is next."""

    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        match_clock: MatchClock,
        store: Journals,
        node: int,
        announce: Callable[[Sentence], None],
    ) -> None:
        self._clock = clock
        self._match_clock = match_clock
        self._store = store
        self._announce = announce
        #: Between writes, this begins the next. During one, it notices delay or tries again.
        self._alarm = Alarm(clock)
        #: When the latest write began.
        self._began_at = 0.0
        #: When match time must pause, if the write in hand has not ended by then.
        self._pause_at = 0.0
        #: When the store last came back from an outage.
        self._mended_at = -math.inf
        self.is_stopping = False
        self.begin_as(node)

    def begin_as(self, node: int) -> None:
        """Start afresh under a node's number, as is needed at first and after `abandon`."""
        if self.is_stopping:
            return
        self._open = _Group(Batch(node, 1))
        self._writing: _Group | None = None
        #: The worlds that the next batch must hold, as an ordered set.
        self._dirty: dict[Saver, None] = {}
        #: The worlds with ticks, and when each was last put in a batch, oldest first.
        self._ticking: dict[Saver, float] = {}
        #: The worlds that have a tail since their last checkpoint, oldest first. Each has the
        #: number of the first batch that holds its tail, and the time of that batch.
        self._tailed: dict[Saver, tuple[int, float]] = {}
        #: Whether anything waits for the open batch, which is then written as soon as it can be.
        self._is_urgent = False
        self._is_abandoned = False
        #: The number of the last batch that has been committed and has had its output sent.
        self.committed = 0
        #: While set, nothing that needs saving is accepted.
        self.write_error: CommandError | None = None
        self._match_clock.set_paused(False)

    def require_writable(self) -> None:
        if self.write_error:
            raise self.write_error

    @property
    def lag(self) -> float:
        """For how many seconds the batch in hand has been waiting for the store."""
        return self._clock.seconds() - self._began_at if self._writing else 0

    # For worlds.

    def was_failing_within(self, seconds: float) -> bool:
        """Whether nothing can be saved now, or that was so less than so many seconds ago."""
        return bool(self.write_error) or self._clock.seconds() - self._mended_at < seconds

    @property
    def batch(self) -> Batch:
        """The open batch, which is the next to be written."""
        return self._open.batch

    def claim(self, profiles: list[Profile], then: Callable[[list[Profile]], None]) -> None:
        """Claim profiles for a world. After the commit, `then` gets the store's answer for each."""
        first = len(self.batch.claims)
        self.batch.claims += profiles
        self._open.claimants.append((then, slice(first, len(self.batch.claims))))
        self._hurry()

    def save_soon(self, saver: Saver) -> int:
        """Have a world saved as soon as possible. Gives the number of the batch that holds it."""
        self._dirty[saver] = None
        self._hurry()
        return self._open.batch.number

    def keep_saving(self, saver: Saver, wanted: bool) -> None:
        """Begin or end the regular saving of a world with ticks, which changes all the time."""
        if wanted:
            self._ticking[saver] = self._clock.seconds()
        elif saver in self._ticking:
            del self._ticking[saver]
            # The world's last ticks have yet to be saved.
            self._dirty[saver] = None
        self._schedule()

    def record(self, finished: Finished, on_receipt: Callable[[Receipt], None]) -> None:
        """Store a finished match. `on_receipt` is called after the commit."""
        self._open.batch.finished.append(finished)
        self._open.receipts.append(on_receipt)
        self._hurry()

    def discard(self, world: int) -> None:
        """Have the store forget a world that has closed."""
        self._open.batch.closed.append(world)
        self._hurry()

    def after(self, number: int, send: Callable[[Any], None], output: Any) -> None:
        """The gate: send output once that batch is committed, in the order given."""
        if number <= self.committed:
            send(output)
        elif self._writing and number == self._writing.batch.number:
            self._writing.output.append((send, output))
        else:
            self._open.output.append((send, output))

    # For commands.

    def saved(self) -> Deferred[None]:
        """Fires once all that has happened is committed, just before its output goes."""
        group = self._last_awaited()
        if self.write_error and not self.is_stopping:
            return fail(self.write_error)
        if not group or group.is_committed:
            return succeed(None)
        reply: Deferred[None] = Deferred()
        group.replies.append(reply)
        return reply

    def drained(self) -> Deferred[None]:
        """Fires once the output of all that has happened has gone, or cannot go."""
        group = self._last_awaited()
        if not group or (self.write_error and not self.is_stopping):
            return succeed(None)
        drain: Deferred[None] = Deferred()
        group.drains.append(drain)
        return drain

    def _last_awaited(self) -> _Group | None:
        """The newest batch that anything waits for, or None if there is no such batch."""
        return self._open if self._is_urgent else self._writing

    def stop(self) -> Deferred[None]:
        """Accept nothing more, and commit the rest."""
        self.is_stopping = True
        self.write_error = CommandError(
            "stopping", "The server is shutting down; come back shortly"
        )
        self._match_clock.set_paused(True)
        self._dirty |= dict.fromkeys(self._ticking)
        self._ticking.clear()
        self._hurry()
        return self.drained()

    def abandon(self) -> None:
        """Write no more. What waits at the gate is never sent."""
        self._is_abandoned = True
        self._alarm.cancel()
        self._fail_waiters(unavailable())
        self._writing = None

    # Writing.

    def _hurry(self) -> None:
        """Have the open batch written as soon as it can be."""
        if not self._is_urgent:
            self._is_urgent = True
            self._schedule()

    def _schedule(self) -> None:
        """Set the alarm for the next write, unless one is under way, whose end calls this again."""
        if self._writing or self._is_abandoned:
            return
        if self._is_urgent:
            self._alarm.set(0, self._write)
        elif not self._alarm.is_set and (self._ticking or self._dirty):
            due = max(self._unsaved_since + _SAVE_EVERY, self._began_at + _SLICE_SECONDS)
            self._alarm.set(due - self._clock.seconds(), self._write)

    @property
    def _unsaved_since(self) -> float:
        """When the stalest world with ticks was saved. With none, when the last write began."""
        return next(iter(self._ticking.values()), self._began_at)

    def _write(self) -> None:
        """Fill the open batch, begin to write it, and open the next."""
        now = self._clock.seconds()
        since_last_write = now - self._began_at
        self._began_at = now
        self._writing = self._open
        self._pause_at = self._unsaved_since + _MOST_AHEAD
        batch = self._open.batch
        self._collect(batch, since_last_write)
        self._open = _Group(Batch(batch.node, batch.number + 1))
        self._is_urgent = False
        self._attempt()

    def _collect(self, batch: Batch, since_last_write: float) -> None:
        """Have every world that is due add itself to the batch."""
        checkpoints = self._due_for_checkpoint(since_last_write)
        self._dirty |= dict.fromkeys([*self._take_ticking(), *checkpoints])
        whole = set(checkpoints)
        this_batch = (batch.number, self._began_at)
        # A world that fails to save itself closes, and so comes round again.
        while self._dirty:
            savers = self._dirty
            self._dirty = {}
            for saver in savers:
                is_tail = saver.save(batch, whole=saver in whole)
                if is_tail:
                    self._tailed.setdefault(saver, this_batch)
                else:
                    self._tailed.pop(saver, None)
        oldest_number, _ = next(iter(self._tailed.values()), this_batch)
        batch.oldest_needed = oldest_number

    def _due_for_checkpoint(self, since_last_write: float) -> list[Saver]:
        """Gives the worlds whose tails are old, but only this batch's share of them."""
        # At this pace, every world has had its turn within the spread. The 2 more are for a server
        # with so few worlds that the share would round to none.
        seconds = min(since_last_write, 1)
        share = 2 + int(len(self._tailed) * seconds / _CHECKPOINT_SPREAD)
        return [
            saver
            for saver, (_, tail_began_at) in islice(self._tailed.items(), share)
            if self._began_at - tail_began_at >= _CHECKPOINT_EVERY
        ]

    def _take_ticking(self) -> list[Saver]:
        """Gives the worlds with ticks that this batch saves, and moves them to the back."""
        now = self._began_at
        taken: list[Saver] = []
        for saver, saved_at in self._ticking.items():
            # Until the slice is full, worlds that are half due come along, which keeps batches few.
            least_age = _SAVE_EVERY / 2 if len(taken) < _SLICE else _OVERDUE
            if now - saved_at < least_age:
                break
            taken.append(saver)
        for saver in taken:
            del self._ticking[saver]
            self._ticking[saver] = now
        return taken

    def _attempt(self) -> None:
        """Give the batch in hand to the store, for the first time or after a failure."""
        group = self._writing
        assert group
        self._alarm.set(self._pause_at - self._clock.seconds(), self._slow)
        written = self._store.write(group.batch)
        written.addCallbacks(
            self._written, self._failed, callbackArgs=(group,), errbackArgs=(group,)
        )

    def _slow(self) -> None:
        """Pause match time, since the write in hand is late."""
        self._match_clock.set_paused(True)
        self._alarm.set(_STUCK_SECONDS, self._stuck, "it does not answer")

    def _failed(self, failure: Failure, group: _Group) -> None:
        if group is not self._writing:
            # The write has been abandoned.
            return
        self._match_clock.set_paused(True)
        self._alarm.set(_RETRY_SECONDS, self._attempt)
        self._stuck(failure.getErrorMessage())

    def _stuck(self, cause: str) -> None:
        """Begin an outage: refuse whatever needs saving, and tell the log and the players."""
        if self.write_error or not self._writing:
            return
        self.write_error = unavailable()
        self._log.error("Matches wait, because the database takes no writes: {cause}", cause=cause)
        self._tell_players(
            Sentence("cannot_save", "The server cannot save just now. Matches wait until it can.")
        )
        late = CommandError(
            "unavailable", "The server cannot save just now; this takes effect as soon as it can"
        )
        self._fail_waiters(late)

    def _fail_waiters(self, error: CommandError) -> None:
        """Fail those who wait in `saved`, and release those who wait in `drained`."""
        for group in self._writing, self._open:
            if group is None:
                continue
            replies = group.replies
            group.replies = []
            for reply in replies:
                reply.errback(error)
            # A server that is stopping waits for its last batch, until it abandons that.
            if self.is_stopping and not self._is_abandoned:
                continue
            drains = group.drains
            group.drains = []
            for drain in drains:
                drain.callback(None)

    def _written(self, written: Written, group: _Group) -> None:
        """Open the gate for all that waited for a batch, and go on to the next."""
        if group is not self._writing:
            # The write has been abandoned.
            return
        group.is_committed = True
        self._alarm.cancel()
        if not self.is_stopping:
            self._match_clock.set_paused(False)
            if self.write_error:
                self.write_error = None
                self._mended_at = self._clock.seconds()
                self._log.info("The database takes writes again")
                self._tell_players(Sentence("can_save", "The server can save again. Play on!"))
        for on_receipt, receipt in zip(group.receipts, written.receipts, strict=True):
            self._call(on_receipt, receipt, "A result could not be announced")
        for then, part in group.claimants:
            self._call(then, written.profiles[part], "Profiles could not be handed to their world")
        for reply in group.replies:
            reply.callback(None)
        # Output that the replies' next commands add joins the end of this list.
        for send, output in group.output:
            try:
                send(output)
            except Exception:
                self._log.failure("Output could not be sent")
        self.committed = group.batch.number
        self._writing = None
        for drain in group.drains:
            drain.callback(None)
        self._schedule()

    def _tell_players(self, news: Sentence) -> None:
        self._call(self._announce, news, "Players could not be told about the database")

    def _call(self, callback: Callable[[Any], None], argument: Any, if_it_fails: str) -> None:
        """Call back, and only log an exception, which would otherwise stop all later commits."""
        try:
            callback(argument)
        except Exception:
            self._log.failure(if_it_fails)
