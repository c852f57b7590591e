"""Keeps a match's profiles whole when the match stops without a result.

While a match runs, some of what the profiles own may lie in the game's state, as a pot does. Only
the game can hand that back, in `left`. So to settle a match is to copy it, have each person leave
the copy in turn, and take all the profiles from there.
"""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress

import attrs
import msgspec

from gamesrv.engine.match import Entry, Match
from gamesrv.engine.profiles import dump_profile
from gamesrv.engine.rules import Rules
from gamesrv.engine.state import snapshot

#: Profiles as they are stored, by seat, all from one moment.
Settlement = dict[int, bytes]

# After a bug, the match is played again from its last snapshot. These keep that short.
_SNAPSHOT_SECONDS = 1
_SNAPSHOT_ENTRIES = 100


@attrs.frozen
class _Moment:
    """A match as it stood after a snapshot, these entries, and the time up to `time`."""

    snapshot: bytes
    entries: Sequence[Entry] = ()
    time: float = 0
    #: The seat whose entry came next, if this moment is just before one.
    next_sender: int | None = None

    def earlier(self) -> list["_Moment"]:
        """The snapshot's moment, and those just before and just after each entry, oldest first."""
        moments = [_Moment(self.snapshot)]
        for count, (time, _, seat, _) in enumerate(self.entries):
            moments.append(_Moment(self.snapshot, self.entries[:count], time, next_sender=seat))
            moments.append(_Moment(self.snapshot, self.entries[: count + 1]))
        return moments


