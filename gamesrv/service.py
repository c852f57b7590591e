"""The one place where the parts are wired together, started and stopped."""

import os
from collections.abc import Coroutine
from contextlib import ExitStack
from functools import partial
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import attrs
import sqlalchemy as sa
from twisted.application.service import Service
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.protocol import Factory
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gamesrv.bots.workers.pool import ProcessPool
from gamesrv.cluster.messages import PROTOCOL
from gamesrv.engine.importer import is_game_module
from gamesrv.engine.versions.loading import all_sources, by_name, load_versions
from gamesrv.integrations.webhooks import ANSWER_SECONDS, Webhooks
from gamesrv.model.limits import Limits
from gamesrv.model.storage import StoredWorld
from gamesrv.net.listeners import Listeners, most_watched
from gamesrv.net.sockets import CannotListen, exists, lan_address, raise_descriptor_limit
from gamesrv.net.tcp import CommandProtocol, ProxiedCommandProtocol
from gamesrv.net.tls import load_certificate
from gamesrv.net.udp import UdpHub
from gamesrv.net.udp_port import UdpPort
from gamesrv.process import stop_on_signals
from gamesrv.server.commands.dispatcher import Dispatcher
from gamesrv.server.housekeeping import keep_house
from gamesrv.server.reloader import Reloader
from gamesrv.server.runtime.collector import Collector
from gamesrv.server.runtime.monotonic import make_monotonic
from gamesrv.server.runtime.watchdog import Watchdog
from gamesrv.server.server import Server
from gamesrv.server.sessions.admission import Admission
from gamesrv.settings import BadSetting, Settings, is_file
from gamesrv.store.archive import SqlArchive
from gamesrv.store.engine import UnusableDatabase, parse_url, shown, sqlite_file, starting
from gamesrv.store.moderation import read_orders
from gamesrv.store.nodes import (
    LEASE_SECONDS,
    SqlLeases,
    cluster_name,
    enrol,
    take_over,
    until_ousted,
)
from gamesrv.store.service import make_store, open_database
from gamesrv.store.versions import keep_versions, sleepers_versions
from gamesrv.store.webhooks import SqlWebhooks
from gamesrv.web.api import Api
from gamesrv.web.files import WebFiles
from gamesrv.web.health import Health
from gamesrv.web.metrics import metrics_site
from gamesrv.web.site import web_site

if TYPE_CHECKING:
    from gamesrv.cluster.bus import RedisAddress

BOT_SECONDS = 20
REPLAY_SECONDS = 60
# The descriptors that are set aside for the database, the workers, the listeners and the log.
_OWN_DESCRIPTORS = 128
_FLUSH_SECONDS = 0.05


class Exit(SystemExit, Exception):
    """Ends start-up without a traceback.

    Only for an Exception does twistd remove its pid file, and tell the terminal of a daemon.
    """


