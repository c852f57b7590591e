"""Exporting, voiding, deleting and pruning among many records, while a match is played."""

import contextlib
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from gamesrv.load.failure import LoadFailed
from scripts.bench.wide.archive import PASSWORD, database_of, stopped_with_records
from scripts.bench.wide.lifecycle import restart
from scripts.bench.wide.stage import Run, Stage, staged
from tests.support.launch import LineClient, RunningServer

_PATIENCE = 1800


def _command(server: RunningServer, line: str) -> subprocess.Popen[bytes]:
    words, nothing = [sys.executable, "-m", "gamesrv", *line.split()], subprocess.DEVNULL
    return subprocess.Popen(words, cwd=server.folder, stdin=nothing, stdout=nothing)


def _time(stage: Stage, what: str, interface: str, is_done: Callable[[], bool]) -> None:
    """Meanwhile a guest closes worlds, which waits for the disk as a move does."""
    with contextlib.closing(LineClient(stage.server.port)) as player:
        player.do("guest", "player")
        with stage.timing(what, interface) as timing:
            longest, deadline = 0.0, time.monotonic() + _PATIENCE
            while not is_done() and time.monotonic() < deadline:
                world, began = player.do("run", "rps")["world"], time.perf_counter()
                player.do("kill", world)
                longest = max(longest, time.perf_counter() - began)
                stage.poller.run(0.05)
            timing.note = f"a write waited {longest * 1000:.0f} ms at most"


def _time_request(stage: Stage, what: str, name: str, line: str) -> None:
    with contextlib.closing(LineClient(stage.server.port)) as client, ThreadPoolExecutor() as pool:
        client.do("auth", name, PASSWORD)
        client.socket.settimeout(_PATIENCE)
        _time(stage, what, "JSON", (reply := pool.submit(client.do, *line.split())).done)
        reply.result()


def upkeep(run: Run) -> None:
    """The account `regular` has played a tenth of the matches, and `player5` and others twenty."""
    count = max(run.size, 100)
    with stopped_with_records(count) as server:
        with database_of(server) as db:
            db.exec_driver_sql("UPDATE accounts SET is_admin = 1 WHERE name = 'rare'")
            aged = "finished - 86400 * iif(id <= ?, 20, 10)"
            db.exec_driver_sql(f"UPDATE records SET finished = {aged}", (count // 10,))
        restart(server)
        with staged(run, server) as stage:
            for what, name, line in (
                ("export, a regular's first part", "regular", "export"),
                ("void a usual account", "rare", "void player5"),
                ("void a regular", "rare", "void regular"),
                ("delete a regular", "regular", f"delete regular {PASSWORD}"),
            ):
                _time_request(stage, what, name, line)
            for what, line in (
                ("delete a usual account", "user delete player6"),
                ("export all records", "records export"),
                ("prune a tenth", "records prune 15"),
            ):
                with _command(server, line) as process:
                    _time(stage, what, "shell", lambda: process.poll() is not None)
                if process.returncode:
                    raise LoadFailed(f"gamesrv {line} has failed")
