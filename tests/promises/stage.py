"""A server on a Clock, with its users. The same steps and secret always have the same effect."""

import atexit
import random
import secrets
import shutil
import sqlite3
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import sqlalchemy as sa
from twisted.internet.defer import Deferred
from twisted.logger import globalLogPublisher

from gamesrv.engine.versions.loading import by_name, load_versions
from gamesrv.game import chance
from gamesrv.server.housekeeping import keep_house
from gamesrv.server.matchmaking import matchmaker
from gamesrv.store.engine import open_engine, parse_url
from tests.promises import games
from tests.promises.stored import Stored
from tests.promises.users import Person
from tests.server import harness

VERSIONS = by_name([("promises", load_versions(games.__file__))])
GAMES = {name: version.rules for name, version in VERSIONS.items()}
#: Ann is an admin who plays, and root is one who does not.
PLAYERS = "ann", "bob", "cy", "dee"
ADMINS = "ann", "root"
#: Short, so that a sequence meets them, and all different, so that none can pass for another.
LIMITS = {
    "resume_time": 1,
    "sleep_time": 1.5,
    "seat_time": 3,
    "recovery_time": 6,
    "queued_match_time": 9,
    "empty_world_time": 11,
    "waiting_seat_time": 14,
    "tokens_per_user": 3,
}
_FIRST_MOMENT = 1_800_000_000


@cache
def _database():
    """Gives an engine, its file, and a copy of that file with only the accounts in it.

    All sequences share the engine, since it remembers the statements that it has compiled.
    """
    folder = Path(tempfile.mkdtemp(prefix="gamesrv-test-"))
    atexit.register(shutil.rmtree, folder)
    file = folder / "gamesrv.db"
    rig = harness.ServerCase()
    rig.engine = open_engine(parse_url(f"sqlite:///{file}"))
    # No sequence cuts the power.
    sa.event.listen(rig.engine, "connect", lambda db, _: db.execute("PRAGMA synchronous=0"))
    with patch.object(time, "time", lambda: _FIRST_MOMENT):
        rig.restart(games=VERSIONS)
        for name in (*PLAYERS, "root"):
            rig.account(name)
        for name in ADMINS:
            rig.successResultOf(rig.store.accounts.set_admin(name, True))
    rig.engine.dispose()
    return rig.engine, file, shutil.copy(file, folder / "first.db")


@contextmanager
def new_stage(secret):
    """`secret` is a number, from which each match's seed and every other secret follows."""
    engine, file, first = _database()
    for leftover in file.parent.glob(f"{file.name}*"):
        leftover.unlink()
    shutil.copy(first, file)
    public, hidden = random.Random(0), random.Random(secret)
    with ExitStack() as stack:
        stack.callback(engine.dispose)
        stage = Stage(engine, stack.enter_context(closing(sqlite3.connect(file))), secret)
        seeds = SimpleNamespace(token_hex=lambda size: hidden.randbytes(size).hex())
        for owner, name, stand_in in (
            (time, "time", stage.wall_time),
            (chance, "secrets", seeds),
            (secrets, "token_bytes", public.randbytes),
            (secrets, "randbelow", public.randrange),
            # A killed server's queue draws once more, whenever it is collected as garbage.
            (matchmaker, "random", SimpleNamespace(uniform=max)),
        ):
            stack.enter_context(patch.object(owner, name, stand_in))
        globalLogPublisher.addObserver(stage.note_failure)
        stack.callback(globalLogPublisher.removeObserver, stage.note_failure)
        stage.start_server()
        stage.look()
        yield stage


class _HeldThread(harness.Thread):
    """As with a real thread, no job of its can finish before the server has been put together."""

    def __init__(self):
        super().__init__()
        self.is_held = True


class Stage:
    def __init__(self, engine, db, secret):
        self.rig = harness.ServerCase()
        self.rig.engine = engine
        self.rig.clock = None
        self._db = db
        #: The value of each secret that a user types. Even its length depends on the number.
        self.secret = f"s{secret}" * secret
        #: The wall time at which the present server's clock was at zero.
        self.clock_zero = _FIRST_MOMENT
        self.people = {
            name: Person(name, key) for name, key in db.execute("SELECT name, person FROM accounts")
        }
        #: By name. One that has closed stays until the next step.
        self.connections = {}
        #: What the database held before the latest step, and what it holds now.
        self.before = self.now = None
        #: What has happened since the database last caught up, the latest step included:
        #: the commands, the restarts ("clean" or "killed"), and the failures in the log.
        self.acts = []
        self.restarts = []
        self.failures = []
        self._was_caught_up = True

    def wall_time(self):
        return self.clock_zero + (self.rig.clock.seconds() if self.rig.clock else 0)

    def note_failure(self, event):
        if "log_failure" in event:
            self.failures.append(event["log_failure"])

    def start_server(self):
        self.clock_zero = self.wall_time()
        with patch.object(harness, "Thread", _HeldThread):
            self.rig.restart(games=VERSIONS, **LIMITS)
        # The rules also run on releases from before there were chores, to show what they find.
        if chores := getattr(self.rig.server, "chores", None):
            Deferred.fromCoroutine(keep_house(self.rig.clock, chores))
        self.rig.release()

    def take(self, step):
        if self._was_caught_up:
            self.acts = []
            self.restarts = []
            self.failures = []
        self.connections = {one.name: one for one in self.open_connections}
        step.action(self, *step.args)
        self.rig.settle()
        self.look()

    def look(self):
        for connection in self.connections.values():
            connection.receive()
        self.before = self.now
        self.now = Stored(self._db)
        self._was_caught_up = self.is_caught_up

    @property
    def is_caught_up(self):
        """Whether the disk is working, so that the database holds all that has been done."""
        return not (self.rig.disk.is_held or self.rig.disk.is_failing)

    @property
    def open_connections(self):
        return [one for one in self.connections.values() if one.is_open]

    def can_return(self, key):
        """Whether this person has an account, a connection or an unexpired token."""
        if key in self.now.deleted:
            return False
        expiries = [expires for person, expires in self.now.tokens.values() if person == key]
        return (
            key in self.now.accounts
            or any(one.person.key == key for one in self.open_connections)
            or any(expires > self.now.time for expires in expiries)
        )

    def name_of(self, key):
        return next((one.name for one in self.people.values() if one.key == key), key)
