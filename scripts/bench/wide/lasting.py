"""Many sleeping matches, and many high scores."""

import random
import statistics
import time
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from gamesrv.load.failure import LoadFailed
from gamesrv.model.storage import ASLEEP, LAST_PAGE, PAGE_SIZE
from gamesrv.store import schema
from gamesrv.store.scores import week_of
from scripts.bench.contenders import our_server, pinned
from scripts.bench.line_player import LinePlayer
from scripts.bench.processes import Processes
from scripts.bench.wide.archive import database_of, multiply
from scripts.bench.wide.lifecycle import restart
from scripts.bench.wide.stage import Run, Timing, staged
from tests.support.launch import PATIENCE, RunningServer

_EXAMPLE = str(Path(__file__).parents[2] / "examples/connect_four.py")
_WAKINGS = 100


def _put_one_to_sleep(server: RunningServer) -> None:
    with closing(LinePlayer(server.port)) as ann, closing(LinePlayer(server.port)) as bob:
        for name, client in ("ann", ann), ("bob", bob):
            client.do("register", name, "a-long-password")
            client.do("via", "tcp")
        world = ann.do("run", "four")["world"]
        for client in ann, bob:
            client.do("join", world)
        for client, column in zip([ann, bob] * 6, "112233556677", strict=True):
            client.play(column, wait=True)
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        time.sleep(0.5)
        with database_of(server) as db:
            if db.scalar(sa.select(schema.worlds.c.node)) == ASLEEP:
                return
    raise LoadFailed("The match to be copied did not fall asleep")


def _start(run: Run, server: RunningServer, what: str) -> None:
    seconds = restart(server)
    time.sleep(2)
    megabytes = Processes([server.process.pid]).resident_bytes() / 2**20
    run.report(Timing(what, "", run.size, seconds, note=f"{megabytes:.1f} MB"))


def sleepers(run: Run) -> None:
    with pinned(our_server("--game", _EXAMPLE)) as server:
        server.stop()
        _start(run, server, "start, with no sleeping match")
        _put_one_to_sleep(server)
        server.stop()
        with database_of(server) as db:
            multiply(db, schema.worlds, 2, run.size, id="n")
            multiply(db, schema.journal_parts, 2, run.size, id="n + 1000", world="n")
            for seat in "ab":
                multiply(db, schema.seats, 2, run.size, world="n", person=f"'{seat}' || n")
        _start(run, server, "start, with sleeping matches")
        worlds = random.sample(range(1, run.size + 1), min(run.size, _WAKINGS))
        with staged(run, server) as stage:
            [caller], times = stage.guests("JSON", 1), []
            with stage.timing(f"wake {len(worlds)} in turn, by watching", "JSON") as timing:
                for world in worlds:
                    began = time.perf_counter()
                    stage.ask_all([caller], f"watch {world}")
                    times.append(1000 * (time.perf_counter() - began))
                timing.note = f"median {statistics.median(times):.1f} ms, most {max(times):.1f}"
            stage.ask_all([ann := stage.connect("JSON", 1)[0]], "auth ann a-long-password")
            with stage.timing("seats", "JSON"):
                stage.ask_all([ann], "seats")
            stage.look_up("worlds, beside the sleeping", "worlds", "/api/worlds")


def scores(run: Run) -> None:
    with pinned(our_server()) as server:
        server.stop()
        with database_of(server) as db:
            first = {"person": "", "game": "rps", "name": "", "score": 0, "posted": 0}
            db.execute(schema.scores.insert(), first | {"is_weekly": False, "week": 0})
            each = {"person": "'guest:' || n", "name": "'p' || n", "score": "n * 7919 % 100003"}
            multiply(db, schema.scores, 2, run.size, **each)
            week = str(week_of(time.time()))
            multiply(db, schema.scores, 1, run.size, **each, is_weekly="1", week=week)
        restart(server)
        with staged(run, server) as stage:
            last = min(LAST_PAGE, max(1, run.size // PAGE_SIZE))
            for period, page in ("all", 1), ("week", 1), ("all", last):
                path = f"/api/scores/rps?period={period}&page={page}"
                stage.look_up(f"scores, {period}, page {page}", f"scores rps {period} {page}", path)
