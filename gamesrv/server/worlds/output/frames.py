"""Sends the picture after each tick to the programs in a world. This is the hot path."""

from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import Any

import attrs
import msgspec
from msgspec.json import decode

from gamesrv.engine.drawings import drawing_of
from gamesrv.engine.match import Match
from gamesrv.game.encoding import to_json, to_json_lines
from gamesrv.game.state import MOST_BYTES, Parts, sendable
from gamesrv.protocol.events import Frame
from gamesrv.server.persistence.committer import Committer
from gamesrv.server.sessions.session import Session, Sink, sinks_for
from gamesrv.server.worlds.guard import Guard

# Frames can be lost, so the last one goes again this many ticks after they stop.
_REPEATS = frozenset({5, 12, 24})
_NOTHING = msgspec.Raw(b"")
_FIRST = itemgetter(0)


@attrs.frozen
class _Feed:
    """Those who get the very same frames."""

    seat: int | None
    is_drawn: bool
    sessions: list[Session]
    sinks: list[Sink]


class Frames:
    __slots__ = (
        "_committer",
        "_feeds",
        "_guard",
        "_needs",
        "_only_sink",
        "_picture",
        "_quiet",
        "_viewers",
    )

    def __init__(self, viewers: Collection[Session], committer: Committer, guard: Guard) -> None:
        self._viewers, self._committer, self._guard = viewers, committer, guard
        self._needs = 0
        self._feeds: list[_Feed] | None = None
        #: Set while all get the game's one picture by one route, and nothing waits at the gate.
        self._only_sink: Sink | None = None
        self._picture: Any = None
        self._quiet = 0

    def regroup(self) -> None:
        self._feeds = self._only_sink = None

    def hold_for(self, batch: int) -> None:
        self._needs, self._only_sink = batch, None

    def send(self, match: Match) -> None:
        if match.shares_frames:
            if (picture := match.game.frame()) is None:
                self._repeat(match)
                return
            self._picture, self._quiet = picture, 0
            if sink := self._only_sink:
                line = to_json_lines([Frame(match.state.ticks, picture)])
                if len(line) <= MOST_BYTES:
                    sink(line)
                    return
        feeds, is_held = self._group(match), self._needs > self._committer.committed
        # In order, equal lines come together, and are then packed only once.
        for line, feed in sorted(zip(self._lines(match, feeds), feeds, strict=True), key=_FIRST):
            for sink in feed.sinks if line else ():
                if is_held:
                    self._committer.after(self._needs, sink, line)
                else:
                    sink(line)
        is_simple = len(feeds) == 1 and len(feeds[0].sinks) == 1 and not feeds[0].is_drawn
        self._only_sink = feeds[0].sinks[0] if is_simple and not is_held else None

    def _repeat(self, match: Match) -> None:
        self._quiet += 1
        if self._feeds is None:
            self._group(match)
        if self._quiet not in _REPEATS or self._picture is None:
            return
        for feed in self._group(match):
            lossy = [session for session in feed.sessions if session.via_udp]
            if lossy and (line := self._line(match, feed, {})):
                for sink in feed.sinks if lossy == feed.sessions else _sinks(lossy):
                    self._committer.after(self._needs, sink, line)

    def _lines(self, match: Match, feeds: list[_Feed]) -> list[bytes]:
        parts: Parts = {}
        head = to_json(Frame(match.state.ticks, _NOTHING))[:-1]
        return [
            self._line(match, feed, parts)
            if feed.seat is None or feed.is_drawn
            # What `_line` gives, in fewer calls.
            else b"".join((head, match.view(feed.seat, parts), b"}\n"))
            for feed in feeds
        ]

    def _line(self, match: Match, feed: _Feed, parts: Parts) -> bytes:
        """Empty if a watcher's view fails, which must not end the match."""
        if feed.seat is None and (feed.is_drawn or not match.shares_frames):
            return self._guard.tolerate(self._encode, match, feed, parts) or b""
        return self._encode(match, feed, parts)

    def _encode(self, match: Match, feed: _Feed, parts: Parts) -> bytes:
        view = match.view(feed.seat, parts) if feed.is_drawn or not match.shares_frames else b""
        data = self._picture if match.shares_frames else msgspec.Raw(view)
        line = to_json_lines([Frame(match.state.ticks - self._quiet, data)])
        if match.shares_frames:
            sendable(line, "A frame")
        return with_drawing(line, match, feed.seat, view) if feed.is_drawn else line

    def _group(self, match: Match) -> list[_Feed]:
        if self._feeds is None:
            alike: dict[tuple[int | None, bool], list[Session]] = {}
            for session in self._viewers:
                if session.is_json:
                    seat = None if match.shares_frames and not session.drawings else session.seat
                    alike.setdefault((seat, session.drawings), []).append(session)
            # Only people who read text, and bots, need to be shown their views now and then.
            has_readers = sum(map(len, alike.values())) < len(self._viewers)
            match.shows_by_itself = has_readers or any(one.bot for one in match.state.players)
            self._feeds = [_Feed(*kind, group, _sinks(group)) for kind, group in alike.items()]
            if meter := self._guard.meter:
                for feed in self._feeds:
                    feed.sinks.append(meter.sink(len(feed.sessions)))
        return self._feeds

    def forget(self) -> None:
        """Its picture was of another match."""
        self._picture, self._quiet = None, 0
        self.regroup()


def _sinks(sessions: Sequence[Session]) -> list[Sink]:
    return sinks_for(session.frame_route for session in sessions)


def with_drawing(line: bytes, match: Match, seat: int | None, view: bytes) -> bytes:
    drawn = to_json(drawing_of(type(match.game), decode(view), is_seated=seat is not None))
    return b"%b,%b\n" % (line[:-2], sendable(drawn, "A drawing")[1:])
