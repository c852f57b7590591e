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
from gamesrv.server.runtime.match_clock import MatchClock

# Ticks never run further ahead of the disk than this: beyond it, match time waits.
_MOST_AHEAD = 0.5
# A world with ticks is saved this often. Many are saved a slice at a time, to keep ticks even.
_LAZY, _OVERDUE = 0.25, 0.32
_SLICE, _SLICE_SECONDS = 512, 0.03
# How long a write may take before players are told, and how soon a failed one is tried again.
_STUCK = 3
_RETRY = 1
# Recovery replays a world from its last checkpoint, so this bounds both its time and the disk.
_CHECKPOINT_EVERY = 20
# Worlds that began together get their checkpoints spread over this long.
_CHECKPOINT_SPREAD = 15


class Saver(Protocol):
    def save(self, batch: Batch, /, *, whole: bool) -> bool:
        """Add what is new to the batch. True if that was only a tail, not a checkpoint."""


@attrs.define
class _Group:
    """A batch and all that waits for it."""

    batch: Batch
    receipts: list[Callable[[Receipt], None]] = attrs.Factory(list)
    #: Each with its part of the batch's claims.
    claimants: list[tuple[Callable[[list[Profile]], None], slice]] = attrs.Factory(list)
    replies: list[Deferred[None]] = attrs.Factory(list)
    output: list[tuple[Callable[[Any], None], Any]] = attrs.Factory(list)
    drains: list[Deferred[None]] = attrs.Factory(list)
    is_committed: bool = False


