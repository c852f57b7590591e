"""One client: who it is, where it sits, and where its output goes."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from gamesrv.model.identity import Identity
from gamesrv.model.limits import Limits
from gamesrv.model.quotas import Holder, Origin, TokenBucket
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.events import refusal
from gamesrv.protocol.messages import Message
from gamesrv.server.sessions.place import WorldHandle

if TYPE_CHECKING:
    from gamesrv.server.worlds.seat import Seat

Sink = Callable[[bytes], None]
#: Makes one sink for any number of targets, so that a frame is prepared once for them all.
Fan = Callable[..., Sink]


class Channel(Protocol):
    @property
    def frame_route(self) -> tuple[Fan, object]:
        """A fan, and this channel's target for it. It takes frames that fit a datagram."""

    def send_text(self, text: str, /) -> None: ...


class Link(Channel, Protocol):
    """A command connection."""

    #: False where game output always uses the connection itself.
    takes_udp: bool

    def send_json(self, lines: bytes, /) -> None: ...

    def pause(self) -> None:
        """Stop reading."""

    def resume(self) -> None: ...

    def close(self) -> None:
        """Close once what was sent has gone."""


class Datagrams(Channel, Protocol):
    def close(self) -> None: ...


class Session:
    __slots__ = (
        "chat",
        "drawings",
        "id",
        "identity",
        "inputs",
        "is_json",
        "is_open",
        "is_secure",
        "key",
        "knows_password",
        "last_input",
        "last_serial",
        "link",
        "origin",
        "place",
        "seat",
        "udp",
        "udp_candidate",
        "udp_refusals",
        "via_udp",
    )

    def __init__(self, id: int, link: Link, origin: Origin, is_secure: bool, limits: Limits):
        #: A secret: it is all that the UDP handshake asks for.
        self.id = id
        self.link, self.origin = link, origin
        #: Whether a password may cross this connection.
        self.is_secure = is_secure
        self.is_open = True
        self.identity: Identity | None = None
        self.knows_password = False
        self.place: WorldHandle | None = None
        #: Its seat, if that is in a world of this process.
        self.seat: Seat | None = None
        self.is_json = False
        #: Whether JSON states and frames carry the text drawing too.
        self.drawings = False
        self.via_udp = link.takes_udp
        self.udp: Datagrams | None = None
        #: An address that has yet to echo its challenge.
        self.udp_candidate: Datagrams | None = None
        #: Signs this session's datagrams, once it has asked for one.
        self.key: bytes | None = None
        self.last_input = self.last_serial = 0
        self.inputs = origin.bucket(limits.inputs)
        self.chat = origin.bucket(limits.chat)
        self.udp_refusals = TokenBucket(limits.udp_refusals)

    @property
    def who(self) -> Identity:
        if not self.identity:
            raise CommandError("not_authenticated", "Not authenticated")
        return self.identity

    @property
    def here(self) -> WorldHandle:
        if not self.place:
            raise CommandError("not_in_world", "You are in no world; see worlds, then use: join N")
        return self.place

    @property
    def holder(self) -> Holder:
        return self.who.key, None if self.origin.is_trusted else self.origin.group

    @property
    def has_channel(self) -> bool:
        return not self.via_udp or self.udp is not None

    @property
    def seat_number(self) -> int | None:
        return self.seat.number if self.seat else None

    @property
    def frame_route(self) -> tuple[Fan, object]:
        return self._game_channel.frame_route

    @property
    def _game_channel(self) -> Channel:
        return self.udp if self.via_udp and self.udp else self.link

    def rerouted(self) -> None:
        """Call after a change of format or channel."""
        if self.place:
            self.place.rerouted(self)

    def move(self, place: WorldHandle | None) -> None:
        self.place = place

    def notify(self, message: Message) -> None:
        """Send on the command connection."""
        if self.is_json:
            self.link.send_json(message.json)
        elif message.text:
            self.link.send_text(message.text)

    def show(self, messages: Sequence[Message]) -> None:
        """Send game output, in one write."""
        if self.is_json:
            lines = messages[0].json if len(messages) == 1 else b"".join([m.json for m in messages])
            self.link.send_json(lines)
        elif texts := [message.text for message in messages if message.text]:
            self._game_channel.send_text("\n".join(texts))

    def may_refuse(self, now: float) -> bool:
        """Refusals by UDP are rationed, since a forged datagram can provoke one."""
        by_udp = not self.is_json and self._game_channel is self.udp
        return not (by_udp and self.udp_refusals.take(now))

    def refuse(self, text: str, now: float) -> None:
        """Turn a datagram away."""
        if not self.udp_refusals.take(now):
            self.show([refusal(text)])
