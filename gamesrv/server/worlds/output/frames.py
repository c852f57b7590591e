"""Sends the picture after each tick to the programs in a world. This is the hot path."""

import functools
from collections.abc import Collection, Iterable, Sequence
from operator import itemgetter

import attrs
import msgspec

from gamesrv.engine.match import Match
from gamesrv.engine.sight.sight import Sight
from gamesrv.game.encoding import to_json, to_json_lines
from gamesrv.game.state import MOST_BYTES, Parts, sendable
from gamesrv.protocol.events import Frame
from gamesrv.server.persistence.committer import Committer
from gamesrv.server.sessions.session import Session, Sink, sinks_for
from gamesrv.server.worlds.guard import Guard
from gamesrv.server.worlds.output.lines import NO_DATA, with_drawing
from gamesrv.server.worlds.output.space_frames import SpaceFrames

# Frames can be lost, so the last one goes again this many ticks after they stop.
_REPEATS = frozenset({5, 12, 24})
_BY_LINE = itemgetter(0)


@attrs.frozen
class _Feed:
    """The sessions that get the very same frames, and the sinks that reach them."""

    #: None for watchers, and for everyone in a game that has one picture for all.
    seat: int | None
    #: Whether the frames carry the text drawing too.
    is_drawn: bool
    sessions: list[Session]
    sinks: list[Sink]


