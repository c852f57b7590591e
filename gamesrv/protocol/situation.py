"""Where the client is and what it sees, as the server's events tell it."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from gamesrv.protocol.requests import Message

#: The commands that move a client.
MOVING_COMMANDS = ("join", "watch", "leave", "match", "unmatch")
_MOST_STALE_FRAMES = 15
_KEYS_OF_A_SPACE = ("data", "things", "followed", "space")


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
    #: In a game with a space: the things that you see, by id. Frames share them, so change none.
    things: Mapping[str, Mapping[str, Any]] | None = None
    #: The id of the thing that you follow, if any.
    followed: str | None = None
    #: The space's `width` and `height`, whether it `wraps`, and your `steering`.
    space: Mapping[str, Any] | None = None


def view_in(event: Message) -> Any:
    """The view in a `state` or `frame` event, as a game's `draw` or a bot takes it."""
    if "things" not in event:
        return event["data"]
    return {key: event[key] for key in _KEYS_OF_A_SPACE}


def view_of(picture: Picture) -> Any:
    """The view in a picture, in the form that `view_in` gives."""
    if picture.things is None:
        return picture.data
    return {key: getattr(picture, key) for key in _KEYS_OF_A_SPACE}


def has_joined(id: str, world: Message | None, picture: Picture | None) -> bool:
    """Whether a `join` of the world `id` gave the client a seat.

    A `join` that is refused leaves the client where it was, perhaps watching that world.
    """
    if not world or str(world["id"]) != id:
        return False
    # While a world waits, everyone's picture is a watcher's.
    return not picture or picture.seat is not None or world["phase"] == "waiting"


@attrs.define
class Situation:
    """A client's world and picture, and what a new connection must do to return to them."""

    world: Message | None = None
    picture: Picture | None = None
    #: The controls, solids and blends of the world's game, if its last state had them.
    action: Message | None = None
    #: Whether the queue has answered already, which it may do before its reply to `match`.
    _was_matched: bool = False
    #: The `watch` or `match` that a new connection must make again.
    _standing: tuple[str, ...] = ()
    #: Frames in a row that were older than the picture.
    _stale_frames: int = 0
    #: Where the queue has seated the client. No roster comes until the others have arrived.
    _matched_in: int | None = None
    #: The record of this world's newest result. The server repeats a result to one who returns.
    _record: int = 0

    @property
    def world_id(self) -> int | None:
        if self._matched_in:
            return self._matched_in
        return self.world["id"] if self.world else None

    @property
    def queue(self) -> str | None:
        """The game that the client is queued for."""
        if self._standing_command != "match":
            return None
        return self._standing[1].casefold()

    @property
    def _standing_command(self) -> str | None:
        return self._standing[0] if self._standing else None

    def requesting(self) -> None:
        """Note that a request is about to go, so that no earlier `matched` counts as its answer."""
        self._was_matched = False

    def requested(self, command: str, args: Sequence[str]) -> None:
        """Note an accepted command that moves the client, once its events have arrived."""
        is_queued = command == "match" and not self._was_matched
        if command == "join" and not has_joined(args[0], self.world, self.picture):
            return
        if command == "leave" or is_queued:
            self._clear()
        if command == "watch" or is_queued:
            self._standing = (command, *args)
        elif command == "join" or not self.world:
            self._standing = ()

    def way_back(self, seats: Sequence[int]) -> tuple[str, ...]:
        """Give the request that returns here, if any. `seats` has the worlds where a seat waits."""
        # After a restart, the match may stand at an earlier tick.
        self.picture = None
        # A watcher's own seat in that world belongs to another connection.
        is_watching = self._standing_command == "watch"
        if self.world_id in seats and not is_watching:
            return "join", str(self.world_id)
        return self._standing

    def update(self, event: Message) -> bool:
        """Apply an event, and say whether it is news. A late frame or a repeated result is not."""
        match event["event"]:
            case "frame":
                return self._frame(event)
            case "state":
                self.action = event.get("action")
                # After a change of node, the match may stand at an earlier tick.
                is_paused = self.world and self.world["phase"] == "paused"
                if not self.picture or is_paused or event["tick"] >= self.picture.tick:
                    self._see(event, event["seat"], event["turn"])
            case "roster":
                self._roster(event["world"])
            case "result":
                if event["record"] <= self._record:
                    return False
                self._record = event["record"]
            case "matched":
                self._was_matched = True
                self._standing = ()
                self._matched_in = event["world"]
            case "start":
                self.picture = None
            case "ejected" if self.picture:
                self.picture = attrs.evolve(self.picture, seat=None, moves=())
            case "closed" if self.world_id == event["world"]:
                self._clear()
        return True

    def drop_stray_picture(self) -> bool:
        """Drop the picture if so many frames were older that it must be from an earlier match.

        This says whether it did. The client must then send `look`, to get a new picture.
        """
        if self._stale_frames < _MOST_STALE_FRAMES:
            return False
        self.picture = None
        self._stale_frames = 0
        return True

    def _clear(self) -> None:
        self.world = None
        self.picture = None
        self.action = None
        self._matched_in = None
        self._standing = ()
        self._record = 0

    def _roster(self, world: Message) -> None:
        before = self.world
        if not before or before["id"] != world["id"]:
            self.picture = None
            self.action = None
            self._record = 0
        elif world["phase"] == "waiting" and before["phase"] != "waiting":
            self.picture = None
        self.world = world
        self._matched_in = None

    def _frame(self, frame: Message) -> bool:
        # A frame does not name its match, and a late one may be from the one before.
        if not (self.picture and self.world and self.world["phase"] == "playing"):
            return False
        if frame["tick"] <= self.picture.tick:
            if frame["tick"] < self.picture.tick:
                self._stale_frames += 1
            return False
        self._see(frame, self.picture.seat, None)
        return True

    def _see(self, event: Message, seat: int | None, turn: int | None) -> None:
        self.picture = Picture(
            tick=event["tick"],
            data=event["data"],
            seat=seat,
            turn=turn,
            text=event.get("text", ""),
            moves=event.get("moves", ()),
            things=event.get("things"),
            followed=event.get("followed"),
            space=event.get("space"),
        )
        self._stale_frames = 0
