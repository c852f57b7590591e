"""Commands as lines over TCP."""

import re
from collections.abc import Sequence
from ipaddress import ip_address

from twisted.internet.interfaces import IHalfCloseableProtocol
from zope.interface import implementer

from gamesrv.model.quotas import Network
from gamesrv.net.lines import LineDecoder, Overlong
from gamesrv.net.link import Dispatch, LinkProtocol
from gamesrv.protocol.sentences import Sentence
from gamesrv.server.sessions.registry import SessionRegistry

# A web page can make a browser send this port a request whose body holds commands.
_HTTP = re.compile(rb"(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) [/*]|[Hh]ost: ")
_PROXY_HEADER = re.compile(rb"PROXY (?:TCP[46] ([0-9a-fA-F.:]+) \S+ \d+ \d+|UNKNOWN(?: .*)?)")


@implementer(IHalfCloseableProtocol)
class CommandProtocol(LinkProtocol):
    takes_udp = True

    def __init__(
        self, sessions: SessionRegistry, dispatch: Dispatch, *, is_encrypted: bool
    ) -> None:
        super().__init__(sessions, dispatch)
        self._is_encrypted = is_encrypted
        self._lines = LineDecoder(sessions.longest_line)

    def connectionMade(self) -> None:
        super().connectionMade()
        self.greet()

    def greet(self) -> None:
        """Deal with a new connection. Here, its session opens at once."""
        self.open(self.transport.getPeer().host, is_encrypted=self._is_encrypted)

    def dataReceived(self, data: bytes) -> None:
        # Most reads are one input, which need not be searched for line ends and telnet's commands.
        is_played = self._lines.is_whole_line(data) and self.play_at_once(data)
        if not is_played:
            self._read_lines(data)
        if self.dispatcher:
            self.dispatcher.count_bytes(len(data))

    def _read_lines(self, data: bytes) -> None:
        lines, answer = self._lines.feed(data)
        if answer:
            self.write(answer)
        for line in lines:
            if self.is_closing:
                return
            self.line_received(line)

    def line_received(self, line: bytes) -> None:
        if not self.dispatcher:
            return
        if _HTTP.match(line):
            reason = "This port takes commands from telnet or nc; the web page is on another"
            self.sessions.hang_up(self.dispatcher.session, Sentence("bad_request", reason))
        elif isinstance(line, Overlong):
            self.refuse_length()
        else:
            super().line_received(line)

    def readConnectionLost(self) -> None:
        # The client's last line may have no line end.
        self.dataReceived(b"\n")
        if self.dispatcher:
            self.dispatcher.half_closed()
        else:
            self.close()

    def writeConnectionLost(self) -> None:
        self.close()


class ProxiedCommandProtocol(CommandProtocol):
    """A connection from a proxy that ends TLS and names the client in a PROXY version 1 header.

    Twisted's own wrapper gives no sign when the header has come, and the greeting must follow it.
    """

    def __init__(
        self, sessions: SessionRegistry, dispatch: Dispatch, proxies: Sequence[Network]
    ) -> None:
        super().__init__(sessions, dispatch, is_encrypted=True)
        self._proxies = proxies

    def greet(self) -> None:
        """Give a known proxy a while to send its header, and hang up on anyone else."""
        peer = ip_address(self.transport.getPeer().host)
        if any(peer in network for network in self._proxies):
            self.abort_soon()
        else:
            self.close()

    def line_received(self, line: bytes) -> None:
        if self.dispatcher:
            super().line_received(line)
            return
        header = _PROXY_HEADER.fullmatch(line)
        if not header:
            self.close()
            return
        # With UNKNOWN, as in a proxy's health check, the client is the proxy itself.
        host = header[1].decode() if header[1] else self.transport.getPeer().host
        try:
            client = ip_address(host)
        except ValueError:
            self.close()
        else:
            self.open(str(client), is_encrypted=True)
