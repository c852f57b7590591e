"""One client: who it is, where it sits, and where its output goes."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Protocol, TypeVar

import attrs
import msgspec

from gamesrv.model.identity import Identity
from gamesrv.model.limits import Limits
from gamesrv.model.quotas import ClientAddress, Holder, TokenBucket
from gamesrv.protocol.compact import Bases
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.events import Ack, refusal
from gamesrv.protocol.messages import EncodedEvent, json_line
from gamesrv.protocol.sentences import Sentence
from gamesrv.protocol.things import Update
from gamesrv.server.sessions.numbering import Numbering

#: Takes a frame's line, and sends it to some sessions.
Sink = Callable[[bytes], None]
#: Makes one sink for any number of targets, so that a frame is prepared once for them all.
Fan = Callable[..., Sink]
#: A fan, and one channel's target for it.
Route = tuple[Fan, object]
#: These two are the same for a space's updates.
UpdateSink = Callable[[Update], None]
UpdateRoute = tuple[Callable[..., UpdateSink], object]

AnySink = TypeVar("AnySink", Sink, UpdateSink)


def sinks_for(routes: Iterable[tuple[Callable[..., AnySink], object]]) -> list[AnySink]:
    """One sink for each fan among these routes, which reaches all of that fan's targets."""
    targets: dict[Callable[..., AnySink], list[object]] = {}
    for fan, target in routes:
        targets.setdefault(fan, []).append(target)
    return [fan(*own) for fan, own in targets.items()]


class Channel(Protocol):
    """A way in which game output reaches a client."""

    def frame_route(self, session: "Session", /) -> Route: ...

    def update_route(self, session: "Session", /) -> UpdateRoute: ...

    def send_text(self, text: str, /) -> None: ...


class Link(Channel, Protocol):
    """A command connection."""

    #: False where game output always uses the connection itself.
    takes_udp: bool

    def send_json(self, lines: bytes, /) -> None: ...

    @property
    def hold_ack(self) -> Callable[[int, int, float], None]:
        """Takes an input's number, its tick and the time, for a short ack with the next write."""

    def pause(self) -> None:
        """Stop reading."""

    def resume(self) -> None: ...

    def close(self) -> None:
        """Close once what was sent has gone."""


class Datagrams(Channel, Protocol):
    """A session's UDP channel."""

    def close(self) -> None: ...


class Verb(msgspec.Struct):
    """Something that a session asks to do in a world. Its fields may cross the network."""

    #: Whether the session need not be in that world already.
    from_outside: ClassVar[bool] = False


class WorldHandle(Protocol):
    """A world in this process or on another node. Any of these may raise CommandError."""

    id: int

    async def describe(self) -> dict[str, Any]: ...

    async def do(self, session: "Session", verb: Verb, /) -> bool | None:
        """Run a verb on the world's node, and give its answer."""

    async def saved(self, session: "Session", /) -> None:
        """Return once the session's inputs are as safe as they will be."""

    def play(self, session: "Session", text: str, turn: int | None, /) -> None: ...

    @property
    def next_tick(self) -> int | None:
        """The first tick that can show an input made now, if this process runs the ticks."""

    def rerouted(self, session: "Session", /) -> None:
        """The session has changed its format or its channel."""

    def drop(self, session: "Session", /) -> None:
        """The connection is gone."""


class RunningMatch(Protocol):
    """A match that takes a seated session's inputs directly, as a `WorldHandle` would."""

    def play_for(self, session: "Session", text: str, turn: int | None, /) -> None: ...

    @property
    def next_tick(self) -> int | None: ...


