"""Handshakes and inputs by UDP, and game output back. It does no I/O of its own."""

import secrets
from collections.abc import Callable, Iterator

from gamesrv.net.fans import DatagramFan
from gamesrv.protocol import signed
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.text import clean
from gamesrv.server.sessions.registry import SessionRegistry
from gamesrv.server.sessions.session import Fan, Route, Session

Address = tuple[str, int]
#: Takes an input, its turn and its number.
Play = Callable[[Session, str, int | None, int | None], None]

_ID_LENGTHS = (18, 19)
_CHALLENGE_LENGTH = 16
_SURELY_SHORT = 32
_LOCAL = {"127.0.0.1", "::1"}


class UdpChannel:
    """A session's address. Until its challenge is echoed, it is only a candidate."""

    __slots__ = ("_hub", "_sender", "address", "challenge", "send", "session")

    def __init__(self, hub: "UdpHub", session: Session, address: Address, sender: Fan) -> None:
        self._hub, self.session, self.address = hub, session, address
        self._sender, self.send = sender, sender(address)
        self.challenge = b""

    def frame_route(self, session: Session) -> Route:
        fan = DatagramFan(self._sender, self._hub.clock, bool(session.bases))
        return fan, (session, self.address)

    def send_text(self, text: str) -> None:
        for datagram in _split(text.encode(errors="replace") + b"\n"):
            self.send(datagram)

    def close(self) -> None:
        self._hub.forget(self)


class UdpHub:
    """Knows every session's address, whichever socket it was heard on."""

    def __init__(self, sessions: SessionRegistry, play: Play) -> None:
        self._sessions, self.clock, self._apply = sessions, sessions.clock, play
        self._channels: dict[Address, UdpChannel] = {}
        self._candidates: dict[Address, UdpChannel] = {}

    def received(self, data: bytes, address: Address, sender: Fan) -> None:
        if data[:1] == signed.MARK:
            self._received_signed(data, address, sender)
            return
        # Too short for an id or a challenge, and with nothing in it to clean.
        channel, word = self._channels.get(address), data.strip()
        if channel and len(word) < _CHALLENGE_LENGTH and word.isalnum():
            if not channel.session.key:
                self._play(channel.session, word.decode(), None, None)
            return
        for line in data.splitlines():
            if not (line := line.strip()):
                continue
            is_id = len(line) in _ID_LENGTHS and line.isdigit()
            if is_id and (session := self._sessions.by_id.get(int(line))):
                if session.link.takes_udp and not session.key:
                    self._move(session, address, sender)
            elif (candidate := self._candidates.get(address)) and line == candidate.challenge:
                self._bind(candidate)
            elif not self._play_plain(address, line):
                return

    def forget(self, channel: UdpChannel) -> None:
        session = channel.session
        if session.udp is channel:
            del self._channels[channel.address]
            session.udp = None
            session.rerouted()
        elif session.udp_candidate is channel:
            del self._candidates[channel.address]
            session.udp_candidate = None

    def _received_signed(self, data: bytes, address: Address, sender: Fan) -> None:
        session = self._sessions.signers.get(signed.label_of(data))
        if not (session and session.key and (content := signed.unseal(session.key, data))):
            return
        serial, inputs = content.serial, content.inputs
        # A copy of an old datagram must not move the channel.
        if is_newest := serial > session.last_serial:
            session.last_serial = serial
        channel = self._channels.get(address)
        if not (channel and channel.session is session):
            if not (is_newest and self._move(session, address, sender)):
                return
            channel = self._channels[address]
        for number, (text, turn) in enumerate(inputs, content.first):
            if number == session.last_input + 1 and not self._play(session, text, turn, number):
                break
        if content.receipt and session.bases:
            session.bases.confirm(content.receipt)
        if is_newest and (inputs or not content.receipt):
            channel.send(session.ack)

    def _move(self, session: Session, address: Address, sender: Fan) -> bool:
        """Whether the channel is now at this address. Another host must first prove itself."""
        known = session.udp.address if isinstance(session.udp, UdpChannel) else None
        if known == address:
            return True
        if session.inputs.take(self.clock.seconds()):
            return False
        channel = UdpChannel(self, session, address, sender)
        origin = self._sessions.quotas.origin(address[0])
        is_peer = origin.host == session.origin.host or {origin.host, session.origin.host} == _LOCAL
        if is_peer or (known and known[0] == address[0]):
            self._bind(channel)
            return True
        earlier = self._candidates.get(address)
        if earlier and earlier.session is session:
            # The same again, so that an echo which crosses a repeated handshake still counts.
            channel.challenge = earlier.challenge
        else:
            channel.challenge = secrets.token_hex(_CHALLENGE_LENGTH // 2).encode()
        self._evict(channel, session.udp_candidate, self._candidates)
        session.udp_candidate = self._candidates[address] = channel
        channel.send(channel.challenge + b"\n")
        return False

    def _bind(self, channel: UdpChannel) -> None:
        session = channel.session
        if session.udp_candidate:
            session.udp_candidate.close()
        self._evict(channel, session.udp, self._channels)
        session.udp = self._channels[channel.address] = channel
        session.rerouted()

    def _evict(self, channel: UdpChannel, own: object, table: dict[Address, UdpChannel]) -> None:
        """A session has one address, and an address one session."""
        for old in own, table.get(channel.address):
            if isinstance(old, UdpChannel):
                self.forget(old)

    def _play_plain(self, address: Address, line: bytes) -> bool:
        channel = self._channels.get(address)
        if not channel or channel.session.key or line == channel.challenge:
            return False
        session = channel.session
        try:
            text = line.decode()
        except UnicodeDecodeError:
            session.refuse("That input is not UTF-8", self.clock.seconds())
            return False
        return self._play(session, text, None, None)

    def _play(self, session: Session, text: str, turn: int | None, number: int | None) -> bool:
        """Whether more of the same datagram should be tried."""
        now = self.clock.seconds()
        try:
            if session.inputs.take(now):
                # A numbered input is not acknowledged, so it comes again: it is only slowed.
                if number is not None:
                    return False
                raise CommandError("rate_limited", "Too many inputs; slow down")
            limit = session.limits.line_bytes
            if len(text) > _SURELY_SHORT and len(text.encode()) > limit:
                session.last_input = number or session.last_input
                raise CommandError("line_too_long", f"An input has {limit} bytes at most")
            self._apply(session, text if text.isalnum() else clean(text), turn, number)
        except CommandError as error:
            self._sessions.quotas.refusals[error.code] += 1
            session.refuse(error.message, now)
            return False
        return True


def _split(text: bytes) -> Iterator[bytes]:
    """Datagrams that each end with a line end: at one of the text's own, where it can be."""
    while len(text) > signed.MOST_BYTES:
        cut = text.rfind(b"\n", 0, signed.MOST_BYTES)
        if cut >= 0:
            head, text = text[:cut], text[cut + 1 :]
        else:
            head = text[: signed.MOST_BYTES - 1].decode(errors="ignore").encode()
            text = text[len(head) :]
        yield head + b"\n"
    yield text
