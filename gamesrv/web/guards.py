"""twisted.web's HTTP, with the bounds and headers that every request here gets."""

# mypy: allow-untyped-calls

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import attrs
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.protocol import Protocol, ServerFactory, connectionDone
from twisted.protocols.policies import ProtocolWrapper
from twisted.python.failure import Failure
from twisted.web import http

from gamesrv.alarm import Alarm
from gamesrv.model.limits import Rate
from gamesrv.model.quotas import ClientAddress, Quotas
from gamesrv.protocol.errors import CommandError
from gamesrv.protocol.text import clean
from gamesrv.server.sessions.registry import SessionRegistry
from gamesrv.settings import Settings
from gamesrv.web.doorkeeper import Doorkeeper, HttpPeer, header
from gamesrv.web.origins import Origins
from gamesrv.web.pacing import Pacer
from gamesrv.web.responses import Response, refusal

#: A client has so long to read one response and send all of the next request, however it trickles.
IDLE_SECONDS = 30
_REFUSAL_SECONDS = 1
# Bounds the answers that can pile up for a client that asks without reading.
REQUESTS_PER_CONNECTION = 100
# As many as a browser opens to one host.
CONNECTIONS_PER_BROWSER = 6
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_ABSOLUTE_FORM = re.compile(rb"(?i)https?://([^/]*)/?(.*)")
_CODING = re.compile(r"([\w*-]+)\s*(?:;\s*q=([01](?:\.\d*)?))?")

#: A handler answers a request. It gives None if it has handed the connection over.
Handler = Callable[["Request"], Awaitable[Response | None]]


class Request(http.Request):
    """One HTTP request, which checks who is asking and sends the site's answer."""

    channel: Any
    peer: HttpPeer

    @property
    def route(self) -> str:
        return self.path.decode("latin-1")

    @property
    def takes_gzip(self) -> bool:
        weights: dict[str, str] = dict(_CODING.findall(self.header("Accept-Encoding").lower()))
        weight = weights.get("gzip", weights.get("*", "0"))
        # A coding that is listed without a weight is accepted.
        return weight == "" or float(weight) > 0

    def header(self, name: str) -> str:
        return header(self.requestHeaders, name)

    def parameter(self, name: str, default: str = "") -> str:
        values = (self.args or {}).get(name.encode())
        return clean(values[-1].decode(errors="replace")) if values else default

    def spend(self, limit: str) -> None:
        """Count this request against one of its address's rate limits, or refuse it."""
        site = self.channel.site
        site.quotas.spend(site.sessions.quotas.origin(self.peer.host), limit)

    def process(self) -> None:
        self.channel.deadline.cancel()
        if absolute := _ABSOLUTE_FORM.fullmatch(self.path):
            # When the target is a whole URL, its host overrides the header: RFC 9112, 3.2.2.
            host, path = absolute.groups()
            self.requestHeaders.setRawHeaders(b"Host", [host])
            self.path = b"/" + path
        # This Deferred fails if the connection is lost before the answer is complete.
        lost = self.notifyFinish()
        answering = Deferred.fromCoroutine(self._answer(self.channel.site))
        lost.addErrback(lambda _: answering.cancel())

    async def _answer(self, site: "GuardedSite") -> None:
        try:
            peer = self.channel.getPeer().host
            is_tls = self.channel.isSecure()
            self.peer = site.doorkeeper.admit(peer, self.requestHeaders, is_tls=is_tls)
            response = await self._respond(site)
        except CommandError as error:
            site.sessions.quotas.refusals[error.code] += 1
            response = refusal(error)
        except CancelledError:
            return
        except Exception:
            site.sessions.log_failure("The request for {path!r} failed", path=self.route)
            response = refusal(CommandError("internal", "The server's log has the cause"))
        if response and self.channel:
            with suppress(CancelledError):
                await self._send(site, response)

    async def _respond(self, site: "GuardedSite") -> Response | None:
        if self.method == b"OPTIONS" and self.header("Access-Control-Request-Method"):
            return site.origins.preflight(self.route, self.header("Origin"))
        if self.method not in (b"GET", b"HEAD"):
            raise CommandError("method_not_allowed", "Only GET and HEAD are served here")
        return await site.handler(self)

    async def _send(self, site: "GuardedSite", response: Response) -> None:
        self.setResponseCode(response.status)
        self.setHeader("Date", http.datetimeToString())
        headers = {
            **_HEADERS,
            "Content-Type": response.content_type,
            "Content-Length": str(len(response.body)),
            # These include the response's own headers, which may replace any of the above.
            **site.origins.headers(self.route, self.header("Origin"), response),
        }
        for name, value in headers.items():
            self.setHeader(name, value)
        self.channel.start_deadline(IDLE_SECONDS)
        self.write(response.body)
        try:
            if response.pieces and self.method == b"GET":
                await self._stream(response.pieces)
        except OSError:
            # The length has been promised, so only a cut can tell the client.
            self.channel.transport.abortConnection()
        else:
            self.finish()

    async def _stream(self, pieces: AsyncIterator[bytes]) -> None:
        pacer = Pacer()
        self.registerProducer(pacer, streaming=True)
        async for piece in pieces:
            self.channel.start_deadline(IDLE_SECONDS)
            self.write(piece)
            await pacer.room
        self.unregisterProducer()