@attrs.define(eq=False, repr=False, weakref_slot=False)
class Session:
    #: A secret: it is all that the UDP handshake asks for.
    id: int
    link: Link
    origin: ClientAddress
    #: Whether a password may cross this connection.
    is_secure: bool
    limits: Limits

    is_open: bool = True
    identity: Identity | None = None
    knows_password: bool = False
    #: The digest of the token that it last asked for or resumed with.
    token_digest: bytes | None = None
    #: For a site's user, the Unix time at which the site must vouch for them again.
    login_ends: float | None = None
    #: Whether it was an admin's when that was last looked up. This spares it a mute or a ban of
    #: its address, but grants no command.
    is_admin: bool = False
    world: WorldHandle | None = None
    #: Whether it has been in a world at any time since its last request was answered.
    was_in_world: bool = False
    #: Its seat, if that is in a world of this process.
    seat: int | None = None
    #: While its match runs, its inputs go straight there.
    match: RunningMatch | None = None
    is_json: bool = False
    #: Whether JSON states and frames carry the text drawing too.
    drawings: bool = False
    #: Set if it takes compact frames.
    bases: Bases | None = None
    #: Whether it takes a space's updates in place of frames.
    takes_things: bool = False
    udp: Datagrams | None = None
    #: An address that has yet to echo its challenge.
    udp_candidate: Datagrams | None = None
    #: Signs this session's datagrams, once it has asked for one.
    key: bytes | None = None
    numbering: Numbering = attrs.Factory(Numbering)
    #: Whether its acks are short, and wait for the next frame.
    takes_short_acks: bool = False
    #: Whether it wants game output by UDP, rather than on the command connection.
    via_udp: bool = attrs.field(init=False)
    inputs: TokenBucket = attrs.field(init=False)
    chat: TokenBucket = attrs.field(init=False)
    udp_refusals: TokenBucket = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        self.via_udp = self.link.takes_udp
        self.inputs = self.origin.bucket(self.limits.inputs)
        self.chat = self.origin.bucket(self.limits.chat)
        self.udp_refusals = TokenBucket(self.limits.udp_refusals)

    @property
    def who(self) -> Identity:
        """The session's identity. Raises CommandError if it has not logged in."""
        if not self.identity:
            raise CommandError("not_authenticated", "Not authenticated")
        return self.identity

    @property
    def here(self) -> WorldHandle:
        """The session's world. Raises CommandError if it is in none."""
        if not self.world:
            hint = "; see worlds, then use: join N"
            raise CommandError("not_in_world", "You are in no world", hint=hint)
        return self.world

    @property
    def holder(self) -> Holder:
        """The person and the address whose limits it counts against. A trusted address has none."""
        address = None if self.origin.is_trusted else self.origin.group
        return self.who.key, address

    @property
    def has_channel(self) -> bool:
        """Whether game output can reach it. One that wants UDP needs a handshake first."""
        return not self.via_udp or self.udp is not None

    @property
    def frame_route(self) -> Route:
        return self._game_channel.frame_route(self)

    @property
    def update_route(self) -> UpdateRoute:
        return self._game_channel.update_route(self)

    @property
    def _game_channel(self) -> Channel:
        return self.udp if self.via_udp and self.udp else self.link

    def rerouted(self) -> None:
        """Call after a change of format or channel."""
        if self.bases:
            self.bases.reset(self.bases.known)
        if self.world:
            self.world.rerouted(self)

    def use_udp(self, channel: Datagrams | None) -> None:
        """Take this as its UDP channel, or with None, have none."""
        self.udp = channel
        self.rerouted()

    def move(self, world: WorldHandle | None) -> None:
        """Enter a world, or with None, leave it."""
        if self.bases and not world:
            self.bases.reset()
        self.world = world
        if world:
            self.was_in_world = True

    def sit(self, seat: int | None) -> None:
        """Take a seat in a world of this process, or with None, have none."""
        self.seat = seat
        self.match = None

    def send_inputs_to(self, match: RunningMatch | None) -> None:
        """Have inputs go straight to a running match, or with None, through the world again."""
        self.match = match

    def notify(self, message: EncodedEvent) -> None:
        """Send on the command connection."""
        if self.is_json:
            self.link.send_json(message.json)
        elif message.text:
            self.link.send_text(message.text)

    def show(self, messages: Sequence[EncodedEvent]) -> None:
        """Send game output, in one write."""
        if self.is_json:
            if len(messages) == 1:
                lines = messages[0].json
            else:
                lines = b"".join([message.json for message in messages])
            self.link.send_json(lines)
        elif texts := [message.text for message in messages if message.text]:
            self._game_channel.send_text("\n".join(texts))

    def acknowledge(self, number: int, tick: int | None, now: float) -> None:
        """Tell a program, on its connection, from which tick an input shows, if that is known."""
        if not (tick and self.is_json):
            return
        # No frame would take the ack along if frames go by UDP.
        if self.takes_short_acks and not (self.via_udp and self.udp):
            self.link.hold_ack(number, tick, now)
        else:
            self.link.send_json(json_line(Ack(number, tick)))

    def may_refuse(self, now: float) -> bool:
        """Whether a refusal may be sent. A forged datagram can provoke one, so UDP gets few."""
        by_udp = not self.is_json and self._game_channel is self.udp
        return not (by_udp and self.udp_refusals.take(now))

    def refuse(self, why: Sentence, now: float) -> None:
        """Say why a datagram is turned away, unless too many have been lately."""
        if not self.udp_refusals.take(now):
            self.show([refusal(why)])