class Frames:
    """Sends one world's frames. A game gives either one `frame` for all, or a `view` for each."""

    __slots__ = (
        "_committer",
        "_feeds",
        "_guard",
        "_needed_batch",
        "_only_sink",
        "_picture",
        "_quiet_ticks",
        "_space",
        "_viewers",
    )

    def __init__(self, viewers: Collection[Session], committer: Committer, guard: Guard) -> None:
        self._viewers = viewers
        self._committer = committer
        self._guard = guard
        #: The number of the batch that must be committed before more is sent.
        self._needed_batch = 0
        #: None until the viewers are next sorted into feeds.
        self._feeds: list[_Feed] | None = None
        #: Set while all get the game's one picture by one route, and nothing waits at the gate.
        self._only_sink: Sink | None = None
        #: The last picture that the game's `frame` gave, and for how many ticks it has given none.
        self._picture: object = None
        self._quiet_ticks = 0
        #: Set once a match with a space has ticked. It then sends all the frames.
        self._space: SpaceFrames | None = None

    def regroup(self) -> None:
        """Sort the viewers into feeds anew before the next frame."""
        self._feeds = None
        self._only_sink = None
        if self._space:
            self._space.ungroup()

    def reroute(self, session: Session) -> None:
        """Note that a session has come or gone, or has changed its seat, format or channel."""
        self.regroup()
        self.resend_things(session)

    def resend_things(self, session: Session) -> None:
        """Make a session's next update of a space whole, since it may have missed one."""
        if self._space:
            self._space.resend(session)

    def refresh(self, seats: Iterable[int | None]) -> None:
        """Note that these seats have been shown their view, so no frame may bring an older one."""
        if self._space:
            self._space.refresh(seats)

    def hold_for(self, batch: int) -> None:
        """Send nothing more until that batch is committed."""
        self._needed_batch = batch
        self._only_sink = None

    def send(self, match: Match) -> None:
        """Send the frames of the tick that has just run."""
        if match.sight:
            self._send_space(match, match.sight)
            return
        if match.shares_frames:
            picture = match.game.frame()
            if picture is None:
                self._repeat(match)
                return
            self._picture = picture
            self._quiet_ticks = 0
            if sink := self._only_sink:
                line = to_json_lines([Frame(match.state.ticks, picture)])
                if len(line) <= MOST_BYTES:
                    sink(line)
                    return
        feeds = self._group(match)
        is_held = self._needed_batch > self._committer.committed
        # Sorting brings equal lines together, and a sink then packs them only once.
        for line, feed in sorted(zip(self._lines(match, feeds), feeds, strict=True), key=_BY_LINE):
            if not line:
                continue
            for sink in feed.sinks:
                if is_held:
                    self._committer.after(self._needed_batch, sink, line)
                else:
                    sink(line)
        is_simple = len(feeds) == 1 and len(feeds[0].sinks) == 1 and not feeds[0].is_drawn
        self._only_sink = feeds[0].sinks[0] if is_simple and not is_held else None

    def _send_space(self, match: Match, sight: Sight) -> None:
        space = self._space
        if not (space and space.match is match):
            space = SpaceFrames(match, sight, self._viewers, self._guard)
            self._space = space
        if not space.is_grouped:
            self._note_readers(match)
            space.group()
        if self._needed_batch > self._committer.committed:
            space.send(functools.partial(self._committer.after, self._needed_batch))
        else:
            space.send(None)

    def _repeat(self, match: Match) -> None:
        """A tick has no new picture. Now and then, send the last again to those who use UDP."""
        self._quiet_ticks += 1
        if self._feeds is None:
            # Grouping also tells the match whether anyone needs views, which must not wait.
            self._group(match)
        if self._quiet_ticks not in _REPEATS or self._picture is None:
            return
        for feed in self._group(match):
            by_udp = [session for session in feed.sessions if session.via_udp]
            line = self._line(match, feed, {}) if by_udp else b""
            if not line:
                continue
            sinks = feed.sinks if by_udp == feed.sessions else _sinks(by_udp)
            for sink in sinks:
                self._committer.after(self._needed_batch, sink, line)

    def _lines(self, match: Match, feeds: list[_Feed]) -> list[bytes]:
        """A frame for each feed."""
        parts: Parts = {}
        # This is a frame up to its data, without the closing brace.
        head = to_json(Frame(match.state.ticks, NO_DATA))[:-1]
        lines = []
        for feed in feeds:
            if feed.seat is None or feed.is_drawn:
                lines.append(self._line(match, feed, parts))
            else:
                # This is what `_line` would give, in fewer calls.
                lines.append(b"".join((head, match.view(feed.seat, parts), b"}\n")))
        return lines

    def _line(self, match: Match, feed: _Feed, parts: Parts) -> bytes:
        """A feed's frame. It is empty if a watcher's view fails, which must not end the match."""
        if feed.seat is None and (feed.is_drawn or not match.shares_frames):
            return self._guard.tolerate(self._encode, match, feed, parts) or b""
        return self._encode(match, feed, parts)

    def _encode(self, match: Match, feed: _Feed, parts: Parts) -> bytes:
        needs_view = feed.is_drawn or not match.shares_frames
        view = match.view(feed.seat, parts) if needs_view else b""
        data = self._picture if match.shares_frames else msgspec.Raw(view)
        line = to_json_lines([Frame(match.state.ticks - self._quiet_ticks, data)])
        if match.shares_frames:
            sendable(line, "A frame")
        return with_drawing(line, match, feed.seat, view) if feed.is_drawn else line

    def _group(self, match: Match) -> list[_Feed]:
        """The feeds of the programs among the viewers. People who read text get no frames."""
        if self._feeds is not None:
            return self._feeds
        programs = [session for session in self._viewers if session.is_json]
        alike: dict[tuple[int | None, bool], list[Session]] = {}
        for session in programs:
            gets_common_picture = match.shares_frames and not session.drawings
            seat = None if gets_common_picture else session.seat
            alike.setdefault((seat, session.drawings), []).append(session)
        self._note_readers(match)
        self._feeds = [
            _Feed(seat, is_drawn, sessions, _sinks(sessions))
            for (seat, is_drawn), sessions in alike.items()
        ]
        if meter := self._guard.meter:
            for feed in self._feeds:
                feed.sinks.append(meter.sink(len(feed.sessions)))
        return self._feeds

    def _note_readers(self, match: Match) -> None:
        """Only people who read text, and bots, need to be shown their views now and then."""
        has_readers = not all(session.is_json for session in self._viewers)
        match.show_by_itself(has_readers or any(player.bot for player in match.state.players))

    def forget(self) -> None:
        """Forget the last picture, since another match begins."""
        self._space = None
        self._picture = None
        self._quiet_ticks = 0
        self.regroup()


def _sinks(sessions: Sequence[Session]) -> list[Sink]:
    return sinks_for(session.frame_route for session in sessions)
