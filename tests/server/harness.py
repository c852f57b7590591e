"""A whole Server on a Clock, with the real SQLite store run in the test's own thread."""

import re
import shutil
import sqlite3
import tempfile
from functools import partial
from ipaddress import ip_network
from pathlib import Path

import argon2
import sqlalchemy as sa
from twisted.internet.defer import Deferred, execute, fail
from twisted.internet.task import Clock
from twisted.logger import formatEvent, globalLogPublisher
from twisted.trial.unittest import SynchronousTestCase

from gamesrv.engine.versions.loading import all_sources, by_name, load_versions
from gamesrv.model.limits import Limits
from gamesrv.net.udp import UdpHub
from gamesrv.server.commands.dispatcher import Dispatcher
from gamesrv.server.server import Server
from gamesrv.server.sessions.admission import Admission
from gamesrv.store.database import Database
from gamesrv.store.engine import writing
from gamesrv.store.moderation import read_orders
from gamesrv.store.nodes import take_over
from gamesrv.store.passwords import Passwords
from gamesrv.store.service import make_store
from gamesrv.store.versions import keep_versions, sleepers_versions
from tests.server.clients import Client
from tests.server.consistency import check_consistency
from tests.server.database import open_copy

VERSIONS = by_name((one, load_versions(one)) for one in all_sources(["tests.server.games"]))
GAMES = {name: version.rules for name, version in VERSIONS.items()}
OPEN_TO_ALL = Admission()
PASSWORD = "open sesame"
CHEAP_HASHER = argon2.PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)


class Thread:
    """Stands in for a pool of threads or processes. Its jobs run at once, unless held."""

    def __init__(self):
        self.is_held = self.is_failing = False
        self._jobs = []

    def run(self, function, *args):
        if self.is_failing:
            cause = sqlite3.OperationalError("database or disk is full")
            return fail(sa.exc.OperationalError("", None, cause))
        if not self.is_held:
            return execute(function, *args)
        self._jobs.append(turn := Deferred())
        return turn.addCallback(lambda _: function(*args))

    def step(self):
        self._jobs.pop(0).callback(None)

    def release(self):
        self.is_held = self.is_failing = False
        while self._jobs:
            self.step()


def temporary_folder(case):
    folder = Path(tempfile.mkdtemp(prefix="gamesrv-test-"))
    case.addCleanup(shutil.rmtree, folder)
    return folder


class ServerCase(SynchronousTestCase):
    def setUp(self):
        self.file = temporary_folder(self) / "gamesrv.db"
        self.engine = open_copy(self.file, VERSIONS.values())
        self.addCleanup(self.engine.dispose)
        self.logged = []
        observer = lambda event: self.logged.append(formatEvent(event))  # noqa: E731
        globalLogPublisher.addObserver(observer)
        self.addCleanup(globalLogPublisher.removeObserver, observer)
        self.restart()

    def tearDown(self):
        check_consistency(self.server)

    def restart(self, *, games=VERSIONS, trust=(), admission=OPEN_TO_ALL, **limits):
        """As after SIGKILL: only the database is left."""
        self.clock, limits = Clock(), Limits(**limits)
        self.disk, self.hasher, self.workers = Thread(), Thread(), Thread()
        passwords = Passwords(self.hasher.run, limits.waiting_passwords, CHEAP_HASHER)
        self.store = make_store(Database(self.engine, execute, self.disk.run), passwords, limits)
        with writing(self.engine) as db:
            node, stored = take_over(db)
            keep_versions(db, games.values())
            older = sleepers_versions(db, games.values())
            orders = read_orders(db)
        self.server = Server(
            self.clock,
            games,
            self.store,
            bot_pool=self.workers,
            replay_pool=self.workers,
            limits=limits,
            node=node,
            trusted=[ip_network(network) for network in trust],
            admission=admission,
        )
        self.server.moderator.enforce(orders)
        self.entrance = self.server.sessions, partial(Dispatcher, self.server)
        self.hub = UdpHub(self.server.sessions, self.server.worlds.play)
        self.server.worlds.sleepers.load_ahead(older)
        for world in stored:
            self.server.worlds.recover(world)
        self.settle()

    def stop(self):
        """As on SIGTERM."""
        stopped = Deferred.fromCoroutine(self.server.stop())
        self.settle()
        return stopped

    def settle(self):
        # No two things happen at the very same time.
        self.clock.advance(1e-9)

    def wait(self, seconds):
        """Every call runs when it is due."""
        end = self.clock.seconds() + seconds
        while (now := self.clock.seconds()) < end:
            dues = [call.getTime() for call in self.clock.getDelayedCalls()]
            self.clock.advance(min(max(min(dues, default=end) - now, 0), end - now) + 1e-9)

    def release(self):
        for thread in self.disk, self.hasher, self.workers:
            thread.release()
        self.settle()

    def rows(self, table):
        with self.engine.begin() as db:
            return db.execute(sa.text(f"SELECT * FROM {table}")).all()

    def sql(self, statement):
        with writing(self.engine) as db:
            db.execute(sa.text(statement))

    # Clients.

    def connect(self, host="127.0.0.1", *, is_encrypted=False):
        return Client(self, host, is_encrypted)

    def telnet(self, name, host="127.0.0.1"):
        """A guest who reads text, and plays on the command connection."""
        client = self.connect(host)
        self.assertEqual(client.send(f"guest {name}", "via tcp"), ["ok", "ok"])
        return client

    def program(self, *login, host="127.0.0.1"):
        client = self.connect(host, is_encrypted=True)
        client.do("via", "tcp")
        client.login = client.do(*login)
        return client

    def guest(self, name, host="127.0.0.1"):
        return self.program("guest", name, host=host)

    def guests(self, names):
        return [self.guest(name) for name in names.split()]

    def account(self, name):
        return self.program("register", name, PASSWORD)

    def again(self, name):
        return self.program("auth", name, PASSWORD)

    def admin(self):
        client = self.account("root")
        self.successResultOf(self.store.accounts.set_admin("root", True))
        return client

    # Worlds.

    def seat(self, run, *players):
        """The first makes the world, and all join it. Gives its number."""
        world = players[0].do("run", *run.split())["world"]
        for player in players:
            player.do("join", world, *re.findall(r"password=(\S+)", run))
        return world

    def begin(self, run, *players):
        world = self.seat(run, *players)
        for player in players:
            player.do("ready")
        return world

    def begin_queued(self, game, *players):
        for player in players:
            player.do("match", game)
        self.wait(0 if players[0].session.world else 9)
        for player in players:
            player.do("ready")
        return players[0].session.world.id

    def details(self, world):
        return self.server.worlds.by_id[world].details()

    def phase(self, world):
        return self.details(world)["phase"] if world in self.server.worlds.by_id else "gone"

    def seated(self, world):
        return [seat["name"].removesuffix(" (guest)") for seat in self.details(world)["seats"]]

    def game(self, world):
        return self.server.worlds.by_id[world].live.match.game