class Committer:
    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        match_clock: MatchClock,
        store: Journals,
        node: int,
        announce: Callable[[str], None],
    ) -> None:
        self._clock, self._match_clock = clock, match_clock
        self._store, self._announce = store, announce
        self._alarm = Alarm(clock)
        self._began = self._pause_at = 0.0
        self._mended = -math.inf
        self.is_stopping = False
        self.begin_as(node)

    def begin_as(self, node: int) -> None:
        """At first, and after `abandon`."""
        if self.is_stopping:
            return
        self._open = _Group(Batch(node, 1))
        self._writing: _Group | None = None
        self._dirty: dict[Saver, None] = {}
        #: When each was last put in a batch, oldest first.
        self._ticking: dict[Saver, float] = {}
        #: Oldest first: the first batch that holds each one's tail, and when that was written.
        self._tailed: dict[Saver, tuple[int, float]] = {}
        self._is_urgent = self._is_abandoned = False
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
        return self._clock.seconds() - self._began if self._writing else 0

    # For worlds.

    def was_failing_within(self, seconds: float) -> bool:
        return bool(self.write_error) or self._clock.seconds() - self._mended < seconds

    @property
    def batch(self) -> Batch:
        """The next to be written."""
        return self._open.batch

    def claim(self, profiles: list[Profile], then: Callable[[list[Profile]], None]) -> None:
        first = len(self.batch.claims)
        self.batch.claims += profiles
        self._open.claimants.append((then, slice(first, len(self.batch.claims))))
        self._hurry()

    def save_soon(self, saver: Saver) -> int:
        """Gives the number of the batch that will hold it."""
        self._dirty[saver] = None
        self._hurry()
        return self._open.batch.number

    def keep_saving(self, saver: Saver, wanted: bool) -> None:
        """A world with ticks changes all the time, and is saved without asking."""
        if wanted:
            self._ticking[saver] = self._clock.seconds()
        elif self._ticking.pop(saver, None) is not None:
            self._dirty[saver] = None
        self._schedule()

    def record(self, finished: Finished, on_receipt: Callable[[Receipt], None]) -> None:
        self._open.batch.finished.append(finished)
        self._open.receipts.append(on_receipt)
        self._hurry()

    def discard(self, world: int) -> None:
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
        group = self._open if self._is_urgent else self._writing
        if self.write_error and not self.is_stopping:
            return fail(self.write_error)
        if not group or group.is_committed:
            return succeed(None)
        group.replies.append(Deferred())
        return group.replies[-1]

    def drained(self) -> Deferred[None]:
        """Fires once the output of all that has happened has gone, or cannot go."""
        group = self._open if self._is_urgent else self._writing
        if not group or (self.write_error and not self.is_stopping):
            return succeed(None)
        group.drains.append(Deferred())
        return group.drains[-1]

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
        if not self._is_urgent:
            self._is_urgent = True
            self._schedule()

    def _schedule(self) -> None:
        if self._writing or self._is_abandoned:
            return
        if self._is_urgent:
            self._alarm.set(0, self._write)
        elif not self._alarm.is_set and (self._ticking or self._dirty):
            due = max(self._unsaved_since + _LAZY, self._began + _SLICE_SECONDS)
            self._alarm.set(due - self._clock.seconds(), self._write)

    @property
    def _unsaved_since(self) -> float:
        return next(iter(self._ticking.values()), self._began)

    def _write(self) -> None:
        before, self._began = self._began, self._clock.seconds()
        self._writing, self._pause_at = self._open, self._unsaved_since + _MOST_AHEAD
        self._collect(self._open.batch, self._began - before)
        batch = self._open.batch
        self._open, self._is_urgent = _Group(Batch(batch.node, batch.number + 1)), False
        self._attempt()

    def _take_ticking(self) -> list[Saver]:
        now, taken = self._began, list[Saver]()
        for saver, at in self._ticking.items():
            # Those that are half due come along, which keeps batches few.
            if now - at < (_LAZY / 2 if len(taken) < _SLICE else _OVERDUE):
                break
            taken.append(saver)
        for saver in taken:
            del self._ticking[saver]
            self._ticking[saver] = now
        return taken

    def _collect(self, batch: Batch, elapsed: float) -> None:
        share = 2 + int(len(self._tailed) * min(elapsed, 1) / _CHECKPOINT_SPREAD)
        oldest = islice(self._tailed.items(), share)
        due = [saver for saver, (_, at) in oldest if self._began - at >= _CHECKPOINT_EVERY]
        self._dirty |= dict.fromkeys([*self._take_ticking(), *due])
        whole, first = set(due), (batch.number, self._began)
        # A world that fails to save itself closes, and so comes round again.
        while self._dirty:
            savers, self._dirty = self._dirty, {}
            for saver in savers:
                if saver.save(batch, whole=saver in whole):
                    self._tailed.setdefault(saver, first)
                else:
                    self._tailed.pop(saver, None)
        batch.oldest_needed = next(iter(self._tailed.values()), first)[0]

    def _attempt(self) -> None:
        group = self._writing
        assert group
        self._alarm.set(self._pause_at - self._clock.seconds(), self._slow)
        written = self._store.write(group.batch)
        written.addCallbacks(self._written, self._failed, (group,), errbackArgs=(group,))

    def _slow(self) -> None:
        self._match_clock.set_paused(True)
        self._alarm.set(_STUCK, lambda: self._stuck("it does not answer"))

    def _failed(self, failure: Failure, group: _Group) -> None:
        if group is not self._writing:
            return
        self._match_clock.set_paused(True)
        self._alarm.set(_RETRY, self._attempt)
        self._stuck(failure.getErrorMessage())

    def _stuck(self, cause: str) -> None:
        if self.write_error or not self._writing:
            return
        self.write_error = unavailable()
        self._log.error("Matches wait, because the database takes no writes: {cause}", cause=cause)
        self._tell_players("The server cannot save just now. Matches wait until it can.")
        late = CommandError(
            "unavailable", "The server cannot save just now; this takes effect as soon as it can"
        )
        self._fail_waiters(late)

    def _fail_waiters(self, error: CommandError) -> None:
        for group in filter(None, [self._writing, self._open]):
            replies, group.replies = group.replies, []
            for reply in replies:
                reply.errback(error)
            if not self.is_stopping or self._is_abandoned:
                drains, group.drains = group.drains, []
                for drain in drains:
                    drain.callback(None)

    def _written(self, written: Written, group: _Group) -> None:
        if group is not self._writing:
            return
        group.is_committed = True
        self._alarm.cancel()
        if not self.is_stopping:
            self._match_clock.set_paused(False)
            if self.write_error:
                self.write_error, self._mended = None, self._clock.seconds()
                self._log.info("The database takes writes again")
                self._tell_players("The server can save again. Play on!")
        for on_receipt, receipt in zip(group.receipts, written.receipts, strict=True):
            self._call(on_receipt, receipt, "A result could not be announced")
        for then, own in group.claimants:
            self._call(then, written.profiles[own], "Profiles could not be handed to their world")
        for reply in group.replies:
            reply.callback(None)
        # Output that the replies' next commands add joins the end of this list.
        for send, output in group.output:
            try:
                send(output)
            except Exception:
                self._log.failure("Output could not be sent")
        self.committed, self._writing = group.batch.number, None
        for drain in group.drains:
            drain.callback(None)
        self._schedule()

    def _tell_players(self, text: str) -> None:
        self._call(self._announce, text, "Players could not be told about the database")

    def _call(self, callback: Callable[[Any], None], argument: Any, if_it_fails: str) -> None:
        """Call back, and only log an exception, which would otherwise stop all later commits."""
        try:
            callback(argument)
        except Exception:
            self._log.failure(if_it_fails)
