"""Where the client is and what it sees, as the server's events tell it."""

from collections.abc import Sequence
from typing import Any

import attrs

from gamesrv.protocol.requests import Message

#: The commands that move a client.
MOVING_COMMANDS = ("join", "watch", "leave", "match", "unmatch")
_MOST_STALE_FRAMES = 15


@attrs.frozen
class Picture:
    """The newest state or frame."""

    tick: int
    #: Your view or, after a tick, the frame if the game has one for all.
    data: Any
    #: None for a watcher, and while the world waits for players.
    seat: int | None
    #: The turn that a state is for. A frame has none.
    turn: int | None
    #: With `drawings`: the game's drawing, and the inputs that make sense now.
    text: str
    moves: Sequence[str]


@attrs.define
class Situation:
    world: Message | None = None
    picture: Picture | None = None
    #: Whether the queue has answered already, which it may do before its reply to `match`.
    was_matched: bool = False
    #: The `watch` or `match` that a new connection must make again.
    _standing: tuple[str, ...] = ()
    #: Frames in a row that were older than the picture.
    _stale_frames: int = 0

    def requested(self, command: str, args: Sequence[str]) -> None:
        """The server has accepted a command that moves the client, and has told what came of it."""
        is_queued = command == "match" and not self.was_matched
        is_turned_away = command == "join" and self.world and str(self.world["id"]) != args[0]
        if command == "leave" or is_queued or is_turned_away:
            self._clear()
        if command == "watch" or is_queued:
            self._standing = (command, *args)
        elif command == "join" or not self.world:
            self._standing = ()

    def way_back(self, seats: Sequence[int]) -> tuple[str, ...]:
        """The request that returns here, given the worlds in which a seat is waiting."""
        # After a restart, the match may stand at an earlier tick.
        self.picture = None
        if self.world and self.world["id"] in seats:
            return "join", str(self.world["id"])
        return self._standing

    def update(self, event: Message) -> bool:
        """Whether the event is news, which an overtaken frame is not."""
        match event["event"]:
            case "frame":
                return self._frame(event)
            case "state":
                if not self.picture or event["tick"] >= self.picture.tick:
                    self._see(event, event["seat"], event["turn"])
            case "roster":
                old, new = self.world, event["world"]
                if not old or old["id"] != new["id"] or new["phase"] == "waiting" != old["phase"]:
                    self.picture = None
                self.world = new
            case "matched":
                self.was_matched, self._standing = True, ()
            case "start":
                self.picture = None
            case "ejected" if self.picture:
                self.picture = attrs.evolve(self.picture, seat=None, moves=())
            case "closed" if self.world and self.world["id"] == event["world"]:
                self._clear()
        return True

    def drop_stray_picture(self) -> bool:
        """Whether so many frames were older that it must be from an earlier match. If so, look."""
        if is_stray := self._stale_frames >= _MOST_STALE_FRAMES:
            self.picture, self._stale_frames = None, 0
        return is_stray

    def _clear(self) -> None:
        self.world = self.picture = None
        self._standing = ()

    def _frame(self, frame: Message) -> bool:
        # A frame does not name its match, and a late one may be from the one before.
        if not (self.picture and self.world and self.world["phase"] == "playing"):
            return False
        if frame["tick"] <= self.picture.tick:
            self._stale_frames += frame["tick"] < self.picture.tick
            return False
        self._see(frame, self.picture.seat, None)
        return True

    def _see(self, event: Message, seat: int | None, turn: int | None) -> None:
        text, moves = event.get("text", ""), event.get("moves", ())
        self.picture = Picture(event["tick"], event["data"], seat, turn, text, moves)
        self._stale_frames = 0
