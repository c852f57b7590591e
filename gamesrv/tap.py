"""`twistd gamesrv`: its options, and the one place where the parts are wired together."""

import functools
import gc
import os
import socket
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import attrs
import sqlalchemy as sa
from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.internet.protocol import Factory, Protocol
from twisted.logger import Logger
from twisted.protocols.tls import TLSMemoryBIOFactory
from twisted.python import usage

from gamesrv.catalog import load_catalog
from gamesrv.mistakes import BrokenGame
from gamesrv.net.sockets import CannotListen, bind_all, lan_address, raise_descriptor_limit
from gamesrv.net.tcp import CommandProtocol, ProxiedCommandProtocol
from gamesrv.net.tls import load_certificate
from gamesrv.net.udp import UdpHub
from gamesrv.net.udp_port import UdpPort
from gamesrv.server.recovery import recover
from gamesrv.server.server import Server
from gamesrv.settings import BadSetting, Settings, load_settings
from gamesrv.store.engine import UnusableDatabase, parse_url, sqlite_file, starting
from gamesrv.store.nodes import LEASE_SECONDS, SqlLeases, cluster_name, enrol, take_over
from gamesrv.store.service import open_database
from gamesrv.web.metrics import metrics_site
from gamesrv.web.site import web_site
from gamesrv.workers import ProcessPool

_FIELDS = {f.name.replace("_", "-"): f for f in attrs.fields(Settings) if "help" in f.metadata}
_BOT_SECONDS = 20
_REPLAY_SECONDS = 60


def _help(field: "attrs.Attribute[Any]") -> str:
    is_list = isinstance(field.default, attrs.Factory)  # type: ignore[arg-type]
    more = " Repeatable." if is_list else f" [default: {field.default}]" if field.default else ""
    return f"{field.metadata['help']}{more}"


class Options(usage.Options):
    synopsis = "[options]"
    optFlags = tuple([name, None, _help(f)] for name, f in _FIELDS.items() if f.type is bool)
    optParameters = (
        ["config", None, None, "A TOML file with any of these settings, and the limits."],
        *([name, None, None, _help(f)] for name, f in _FIELDS.items() if f.type is not bool),
    )

    def __init__(self) -> None:
        usage.Options.__init__(self)
        self.given: dict[str, Any] = {}

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        if name in _FIELDS and value not in (None, 0):
            field = _FIELDS[name]
            is_list = field.type == list[str]
            self.given[field.name] = [*self.given.get(field.name, ()), value] if is_list else value


def makeService(options: Options) -> Service:
    from twisted.internet import reactor

    try:
        return GameService(reactor, load_settings(options["config"], options.given))
    except (BadSetting, BrokenGame, UnusableDatabase, CannotListen) as error:
        sys.exit(f"gamesrv: {error}")


