"""Handshakes and inputs by UDP, and game output back. It does no I/O of its own."""

import secrets
from collections.abc import Callable, Iterator

from gamesrv.net.fans import DatagramFan
from gamesrv.net.held_acks import HeldAck
from gamesrv.net.udp_outlet import AckCarryingSender, UdpOutlet
from gamesrv.net.udp_socket import Address
from gamesrv.net.update_fans import DatagramUpdates, datagram_update_fan
from gamesrv.protocol import signed
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.sentences import Sentence
from gamesrv.protocol.text import clean
from gamesrv.server.sessions.registry import SessionRegistry
from gamesrv.server.sessions.session import Datagrams, Fan, Route, Session, UpdateRoute

#: Applies an input. It takes the session, the input's text, its turn and its number.
Play = Callable[[Session, str, int | None, int | None], None]

# The digits of a session's id, which a client sends as its handshake.
_ID_LENGTHS = (18, 19)
_CHALLENGE_LENGTH = 16
# An input of so few characters is not measured against the limit on bytes.
_SURELY_SHORT = 32
_LOOPBACK_HOSTS = {"127.0.0.1", "::1"}


class UdpChannel:
    """The way to a session's UDP address.

    An address on another host than the session's is only a candidate, until it echoes a challenge.
    """

    __slots__ = (
        "_hub",
        "_sender",
        "_updates",
        "address",
        "challenge",
        "hold_ack",
        "outlet",
        "session",
    )

    def __init__(self, hub: "UdpHub", session: Session, address: Address, sender: Fan) -> None:
        self._hub = hub
        self.session = session
        self.address = address
        self._sender = sender
        self.outlet = UdpOutlet(sender(address))
        # A line needs no wrapping here, and `bytes` gives it back as it is.
        self.hold_ack = HeldAck(self.outlet, hub.clock, bytes).hold
        self.challenge = b""
        self._updates: DatagramUpdates | None = None

    @property
    def frame_sender(self) -> Fan:
        """Makes the sinks for datagrams to this address and its like, which take acks along."""
        if self.session.takes_short_acks:
            return AckCarryingSender(self._sender, self._hub.outlets)
        return self._sender

    def frame_route(self, session: Session) -> Route:
        fan = DatagramFan(self.frame_sender, self._hub.clock, bool(session.bases))
        return fan, (session, self.address)

    def update_route(self, session: Session) -> UpdateRoute:
        self._updates = self._updates or DatagramUpdates(session, self.outlet)
        return datagram_update_fan, self._updates

    def send_text(self, text: str) -> None:
        for datagram in _split(text.encode(errors="replace") + b"\n"):
            self.outlet.write(datagram)

    def close(self) -> None:
        self._hub.forget(self)


