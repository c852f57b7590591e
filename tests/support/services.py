"""A throw-away Redis and PostgreSQL on loopback, for tests and benchmarks."""

import abc
import importlib.util
import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

import sqlalchemy as sa

from tests.support.launch import HOST, PATIENCE, free_port


def _program(name: str) -> str | None:
    # Debian keeps PostgreSQL's programs off the PATH.
    folders = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    return shutil.which(name, path=os.pathsep.join([*folders, os.environ["PATH"]]))


def missing() -> str | None:
    """Why these cannot run here, if so."""
    absent = [name for name in ("redis-server", "initdb", "postgres") if not _program(name)]
    absent += [name for name in ("psycopg", "txredisapi") if not importlib.util.find_spec(name)]
    return f"The cluster's tests need {', '.join(absent)}" if absent else None


class _Service(abc.ABC):
    process: subprocess.Popen[bytes]
    stop_signal = signal.SIGKILL

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="gamesrv-"))
        self.port = free_port()

    @abc.abstractmethod
    def start(self) -> Self: ...

    def stop(self) -> None:
        self.process.send_signal(self.stop_signal)
        self.process.wait(PATIENCE)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def _spawn(self, name: str, *args: str, user: str | None = None) -> subprocess.Popen[bytes]:
        with (self.folder / "log").open("ab") as log:
            command = [_program(name) or name, *args]
            return subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, user=user)

    def _wait_for(self, probe: Callable[[], object]) -> Self:
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and self.process.poll() is None:
            try:
                probe()
            except (OSError, sa.exc.OperationalError):
                time.sleep(0.05)
            else:
                return self
        raise RuntimeError((self.folder / "log").read_text())


class Redis(_Service):
    """It saves nothing, so it is empty whenever it starts."""

    password = "not a secret"

    @property
    def url(self) -> str:
        return f"redis://:{self.password.replace(' ', '%20')}@{HOST}:{self.port}"

    def start(self) -> Self:
        options = "--bind", HOST, "--port", str(self.port), "--save", ""
        self.process = self._spawn("redis-server", *options, "--requirepass", self.password)
        return self._wait_for(lambda: socket.create_connection((HOST, self.port)).close())


class PostgreSQL(_Service):
    stop_signal = signal.SIGINT
    _numbers = itertools.count()

    def start(self) -> Self:
        # It refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(self.folder, user)
        if not (self.folder / "data").exists():
            options = "-D", "data", "-U", "gamesrv", "-A", "trust", "-E", "UTF8", "--no-sync"
            self._spawn("initdb", *options, "--no-locale", user=user).wait()
        where = "-h", HOST, "-p", str(self.port), "-k", str(self.folder)
        self.process = self._spawn("postgres", "-D", "data", *where, user=user)
        return self._wait_for(lambda: self._execute("SELECT 1"))

    def new_database(self, encoding: str = "UTF8") -> str:
        """The URL of an empty one."""
        name = f"gamesrv{next(self._numbers)}"
        self._execute(f"CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0")
        return self._url(name)

    def _url(self, name: str) -> str:
        return f"postgresql+psycopg://gamesrv@{HOST}:{self.port}/{name}"

    def _execute(self, statement: str) -> None:
        url = self._url("postgres")
        engine = sa.create_engine(url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            connection.exec_driver_sql(statement)
