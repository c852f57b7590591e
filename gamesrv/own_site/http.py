"""Requests to the operator's site, bounded in time and in size."""

import functools
from typing import Any

from treq.client import HTTPClient
from twisted.internet.defer import Deferred
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from twisted.web.client import Agent, BrowserLikePolicyForHTTPS, HTTPConnectionPool
from twisted.web.http_headers import Headers

from gamesrv.own_site.endpoint import RequestFailed

_MOST_BYTES = 256 * 1024


class _Policy(BrowserLikePolicyForHTTPS):
    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        # Or each connection would load the system's certificates again, on the reactor.
        self.creatorForNetloc = functools.cache(super().creatorForNetloc)  # type: ignore[method-assign]


class _Pool(HTTPConnectionPool):
    # Twisted has no public way to keep each connection, with its host, out of the log.
    class _factory(HTTPConnectionPool._factory):  # type: ignore[misc, valid-type]
        noisy = False


class _Body(Protocol):
    """Unlike treq's readers, it hangs up when it is cancelled or has enough."""

    transport: Any

    def __init__(self) -> None:
        self._data = b""
        self.read: Deferred[bytes] = Deferred(lambda _: self.transport.stopProducing())

    def dataReceived(self, data: bytes) -> None:
        self._data += data[: _MOST_BYTES - len(self._data)]
        if len(self._data) == _MOST_BYTES:
            self.transport.stopProducing()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if not self.read.called:
            self.read.callback(self._data)


class HttpEndpoint:
    def __init__(self, reactor: Any, url: str, seconds: float) -> None:
        self._reactor, self._url, self._seconds = reactor, url, seconds
        pool = _Pool(reactor, persistent=False)  # type: ignore[no-untyped-call]
        self._client = HTTPClient(Agent(reactor, _Policy(), pool=pool))

    async def __call__(self, body: bytes | None, headers: dict[str, str]) -> bytes:
        began = self._reactor.seconds()
        exchange = Deferred.fromCoroutine(self._exchange(body, headers))
        try:
            status, answer = await exchange.addTimeout(self._seconds, self._reactor)
        except Exception as error:
            is_late = self._reactor.seconds() - began >= self._seconds
            late = f"no answer within {self._seconds:g} s"
            raise RequestFailed(late if is_late else _cause(error)) from None
        if not 200 <= status < 300:
            raise RequestFailed(f"status {status}")
        return answer

    async def _exchange(self, body: bytes | None, headers: dict[str, str]) -> tuple[int, bytes]:
        response = await self._client.request(
            "GET" if body is None else "POST",
            self._url,
            data=body,
            headers=Headers({"User-Agent": ["gamesrv"]} | {k: [v] for k, v in headers.items()}),
            allow_redirects=False,
            unbuffered=True,
        )
        response.deliverBody(reader := _Body())
        return response.code, await reader.read


def _cause(error: BaseException) -> str:
    """By its class, since its words may quote the address."""
    for reason in getattr(error, "reasons", ()):
        error = reason.value
    kind = type(error)
    return "TLS failed" if kind.__module__.startswith("OpenSSL") else kind.__name__