class UdpHub:
    """Knows every session's address, whichever socket it was heard on."""

    def __init__(self, sessions: SessionRegistry, play: Play) -> None:
        self._sessions = sessions
        self.clock = sessions.clock
        self._apply = play
        self._channels: dict[Address, UdpChannel] = {}
        #: The outlet of each of those channels.
        self.outlets: dict[Address, UdpOutlet] = {}
        self._candidates: dict[Address, UdpChannel] = {}

    def received(self, data: bytes, address: Address, sender: Fan) -> None:
        """Handle a datagram. `sender` sends from the socket on which it came.

        An unsigned one has lines, each a session's id, the echo of a challenge, or an input.
        """
        if data[:1] == signed.MARK:
            self._received_signed(data, address, sender)
            return
        # Most inputs are one plain word, too short to be an id or a challenge.
        channel = self._channels.get(address)
        word = data.strip()
        if channel and len(word) < _CHALLENGE_LENGTH and word.isalnum():
            if not channel.session.key:
                self._play(channel.session, word.decode(), None, None, self.clock.seconds())
            return
        for raw_line in data.splitlines():
            line = raw_line.strip()
            if not line:
                continue
            is_id = len(line) in _ID_LENGTHS and line.isdigit()
            session = self._sessions.by_id.get(int(line)) if is_id else None
            if session:
                if session.link.takes_udp and not session.key:
                    self._move(session, address, sender)
                continue
            candidate = self._candidates.get(address)
            if candidate and line == candidate.challenge:
                self._bind(candidate)
            elif not self._play_plain(address, line):
                return

    def forget(self, channel: UdpChannel) -> None:
        session = channel.session
        if session.udp is channel:
            del self._channels[channel.address]
            del self.outlets[channel.address]
            session.use_udp(None)
        elif session.udp_candidate is channel:
            del self._candidates[channel.address]
            session.udp_candidate = None

    def _received_signed(self, data: bytes, address: Address, sender: Fan) -> None:
        session = self._sessions.signers.get(signed.label_of(data))
        if not (session and session.key):
            return
        content = signed.unseal(session.key, data)
        if not content:
            return
        inputs = content.inputs
        numbering = session.numbering
        is_newest = numbering.count_datagram(content.serial)
        channel = self._channels.get(address)
        if not (channel and channel.session is session):
            # A copy of an old datagram must not move the channel.
            if not is_newest:
                return
            if not self._move(session, address, sender):
                return
            channel = self._channels[address]
        now = self.clock.seconds()
        last_before = numbering.last
        for number, (text, turn) in enumerate(inputs, content.first):
            # A client repeats its inputs until they are acknowledged, so only the next one counts.
            if number != numbering.last + 1:
                continue
            if not self._play(session, text, turn, number, now):
                break
        if content.receipt and session.bases:
            session.bases.confirm(content.receipt)
        # A datagram that holds only a receipt gets no answer.
        if not is_newest or (content.receipt and not inputs):
            return
        # Whoever repeats an input, or probes the channel, has waited already.
        is_news = numbering.last > last_before
        if is_news and numbering.shown_from and session.takes_short_acks and session.via_udp:
            channel.hold_ack(numbering.last, numbering.shown_from, now)
        else:
            channel.outlet.write(numbering.ack)

    def _move(self, session: Session, address: Address, sender: Fan) -> bool:
        """Move a session's channel to an address, or challenge a host that is new to the session.

        Gives whether the channel is now at that address.
        """
        known = session.udp.address if isinstance(session.udp, UdpChannel) else None
        if known == address:
            return True
        if session.inputs.take(self.clock.seconds()):
            return False
        channel = UdpChannel(self, session, address, sender)
        host = self._sessions.quotas.origin(address[0]).host
        link_host = session.origin.host
        is_link_host = host == link_host or {host, link_host} == _LOOPBACK_HOSTS
        is_known_host = known is not None and known[0] == address[0]
        if is_link_host or is_known_host:
            self._bind(channel)
            return True
        self._challenge(channel)
        return False

    def _challenge(self, channel: UdpChannel) -> None:
        """Make a channel its session's candidate, and send it the text that it must echo."""
        session = channel.session
        earlier = self._candidates.get(channel.address)
        if earlier and earlier.session is session:
            # The text stays the same, so that an echo which crosses a repeated handshake counts.
            channel.challenge = earlier.challenge
        else:
            channel.challenge = secrets.token_hex(_CHALLENGE_LENGTH // 2).encode()
        self._evict(channel, session.udp_candidate, self._candidates)
        self._candidates[channel.address] = channel
        session.udp_candidate = channel
        channel.outlet.write(channel.challenge + b"\n")

    def _bind(self, channel: UdpChannel) -> None:
        """Make a channel the one that its session uses."""
        session = channel.session
        if session.udp_candidate:
            session.udp_candidate.close()
        self._evict(channel, session.udp, self._channels)
        self._channels[channel.address] = channel
        self.outlets[channel.address] = channel.outlet
        session.use_udp(channel)

    def _evict(
        self, channel: UdpChannel, previous: Datagrams | None, table: dict[Address, UdpChannel]
    ) -> None:
        """Make room for a channel: forget its session's previous one, and any at its address."""
        for old in previous, table.get(channel.address):
            if isinstance(old, UdpChannel):
                self.forget(old)

    def _play_plain(self, address: Address, line: bytes) -> bool:
        """Play an unsigned line. Gives whether more of the same datagram should be tried."""
        channel = self._channels.get(address)
        if not channel or channel.session.key or line == channel.challenge:
            return False
        session = channel.session
        now = self.clock.seconds()
        try:
            text = line.decode()
        except UnicodeDecodeError:
            session.refuse(Sentence("bad_encoding", "That input is not UTF-8"), now)
            return False
        return self._play(session, text, None, None, now)

    def _play(
        self, session: Session, text: str, turn: int | None, number: int | None, now: float
    ) -> bool:
        """Play an input or refuse it. Gives whether more of the same datagram should be tried."""
        try:
            if session.inputs.take(now):
                # A numbered input is not acknowledged, so it comes again: it is only slowed.
                if number is not None:
                    return False
                raise CommandError("rate_limited", "Too many inputs; slow down")
            if len(text) > _SURELY_SHORT and len(text.encode()) > session.limits.line_bytes:
                # The input counts as dealt with, or the client would repeat it for ever.
                if number:
                    session.numbering.skip()
                limit = session.limits.line_bytes
                raise CommandError("line_too_long", f"An input has {limit} bytes at most")
            self._apply(session, text if text.isalnum() else clean(text), turn, number)
        except CommandError as error:
            self._sessions.quotas.refusals[error.code] += 1
            session.refuse(error.sentence, now)
            return False
        return True


def _split(text: bytes) -> Iterator[bytes]:
    """Split a text into datagrams that each end with a line end, between lines where possible."""
    while len(text) > signed.MOST_BYTES:
        cut = text.rfind(b"\n", 0, signed.MOST_BYTES)
        if cut >= 0:
            head = text[:cut]
            text = text[cut + 1 :]
        else:
            # Decoding drops a character that the cut would break in two.
            head = text[: signed.MOST_BYTES - 1].decode(errors="ignore").encode()
            text = text[len(head) :]
        yield head + b"\n"
    yield text