class GameService(Service):
    """Opens nothing until it starts, because twistd forks in between."""

    _log = Logger(namespace="gamesrv")

    def __init__(self, reactor: Any, settings: Settings) -> None:
        self._reactor, self._settings = reactor, settings
        self._url = parse_url(settings.database)
        self._games = load_catalog(settings.game)
        # Workers load them too, after twistd may have changed its folder.
        self._sources = [
            os.path.realpath(s) if s.lower().endswith(".py") else s for s in settings.game
        ]
        self._tls = settings.certificate and load_certificate(settings.certificate, settings.key)
        self._redis: Any = settings.redis and _redis_address(reactor, settings.redis, self._url)
        self._ports: list[Any] = []
        self._parts, self._listeners = ExitStack(), ExitStack()

    def startService(self) -> None:
        Service.startService(self)
        _make_monotonic(self._reactor)
        raise_descriptor_limit(self._settings.limits.connections * 2 + 1024)
        try:
            self._start()
        except BaseException as error:
            self._listeners.close()
            self._parts.close()
            if isinstance(error, UnusableDatabase | CannotListen):
                sys.exit(f"gamesrv: {error}")
            raise
        # What exists by now lasts, so the collector need not look at it again.
        gc.freeze()

    def stopService(self) -> Deferred[None]:
        Service.stopService(self)
        self._listeners.close()
        return Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        with self._parts:
            await self.server.stop()

    def _start(self) -> None:
        reactor, settings = self._reactor, self._settings
        is_node = bool(settings.redis)
        database, store = open_database(
            reactor, self._url, settings.limits, self._parts, is_shared=is_node
        )
        with starting(database.engine) as db:
            node, stored = (enrol(db, LEASE_SECONDS), []) if is_node else take_over(db)
            name = cluster_name(db)
        self.server = server = Server(
            reactor,
            self._games,
            store,
            thinkers=self._pool(max(2, (os.cpu_count() or 1) - 1), _BOT_SECONDS),
            replayers=self._pool(1, _REPLAY_SECONDS),
            limits=settings.limits,
            node=node,
            trusted=settings.trusted,
            takes_registrations=settings.registration == "open",
        )
        host = lan_address() if settings.lan else next(iter(settings.interface), "localhost")
        scheme, bracketed = "https" if self._tls else "http", f"[{host}]" if ":" in host else host
        page = f"{scheme}://{bracketed}:{settings.web_port}"
        self._listen_for_commands(server)
        invite_url = settings.public_url or (page if settings.lan else None)
        self._listen(settings.web_port, web_site(server, settings, invite_url), tls=True)
        if settings.metrics_port:
            self._listen(settings.metrics_port, metrics_site(server), [settings.metrics_interface])
        for world in stored:
            recover(server, world)
        if self._redis:
            self._join_cluster(SqlLeases(database), name, node)
        self._log.info(
            "Listening on {interfaces}: TCP and UDP port {port}, with {worlds} worlds recovered",
            interfaces=" and ".join(settings.interfaces),
            port=settings.port,
            worlds=len(server.worlds),
        )
        self._log.info(
            "To play, open {page} or run: telnet {host} {port}",
            page=settings.public_url or page,
            host=host,
            port=settings.port,
        )

    def _join_cluster(self, leases: SqlLeases, name: str, node: int) -> None:
        from gamesrv.cluster.cluster import RedisCluster

        self.server.cluster = cluster = RedisCluster(self.server, leases, self._redis, name, node)
        # Clients wait in the backlog until this node has met the others.
        for port in self._ports:
            port.stopReading()
        cluster.start().addCallback(
            lambda _: [p.startReading() for p in self._ports if self.running]
        )

    def _listen_for_commands(self, server: Server) -> None:
        settings, hub = self._settings, UdpHub(server)
        commands = functools.partial(CommandProtocol, server)
        self._listen(settings.port, _factory(lambda: commands(is_encrypted=settings.lan)))
        for sock in self._bind(settings.port, socket.SOCK_DGRAM, self._parts):
            self._reactor.addReader(port := UdpPort(sock, hub, server))
            self._listeners.callback(self._reactor.removeReader, port)
        if self._tls:
            self._listen(settings.tls_port, _factory(lambda: commands(is_encrypted=True)), tls=True)
        if settings.proxy_port:
            proxied = functools.partial(ProxiedCommandProtocol, server, settings.proxies)
            self._listen(settings.proxy_port, _factory(proxied))

    def _pool(self, size: int, seconds: float) -> ProcessPool:
        pool = ProcessPool(self._reactor, self._sources, size, seconds)
        self._parts.callback(pool.stop)
        return pool

    def _bind(
        self, port: int, kind: socket.SocketKind, exits: ExitStack, interfaces: Sequence[str] = ()
    ) -> list[socket.socket]:
        is_default = not (interfaces or self._settings.interface)
        interfaces = interfaces or self._settings.interfaces
        return list(bind_all(interfaces, port, kind, exits, optional_ipv6=is_default))

    def _listen(
        self, port: int, factory: Any, interfaces: Sequence[str] = (), *, tls: bool = False
    ) -> None:
        if tls and self._tls:
            factory = TLSMemoryBIOFactory(self._tls, False, factory)
        factory.noisy = False
        # The reactor takes a copy of each socket.
        with ExitStack() as originals:
            for sock in self._bind(port, socket.SOCK_STREAM, originals, interfaces):
                listener = self._reactor.adoptStreamPort(sock.fileno(), sock.family, factory)
                self._listeners.callback(listener.stopListening)
                self._ports.append(listener)


def _redis_address(reactor: Any, redis: str, database: sa.URL) -> Any:
    if sqlite_file(database):
        raise BadSetting("--redis needs a PostgreSQL --database, which all the nodes share")
    try:
        from gamesrv.cluster.bus import RedisAddress
    except ImportError:
        raise BadSetting("--redis needs gamesrv's extra: cluster") from None
    try:
        return RedisAddress.parse(reactor, redis)
    except ValueError as error:
        raise BadSetting(f"--redis: {error}") from None


def _factory(protocol: Callable[[], Protocol]) -> Any:
    factory: Any = Factory.forProtocol(protocol)
    factory.noisy = False
    factory.logPrefix = lambda: "commands"
    return factory


def _make_monotonic(reactor: Any) -> None:
    """The reactor times its calls by the wall clock, whose steps would stop or rush them."""
    offset, monotonic = reactor.seconds() - time.monotonic(), time.monotonic
    reactor.seconds = lambda: monotonic() + offset
