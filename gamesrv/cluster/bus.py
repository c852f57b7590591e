"""Redis's publish and subscribe, reconnected for as long as it takes. Nothing is stored there."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

import attrs
import txredisapi
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime, IStreamClientEndpoint
from twisted.internet.protocol import Factory
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gamesrv.net.outbound import client_endpoint

_RETRY_SECONDS = 0.25
_CONNECT_SECONDS = 3


@attrs.frozen
class RedisAddress:
    endpoint: IStreamClientEndpoint
    username: str | None
    password: str | None = attrs.field(repr=False)

    @classmethod
    def parse(cls, reactor: Any, text: str) -> "RedisAddress":
        url = urlsplit(text)
        if url.scheme not in ("redis", "rediss") or not url.hostname:
            raise ValueError("give a URL such as redis://localhost:6379, or rediss:// for TLS")
        is_tls = url.scheme == "rediss"
        endpoint = client_endpoint(reactor, url.hostname, url.port or 6379, is_tls=is_tls)
        username = unquote(url.username) if url.username else None
        password = unquote(url.password) if url.password else None
        return cls(endpoint, username, password)


class Bus:
    """Two connections to Redis: one publishes, and one listens to this node's channels."""

    _log = Logger()

    def __init__(self, clock: IReactorTime, address: RedisAddress) -> None:
        self._clock = clock
        self._address = address
        self._channels: list[str] = []
        #: The one that publishes is first.
        self._connections: list[Any] = []
        self._running: Deferred[None] | None = None
        self.is_up = False

    def start(
        self,
        channels: list[str],
        on_message: Callable[[bytes], None],
        on_change: Callable[[], None],
    ) -> None:
        """Begin to connect. `on_change` is called after each attempt, and after each loss."""
        self._channels = channels
        self._running = Deferred.fromCoroutine(self._stay_connected(on_message, on_change))

    def stop(self) -> None:
        running = self._running
        self._running = None
        if running:
            running.addErrback(lambda _: None)
            running.cancel()

    def switch_to(self, channels: list[str]) -> None:
        """Listen to these channels instead, on new connections."""
        self._channels = channels
        self.reconnect()

    def reconnect(self) -> None:
        """Cut both connections. They are made anew shortly, unless the bus has stopped."""
        for connection in self._connections:
            # Under TLS, aborting a closed connection raises.
            if connection.connected:
                connection.transport.abortConnection()

    def publish(self, channel: str, message: bytes) -> Deferred[object]:
        """Send a message, or drop it while Redis is down. The result never fails."""
        done: Deferred[object] = Deferred()
        if self.is_up and self._connections[0].connected:
            self._connections[0].publish(channel, message).addBoth(lambda _: done.callback(None))
        else:
            done.callback(None)
        return done

    async def _stay_connected(
        self, on_message: Callable[[bytes], None], on_change: Callable[[], None]
    ) -> None:
        is_outage_logged = False
        while True:
            try:
                connecting = Deferred.fromCoroutine(self._connect(on_message))
                await connecting.addTimeout(_CONNECT_SECONDS, self._clock)
                self._log.info("Connected to Redis")
                is_outage_logged = False
                self.is_up = True
                on_change()
                lost: Deferred[None] = Deferred()
                for connection in self._connections:
                    connection.whenDisconnected().addCallback(_fire_once, lost)
                await lost
                raise ConnectionError("the connection was lost")
            except Exception as error:
                if self._running and not is_outage_logged:
                    is_outage_logged = True
                    why = str(error) or type(error).__name__
                    self._log.error("Cannot reach Redis, and trying again: {why}", why=why)
            self.reconnect()
            self._connections = []
            self.is_up = False
            if not self._running:
                return
            on_change()
            await deferLater(self._clock, _RETRY_SECONDS)

    async def _connect(self, on_message: Callable[[bytes], None]) -> None:
        publisher = await self._open(txredisapi.RedisProtocol)
        subscriber = await self._open(txredisapi.SubscriberProtocol)
        # Nobody listens to this channel. A Redis user that may not publish is refused here, early.
        await publisher.publish(f"{self._channels[0]}:probe", b"")
        subscriber.messageReceived = lambda pattern, channel, message: on_message(message)
        # Redis confirms each channel with a reply of its own.
        for channel in self._channels:
            await subscriber.subscribe(channel)

    async def _open(self, protocol_class: type) -> Any:
        """Open one connection, and log in on it."""
        address = self._address
        factory = Factory.forProtocol(partial(protocol_class, None, convertNumbers=False))
        # A noisy factory would log each attempt.
        factory.noisy = False
        connection: Any = await address.endpoint.connect(factory)
        self._connections.append(connection)
        connection.transport.setTcpNoDelay(True)
        if address.password:
            await connection.auth(address.password, address.username)
        return connection


def _fire_once(_: object, deferred: Deferred[None]) -> None:
    if not deferred.called:
        deferred.callback(None)