class GameService(Service):
    """The whole server, as twistd runs it.

    It opens nothing until it starts, because twistd forks between making it and starting it.
    """

    _log = Logger(namespace="gamesrv")

    def __init__(self, reactor: Any, settings: Settings) -> None:
        self._reactor = reactor
        self._settings = settings
        self._url = parse_url(settings.database)
        # Files are named by their whole paths, since twistd may change its folder.
        named = [os.path.abspath(game) if is_file(game) else game for game in settings.game]  # noqa: PTH100
        self._loaded = {source: load_versions(source) for source in all_sources(named)}
        self._games = by_name(self._loaded.items())
        if unknown := sorted(settings.only_games - self._games.keys()):
            known = ", ".join(self._games)
            raise BadSetting(
                f"--only {unknown[0]} is not loaded; choose from {known}, or add its --game"
            )
        certificate = settings.certificate
        self._tls = load_certificate(certificate, settings.key) if certificate else None
        self._redis = _redis_address(reactor, settings.redis, self._url) if settings.redis else None
        self._admission = _admission(reactor, settings)
        self._interfaces = _interfaces(settings)
        #: Stops all that has been started, in reverse order.
        self._parts = ExitStack()
        self._listeners = Listeners(reactor)

    def startService(self) -> None:
        Service.startService(self)
        make_monotonic(self._reactor)
        try:
            with ExitStack() as on_failure:
                on_failure.push(self._parts)
                self._start()
                on_failure.pop_all()
        except (UnusableDatabase, CannotListen) as error:
            raise Exit(str(error)) from None
        collector = Collector(self._reactor)
        collector.start()
        self._parts.callback(collector.stop)
        self._reactor.callWhenRunning(stop_on_signals, self._reactor)

    def stopService(self) -> Deferred[None]:
        Service.stopService(self)
        self._listeners.stop()
        return Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        with self._parts:
            await self.server.stop()
            # Under TLS, the last words leave only on a later turn of the reactor.
            await deferLater(self._reactor, _FLUSH_SECONDS)

    def _start(self) -> None:
        reactor = self._reactor
        settings = self._settings
        limits = self._attainable_limits()

        is_node = bool(settings.redis)
        protocol = PROTOCOL if is_node else None
        database, passwords = open_database(reactor, self._url, limits, self._parts, protocol)
        outbox = SqlWebhooks(database) if settings.webhook.url else None
        store = make_store(database, passwords, limits, outbox.add if outbox else None)
        with starting(database.engine) as db:
            if is_node:
                # A node of a cluster gets its worlds later, by adopting them.
                node = enrol(db, LEASE_SECONDS)
                stored_worlds: list[StoredWorld] = []
            else:
                node, stored_worlds = take_over(db)
            name = cluster_name(db)
            orders = read_orders(db)
            # The versions are stored now, so that records of format 0001 outlast the next edit too.
            keep_versions(db, self._games.values())
            older_versions = sleepers_versions(db, self._games.values())

        bot_processes = max(2, (os.cpu_count() or 1) - 1)
        server = Server(
            reactor,
            self._games,
            store,
            bot_pool=self._pool(bot_processes, BOT_SECONDS),
            replay_pool=self._pool(1, REPLAY_SECONDS),
            limits=limits,
            node=node,
            only=settings.only_games,
            trusted=settings.trusted,
            admission=self._admission,
        )
        self.server = server
        server.moderator.enforce(orders)
        if orders.guests:
            self._log.info("An admin has overruled the setting: guests {now}", now=orders.guests)

        self._webhooks = self._send_webhooks(outbox) if outbox else None
        host, page = self._public_address()
        is_public = settings.public_url or settings.lan
        self._listen(server, invite_url=page if is_public else None)
        watchdog = Watchdog(reactor, limits.game_call_time, is_game_module)
        watchdog.start()
        self._parts.callback(watchdog.stop)
        if settings.reload:
            reloader = Reloader(
                reactor, self._loaded, server.worlds.offer, server.worlds.report_broken
            )
            self._parts.callback(reloader.stop)

        server.worlds.sleepers.load_ahead(older_versions)
        for world in stored_worlds:
            server.worlds.recover(world)
        if self._redis:
            self._join_cluster(self._redis, SqlLeases(database), name, node)
        elif not sqlite_file(self._url):
            ousted = Deferred.fromCoroutine(until_ousted(reactor, SqlLeases(database), node))
            ousted.addCallback(self._give_way)
        self._keep_house(SqlArchive(database))
        self._run_until_stopped(server.moderator.follow_rewordings())
        self._log_start(host, page)

    def _log_start(self, host: str, page: str) -> None:
        server = self.server
        settings = self._settings
        self._log.info(
            "Database {database}; worlds recovered: {worlds}; games: {games}",
            database=shown(self._url),
            worlds=len(server.worlds.by_id),
            games=", ".join(server.catalog.games),
        )
        self._log.info(
            "Listening on {interfaces}: TCP and UDP port {port}, web port {web_port}",
            interfaces=" and ".join(self._interfaces),
            port=settings.port,
            web_port=settings.web_port,
        )
        self._log.info(
            "To play, open {page} or run: telnet {host} {port}",
            page=page,
            host=host,
            port=settings.port,
        )

    def _keep_house(self, archive: SqlArchive) -> None:
        chores = self.server.chores
        if days := self._settings.record_days:
            chores.append(partial(archive.prune, days))
        self._run_until_stopped(keep_house(self._reactor, chores))

    def _run_until_stopped(self, loop: Coroutine[Any, Any, None]) -> None:
        running = Deferred.fromCoroutine(loop)
        running.addErrback(lambda failure: failure.trap(CancelledError))
        self._parts.callback(running.cancel)

    def _give_way(self, _: None) -> None:
        if self.running:
            self._log.error(
                "Stopping, because another server took the database while it was cut off"
            )
            self._reactor.stop()

    def _attainable_limits(self) -> Limits:
        """Gives the limits, with no more connections than there are descriptors for.

        A full server must refuse in words, before the system runs out of descriptors.
        """
        limits = self._settings.limits
        # The web port counts its connections apart.
        allowed = raise_descriptor_limit(2 * limits.connections + _OWN_DESCRIPTORS)
        advice = "raise ulimit -Hn"
        watched = most_watched(self._reactor)
        if watched is not None and watched < allowed:
            allowed = watched
            advice = "use Linux, or on macOS, twistd --reactor kqueue"
        room = max(1, allowed - _OWN_DESCRIPTORS)
        if room >= limits.connections:
            return limits
        self._log.warn("Only {room} connections fit; for more, {advice}", room=room, advice=advice)
        return attrs.evolve(limits, connections=room)

    def _public_address(self) -> tuple[str, str]:
        """The host name and the page's URL to give to players."""
        settings = self._settings
        if url := settings.public_url:
            return str(urlsplit(url).hostname), url
        interface = self._interfaces[0]
        if ip_address(interface).is_unspecified:
            host = lan_address()
        elif settings.interface:
            host = interface
        else:
            host = "localhost"
        scheme = "https" if self._tls else "http"
        host_in_url = f"[{host}]" if ":" in host else host
        return host, f"{scheme}://{host_in_url}:{settings.web_port}"

    def _listen(self, server: Server, invite_url: str | None) -> None:
        settings = self._settings
        listen = self._listeners
        interfaces = self._interfaces
        sessions = server.sessions
        dispatch = partial(Dispatcher, server)
        self._parts.callback(listen.close)

        commands = partial(CommandProtocol, sessions, dispatch)
        # With --lan, the operator trusts the network as if it were encrypted.
        plain = Factory.forProtocol(partial(commands, is_encrypted=settings.lan))
        listen.tcp("Commands", interfaces, settings.port, plain)
        hub = UdpHub(sessions, server.worlds.play)
        listen.udp(interfaces, settings.port, lambda sock: UdpPort(sock, hub, sessions))

        files = WebFiles(server.catalog, settings.site_title)
        api = Api(
            server.catalog,
            server.worlds,
            server.lobby,
            server.store,
            server.replays,
            invite_url,
            lambda: settings.site | {"guests": sessions.admission.guests},
        )
        health = Health(server.clock, server.committer, server.store.journals, server.peers)
        page = web_site(sessions, dispatch, settings, files, api, health)
        listen.tcp("Web", interfaces, settings.web_port, page, self._tls)

        if self._tls:
            secure = Factory.forProtocol(partial(commands, is_encrypted=True))
            listen.tcp("Commands", interfaces, settings.tls_port, secure, self._tls)
        if settings.proxy_port:
            protocol = partial(ProxiedCommandProtocol, sessions, dispatch, settings.proxies)
            proxied = Factory.forProtocol(protocol)
            listen.tcp("Proxied commands", interfaces, settings.proxy_port, proxied)
        if settings.metrics_port:
            metrics = metrics_site(server.node, settings, self._webhooks)
            listen.tcp("Metrics", [settings.metrics_interface], settings.metrics_port, metrics)

    def _join_cluster(self, redis: "RedisAddress", leases: SqlLeases, name: str, node: int) -> None:
        from gamesrv.cluster.cluster import RedisCluster

        cluster = RedisCluster(self.server.node, leases, redis, name, node)
        self.server.peers.join(cluster)
        self.server.visits.start()
        # Clients wait until this node has met the others.
        self._listeners.pause()
        cluster.start().addCallback(lambda _: self._listeners.resume())

    def _send_webhooks(self, outbox: SqlWebhooks) -> Webhooks:
        from gamesrv.integrations.http import HttpEndpoint

        webhook = self._settings.webhook
        receiver = HttpEndpoint(self._reactor, str(webhook.url), ANSWER_SECONDS)
        webhooks = Webhooks(self._reactor, outbox, self.server.catalog, receiver, webhook.key)
        webhooks.start(is_alone=not self._redis)
        self._parts.callback(webhooks.stop)
        return webhooks

    def _pool(self, size: int, seconds: float) -> ProcessPool:
        pool = ProcessPool(self._reactor, size, seconds)
        self._parts.callback(pool.stop)
        return pool


def _interfaces(settings: Settings) -> list[str]:
    """Gives the addresses to listen on. A default one for IPv6 is left out where IPv6 is off."""
    if settings.interface:
        return settings.interfaces
    return [address for address in settings.interfaces if ":" not in address or exists(address)]


def _admission(reactor: Any, settings: Settings) -> Admission:
    jwt = settings.jwt
    verify = None
    if jwt.is_on:
        from gamesrv.integrations.http import HttpEndpoint
        from gamesrv.integrations.keys import FETCH_SECONDS, KeySet
        from gamesrv.integrations.tokens import Tokens

        keys = None
        if jwt.keys_url:
            keys = KeySet(reactor, HttpEndpoint(reactor, jwt.keys_url, FETCH_SECONDS))
        verify = Tokens(jwt, keys).verify
    return Admission(
        settings.registration == "open",
        verify,
        settings.passwords != "off",
        settings.guests,
    )


def _redis_address(reactor: Any, redis: str, database: sa.URL) -> "RedisAddress":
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
