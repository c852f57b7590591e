"""Redis's publish and subscribe, reconnected for as long as it takes. Nothing is stored there."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

import attrs
import txredisapi
from twisted.internet.defer import Deferred
from twisted.internet.protocol import Factory
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gamesrv.net.outbound import client_endpoint

_RETRY_SECONDS = 0.25
_CONNECT_SECONDS = 3


@attrs.frozen
class RedisAddress:
    endpoint: Any
    username: str | None
    password: str | None = attrs.field(repr=False)

    @classmethod
    def parse(cls, reactor: Any, text: str) -> "RedisAddress":
        url = urlsplit(text)
        if url.scheme not in ("redis", "rediss") or not url.hostname:
            raise ValueError("give a URL such as redis://localhost:6379, or rediss:// for TLS")
        is_tls = url.scheme == "rediss"
        endpoint = client_endpoint(reactor, url.hostname, url.port or 6379, is_tls=is_tls)
        return cls(
            endpoint, unquote(url.username or "") or None, unquote(url.password or "") or None
        )


class Bus:
    _log = Logger()

    def __init__(
        self,
        clock: Any,
        address: RedisAddress,
        on_message: Callable[[bytes], None],
        on_change: Callable[[], None],
    ) -> None:
        self._clock, self._address = clock, address
        self._on_message, self._on_change = on_message, on_change
        self._connections: list[Any] = []
        self._running: Deferred[None] | None = None
        self.channels: list[str] = []
        self.is_up = False

    def start(self) -> None:
        self._running = Deferred.fromCoroutine(self._stay_connected())

    def stop(self) -> None:
        running, self._running = self._running, None
        if running:
            running.addErrback(lambda _: None).cancel()

    def reconnect(self) -> None:
        for connection in self._connections:
            # Under TLS, aborting a closed one raises.
            if connection.connected:
                connection.transport.abortConnection()

    def publish(self, channel: str, message: bytes) -> Deferred[object]:
        """While Redis is down, a message is dropped, never queued."""
        done: Deferred[object] = Deferred()
        if self.is_up and self._connections[0].connected:
            self._connections[0].publish(channel, message).addBoth(lambda _: done.callback(None))
        else:
            done.callback(None)
        return done

    async def _stay_connected(self) -> None:
        problem = ""
        while True:
            try:
                await Deferred.fromCoroutine(self._connect()).addTimeout(
                    _CONNECT_SECONDS, self._clock
                )
                self._log.info("Connected to Redis")
                problem, self.is_up = "", True
                self._on_change()
                lost: Deferred[None] = Deferred()
                for connection in self._connections:
                    connection.whenDisconnected().addCallback(_fire, lost)
                await lost
                raise ConnectionError("the connection was lost")
            except Exception as error:
                if self._running and not problem:
                    problem = str(error) or type(error).__name__
                    self._log.error("Cannot reach Redis, and trying again: {why}", why=problem)
            self.reconnect()
            self._connections, self.is_up = [], False
            if not self._running:
                return
            self._on_change()
            await deferLater(self._clock, _RETRY_SECONDS)

    async def _connect(self) -> None:
        address = self._address
        for kind in txredisapi.RedisProtocol, txredisapi.SubscriberProtocol:
            factory = Factory.forProtocol(partial(kind, None, convertNumbers=False))
            # Or each attempt would be logged.
            factory.noisy = False
            connection = await address.endpoint.connect(factory)
            self._connections.append(connection)
            connection.transport.setTcpNoDelay(True)
            if address.password:
                await connection.auth(address.password, address.username)
        # Nobody listens there. A user that may not publish is told so now.
        await self._connections[0].publish(f"{self.channels[0]}:probe", b"")
        connection.messageReceived = lambda pattern, channel, message: self._on_message(message)
        # Redis confirms each channel with a reply of its own.
        for channel in self.channels:
            await connection.subscribe(channel)


def _fire(_: object, deferred: Deferred[None]) -> None:
    if not deferred.called:
        deferred.callback(None)
