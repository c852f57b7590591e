"""Requests to the operator's site, bounded in time and in size."""

import re
import string
from io import BytesIO
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit, urlunsplit

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from twisted.web.client import Agent, FileBodyProducer, HTTPConnectionPool
from twisted.web.http_headers import Headers
from twisted.web.iweb import IAgentEndpointFactory
from zope.interface import implementer

from gamesrv.integrations.endpoint import Refused, RequestFailed
from gamesrv.net.outbound import client_endpoint
from gamesrv.settings.urls import DEFAULT_PORTS, ascii_host

T = TypeVar("T")

_MOST_BYTES = 256 * 1024
# A body that nobody needs is still read for so long, because a site may log a cut connection as
# an error, or stop the work that it has begun.
_COURTESY_SECONDS = 1


@implementer(IAgentEndpointFactory)
class _OneHost:
    """Has an Agent use one endpoint, made at start-up, for every request."""

    def __init__(self, endpoint: IStreamClientEndpoint) -> None:
        self._endpoint = endpoint

    def endpointForURI(self, uri: object) -> IStreamClientEndpoint:
        return self._endpoint


class _Pool(HTTPConnectionPool):
    # Twisted has no public way to keep each connection, with its host, out of the log.
    class _factory(HTTPConnectionPool._factory):  # type: ignore[misc, valid-type]
        noisy = False


class _Body(Protocol):
    """Reads an answer's body, and hangs up when it is cancelled or has enough."""

    transport: Any

    def __init__(self) -> None:
        self._data = b""
        self.read: Deferred[bytes] = Deferred(lambda _: self.transport.stopProducing())

    def dataReceived(self, data: bytes) -> None:
        room = _MOST_BYTES - len(self._data)
        self._data += data[:room]
        if len(self._data) == _MOST_BYTES:
            self.transport.stopProducing()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if not self.read.called:
            self.read.callback(self._data)


class HttpEndpoint:
    """The `Endpoint` for a URL. A request fails if it has no answer within `seconds`."""

    def __init__(self, reactor: Any, url: str, seconds: float) -> None:
        self._reactor = reactor
        self._seconds = seconds
        self._url = _in_ascii(url)
        parts = urlsplit(url)
        port = parts.port or DEFAULT_PORTS[parts.scheme]
        host = client_endpoint(reactor, str(parts.hostname), port, is_tls=parts.scheme == "https")
        pool = _Pool(reactor, persistent=False)  # type: ignore[no-untyped-call]
        self._agent = Agent.usingEndpointFactory(reactor, _OneHost(host), pool)

    async def __call__(self, body: bytes | None, headers: dict[str, str]) -> bytes:
        deadline = self._reactor.seconds() + self._seconds
        response = await self._wait(self._request(body, headers), deadline)
        reader = _Body()
        response.deliverBody(reader)
        is_success = 200 <= response.code < 300
        if is_success and body is None:
            return await self._wait(reader.read, deadline)
        # Nobody needs this body, so a failure to read it does not matter.
        discarded = reader.read.addTimeout(_COURTESY_SECONDS, self._reactor)
        await discarded.addErrback(lambda _: None)
        if not is_success:
            raise Refused(response.code, _retry_after(response.headers))
        return b""

    def _request(self, body: bytes | None, headers: dict[str, str]) -> Deferred[Any]:
        sent = Headers({"User-Agent": ["gamesrv"]})
        for name, value in headers.items():
            sent.addRawHeader(name, value)
        method = b"GET" if body is None else b"POST"
        producer = None if body is None else FileBodyProducer(BytesIO(body))
        response: Deferred[Any] = self._agent.request(method, self._url, sent, producer)
        return response

    async def _wait(self, step: Deferred[T], deadline: float) -> T:
        """Wait for one step of a request. Whatever goes wrong with it raises RequestFailed."""
        try:
            return await step.addTimeout(max(0, deadline - self._reactor.seconds()), self._reactor)
        except Exception as error:
            if self._reactor.seconds() >= deadline:
                raise RequestFailed(f"no answer within {self._seconds:g} s") from None
            raise RequestFailed(_cause(error)) from None


def _in_ascii(url: str) -> bytes:
    """The URL as a request spells it, with its host in IDNA and the rest percent-encoded."""
    parts = urlsplit(url)
    if not parts.netloc.isascii():
        port = f":{parts.port}" if parts.port else ""
        parts = parts._replace(netloc=ascii_host(str(parts.hostname)) + port)
    return quote(urlunsplit(parts), safe=string.punctuation).encode("ascii")


def _retry_after(headers: Headers) -> int:
    """The seconds in the header Retry-After, or 0 if it has none."""
    text = headers.getRawHeaders(b"Retry-After", [b""])[0].strip()
    return int(text) if re.fullmatch(rb"[0-9]{1,9}", text) else 0


def _cause(error: BaseException) -> str:
    """Names an error by its class, since its message may quote a URL that holds a secret."""
    # Some of Twisted's errors only wrap the failures that caused them.
    for reason in getattr(error, "reasons", ()):
        error = reason.value
    kind = type(error)
    return "TLS failed" if kind.__module__.startswith("OpenSSL") else kind.__name__