class Stakes:
    """Remembers enough of a running match to settle it as it stood a moment ago."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._rules = type(match.game)
        #: An older moment, whose snapshot is known to settle.
        self._fallback: _Moment | None = None
        #: The settlement that a checkpoint kept, which is used if no later moment settles.
        self._last_resort: Settlement = {}
        #: The latest snapshots that have been found to settle, so that none is tried twice. There
        #: are two because at each checkpoint `last_resort` tries the new snapshot, and only then
        #: does `keep_up` ask about the one before it.
        self._settled: deque[bytes] = deque(maxlen=2)
        #: By seat: each profile as it was when it last passed `check`.
        self._checked: dict[int, bytes] = {}
        self._take_snapshot()

    def _take_snapshot(self) -> None:
        match = self._match
        self._snapshot = snapshot.dump(match.game, match.state)
        self._snapshot_time = match.state.now
        # A checkpoint gives the match a new list, and leaves the entries in this one.
        self._journal = match.journal
        self._first_entry = len(match.journal)

    def _moment(self, time: float) -> _Moment:
        """The match at this time, as the last snapshot and the entries since."""
        return _Moment(self._snapshot, self._journal[self._first_entry :], time)

    def check(self) -> None:
        """Raise if a profile could not be stored, so that nobody plays on with that profile."""
        for seat in self._match.profile_seats:
            profile = self._match.state.players[seat].profile
            packed = None
            # `dump_profile` says what is wrong with one that cannot be packed.
            with suppress(TypeError, ValueError, OverflowError):
                packed = msgspec.msgpack.encode(profile)
            if packed is None or packed != self._checked.get(seat):
                dump_profile(self._rules, profile)
                self._checked[seat] = packed or b""

    def keep_up(self) -> None:
        """Take a new snapshot if one is due. The host calls this each time it saves the match."""
        match = self._match
        is_due = (
            match.journal is not self._journal
            or match.state.now - self._snapshot_time >= _SNAPSHOT_SECONDS
            or len(match.journal) - self._first_entry >= _SNAPSHOT_ENTRIES
        )
        if not is_due:
            return
        with suppress(Exception):
            self._require_to_settle(self._snapshot)
            self._fallback = self._moment(match.state.now)
        self._take_snapshot()

    def last_resort(self) -> Settlement:
        """What a checkpoint must keep of earlier moments: nothing, if the present one settles."""
        match = self._match
        try:
            self._require_to_settle(snapshot.dump(match.game, match.state))
        except Exception:
            return self.settle_latest(match.state.now, [])
        return {}

    def _require_to_settle(self, dumped: bytes) -> None:
        """Raise whatever the game does when everybody leaves the match in this snapshot."""
        if dumped not in self._settled:
            _settle(self._rules, _Moment(dumped))
            self._settled.append(dumped)

    def recall(self, checkpoint: bytes, entries: Sequence[Entry], last_resort: Settlement) -> None:
        """Remember the moments from which the match has just been recovered."""
        self._fallback = _Moment(checkpoint, entries, self._match.state.now)
        self._last_resort = last_resort

    def settle_now(self, leavers: Sequence[int] = ()) -> Settlement:
        """Settle the match as it stands, for good: no later settlement goes back before this one.

        The profiles of `leavers`, who have just left a drop-in match, are part of it. This raises
        whatever the game does.
        """
        settlement = settle_copy(self._match)
        for seat in leavers:
            settlement[seat] = dump_profile(self._rules, self._match.state.players[seat].profile)
        self._take_snapshot()
        self._fallback = None
        self._last_resort = {}
        return settlement

    def settle_latest(self, until: float, first: Sequence[int]) -> Settlement:
        """Settle the latest moment that can be, which is no later than the match time `until`.

        The seats in `first` leave before the others, or after them if the game fails on that. If
        no moment settles, the answer is empty, and the profiles stay as they were last stored.
        """
        moments = [self._moment(until)]
        if self._fallback is not None:
            moments.append(self._fallback)
        for moment in moments:
            settlement = self._try_to_settle(moment, first)
            if settlement is None:
                settlement = self._settle_last_of(moment.earlier(), first)
            if settlement is not None:
                return settlement
        return self._last_resort

    def _settle_last_of(self, moments: list[_Moment], first: Sequence[int]) -> Settlement | None:
        """Find the last moment that settles by binary search, since each try replays the match."""
        latest = None
        low = 0
        high = len(moments)
        while low < high:
            middle = (low + high) // 2
            settlement = self._try_to_settle(moments[middle], first)
            if settlement is None:
                high = middle
            else:
                latest = settlement
                low = middle + 1
        return latest

    def _try_to_settle(self, moment: _Moment, first: Sequence[int]) -> Settlement | None:
        """Settle one moment, or give None if the game fails in each order of leaving."""
        if moment.next_sender is not None:
            # If this is the last moment that settles, their entry is what broke the match.
            first = [moment.next_sender, *first]
        others = [seat for seat in range(len(self._match.state.players)) if seat not in first]
        orders = [first, others] if first else [others]
        for order in orders:
            with suppress(Exception):
                return _settle(self._rules, moment, order)
        return None


def settle_copy(match: Match) -> Settlement:
    """The profiles that a match would leave if everybody left it now. The match is unchanged."""
    rules = type(match.game)
    if match.state.result:
        return _profiles(match, set(match.profile_seats))
    try:
        return _settle(rules, _Moment(snapshot.dump(match.game, match.state)))
    except Exception as error:
        error.add_note("This was in a copy of the match, which everybody left to settle profiles")
        raise


def _settle(rules: Rules, moment: _Moment, first: Sequence[int] = ()) -> Settlement:
    """Rebuild the match at a moment, and have each person leave, beginning with `first`."""
    match = Match.restore(rules, moment.snapshot)
    held = set(match.profile_seats)
    for entry in moment.entries:
        match.apply(entry)
        _, kind, seat, _ = entry
        if kind == "join":
            held.add(seat)
    match.advance(moment.time)
    for seat in [*first, *match.game.present]:
        is_person_here = seat in match.game.present and not match.state.players[seat].bot
        if is_person_here and not match.state.result:
            match.leave(seat)
    return _profiles(match, held)


def _profiles(match: Match, seats: set[int]) -> Settlement:
    rules = type(match.game)
    players = match.state.players
    return {seat: dump_profile(rules, players[seat].profile) for seat in sorted(seats)}