class _Channel(http.HTTPChannel):
    """One HTTP connection, with its deadline and its place in its address's quota.

    It is given no factory, since that is what would write an access log.
    """

    transport: Any
    requestFactory = Request
    maxHeaders = 100

    def __init__(self, site: "GuardedSite") -> None:
        super().__init__()
        self.site = site
        self._origin: ClientAddress | None = None
        self.deadline = Alarm(site.sessions.clock)
        #: The protocol that has taken the connection over, as a WebSocket does.
        self._successor: Protocol | None = None
        self._served = 0

    def connectionMade(self) -> None:
        super().connectionMade()
        try:
            self._origin = self.site.count_in(self.transport.getPeer().host)
        except CommandError as error:
            self._refuse(error)
        else:
            self.start_deadline(IDLE_SECONDS)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        self._release()

    def dataReceived(self, data: bytes) -> None:
        if not self.transport.disconnecting:
            super().dataReceived(data)

    def headerReceived(self, line: bytes) -> bool:
        # Twisted converts a Content-Length of any size, which Python may refuse to do.
        with suppress(ValueError):
            return bool(super().headerReceived(line))
        self._refuse(CommandError("bad_request", "A header cannot be read"))
        return False

    def allHeadersReceived(self) -> None:
        # This is the length of the body. Twisted makes it None for a body that comes in chunks.
        if self.length == 0:
            super().allHeadersReceived()
        else:
            self._refuse(CommandError("body_not_allowed", "No request here takes a body"))

    def checkPersistence(self, request: Request, version: bytes) -> bool:
        self._served += 1
        if self._served < REQUESTS_PER_CONNECTION:
            return bool(super().checkPersistence(request, version))
        request.setHeader("Connection", "close")
        return False

    def rawDataReceived(self, data: bytes) -> None:
        if self._successor:
            self._successor.dataReceived(data)
        else:
            super().rawDataReceived(data)

    def hand_over(self, successor: Protocol) -> None:
        """Give the transport to another protocol, and leave nothing that refers to this one."""
        self._release()
        self._successor = successor
        # The request that asked for the upgrade will never finish, so nobody may wait for that.
        upgrading = self.requests.pop()
        upgrading.notifications.clear()
        transport = self.transport
        transport.unregisterProducer()
        if isinstance(transport, ProtocolWrapper):
            transport.wrappedProtocol = successor
        else:
            transport.protocol = successor
        successor.makeConnection(transport)

    def start_deadline(self, seconds: float) -> None:
        self.deadline.set(seconds, self.transport.abortConnection)

    def _release(self) -> None:
        self.deadline.cancel()
        if origin := self._origin:
            self._origin = None
            self.site.quotas.disconnect(origin)

    def _respondToBadRequestAndDisconnect(self) -> None:
        self._refuse(CommandError("bad_request", "This is not a sound HTTP request"))

    def _refuse(self, error: CommandError) -> None:
        """Answer before there is a whole request, and close."""
        self.site.sessions.quotas.refusals[error.code] += 1
        response = refusal(error)
        head = (
            f"HTTP/1.1 {response.status} {HTTPStatus(response.status).phrase}\r\n"
            f"Content-Type: {response.content_type}\r\n"
            f"Content-Length: {len(response.body)}\r\n"
            f"Date: {http.datetimeToString().decode()}\r\n"
            "Connection: close\r\n\r\n"
        )
        self.transport.write(head.encode() + response.body)
        self.start_deadline(_REFUSAL_SECONDS)
        self.loseConnection()


class GuardedSite(ServerFactory):
    """An HTTP port. It passes each request that gets through the guards to `handler`."""

    def __init__(
        self,
        sessions: SessionRegistry,
        settings: Settings,
        handler: Handler,
        origins: Sequence[str] = (),
        *,
        takes_any_name: bool = False,
    ) -> None:
        self.sessions = sessions
        self.handler = handler
        self.origins = Origins(origins)
        self.doorkeeper = Doorkeeper(settings, takes_any_name=takes_any_name)
        usual = sessions.limits
        limits = attrs.evolve(
            usual,
            connections_per_address=CONNECTIONS_PER_BROWSER * usual.connections_per_address,
            connects=Rate(
                CONNECTIONS_PER_BROWSER * usual.connects.burst, usual.connects.per_second
            ),
        )
        # These quotas are apart from the sessions', so that a full server still shows its page and
        # health, and no use of the API keeps anyone from logging in.
        self.quotas = Quotas(sessions.clock, limits, ())

    def buildProtocol(self, addr: object) -> _Channel:
        return _Channel(self)

    def count_in(self, peer: str) -> ClientAddress:
        """Count a new connection against its address, or refuse it. A proxy counts as trusted."""
        origin = self.sessions.quotas.origin(peer)
        if self.doorkeeper.is_proxy(peer):
            origin = attrs.evolve(origin, is_trusted=True)
        self.quotas.connect(origin)
        return origin
