"""Looking things up in a large database, and seeking in a long replay."""

import contextlib
import random
from collections.abc import Iterator

import sqlalchemy as sa

from gamesrv.engine.simulation import Simulation
from gamesrv.engine.versions.loading import plain_version
from gamesrv.games.puyo.game import Puyo
from gamesrv.load.failure import LoadFailed
from gamesrv.model.storage import LAST_PAGE, PAGE_SIZE, Finished
from gamesrv.store import schema
from gamesrv.store.records import add_record
from scripts.bench.arena import SPEEDS, Arena
from scripts.bench.contenders import our_server, pinned
from scripts.bench.wide.lifecycle import restart
from scripts.bench.wide.stage import Run, Timing, staged
from scripts.bench.workloads import INPUT_RATE
from tests.support.launch import LineClient, RunningServer

PASSWORD = "a-long-password"
_RECORDS_PER_ACCOUNT = 10
# Above any number that the server gives a world meanwhile.
_FAR_WORLD = 10**9


@contextlib.contextmanager
def database_of(server: RunningServer) -> Iterator[sa.Connection]:
    engine = sa.create_engine(f"sqlite:///{server.folder / 'gamesrv.db'}")
    try:
        with engine.begin() as db:
            db.exec_driver_sql("PRAGMA cache_size = -500000")
            yield db
    finally:
        engine.dispose()


def _play_rated_match(server: RunningServer) -> None:
    clients = [LineClient(server.port), LineClient(server.port)]
    for name, client in zip(("regular", "rare"), clients, strict=True):
        client.do("register", name, PASSWORD)
        client.do("via", "tcp")
        client.do("match", "rps")
    for client in clients:
        client.event("start")
        client.do("ready")
    clients[0].do("leave")
    if not clients[1].event("result")["ratings"]:
        raise LoadFailed("The match to be copied was not rated")
    for client in clients:
        client.close()


def multiply(db: sa.Connection, table: sa.Table, first: int, last: int, **changes: str) -> None:
    """Copy a table's first row for each n from first to last, with some columns given as SQL."""
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    values = ", ".join(changes.get(column.name, f'"{column.name}"') for column in table.columns)
    db.exec_driver_sql(
        f"WITH RECURSIVE counted(n) AS (SELECT {first} UNION ALL "
        f"SELECT n + 1 FROM counted WHERE n < {last}) "
        f"INSERT INTO {table.name} ({names}) SELECT {values} "
        f"FROM counted, (SELECT * FROM {table.name} ORDER BY rowid LIMIT 1)"
    )


def _fill(db: sa.Connection, records: int, accounts: int) -> None:
    """The account `regular` has played a tenth of the matches, and `rare` only the oldest."""
    name = "'player' || n"
    person = "'account:' || n"
    multiply(db, schema.accounts, 3, accounts, id="n", name=name, name_key=name, person=person)
    multiply(db, schema.ratings, 3, accounts, account="n", shown="1000 + n * 7919 % 1000")
    multiply(db, schema.records, 2, records, id="n", world=f"n + {_FAR_WORLD}")
    others = accounts - 2
    people = f"iif(n % 10, 3 + n % {others}, 1)", f"3 + (n + 1) % {others}"
    for seat, account in enumerate(people):
        person = f"'account:' || ({account})"
        multiply(db, schema.participants, 2, records, record="n", seat=str(seat), person=person)


@contextlib.contextmanager
def stopped_with_records(count: int) -> Iterator[RunningServer]:
    with pinned(our_server()) as server:
        _play_rated_match(server)
        server.stop()
        with database_of(server) as db:
            _fill(db, count, count // _RECORDS_PER_ACCOUNT)
        yield server


def records(run: Run) -> None:
    count = max(run.size, 100)
    accounts = count // _RECORDS_PER_ACCOUNT
    with stopped_with_records(count) as server:
        run.report(Timing("start, with many records", "", run.size, restart(server)))
        with staged(run, server) as stage:
            for where, page in ("first", 1), ("last", max(1, accounts // PAGE_SIZE)):
                path = f"/api/rankings/rps?page={page}"
                stage.look_up(f"ranking, {where} page", f"ranking rps {page}", path)
            for what, name, page in (
                ("everyone, first page", "*", 1),
                ("everyone, last page", "*", count // PAGE_SIZE),
                ("a regular, first page", "regular", 1),
                ("a regular, last page", "regular", max(1, count // 10 // PAGE_SIZE)),
                ("one old match", "rare", 1),
            ):
                page = min(page, LAST_PAGE)
                path = f"/api/records?player={name.strip('*')}&page={page}"
                stage.look_up(f"history of {what}", f"history {name} {page}", path)
            stage.look_up("a regular's page", "player regular", "/api/players/regular")
            stage.look_up("one record", f"record {count // 2}", f"/api/records/{count // 2}")


def _arena_match(seconds: int) -> Simulation:
    match = Simulation(Arena)
    for _ in range(seconds * INPUT_RATE):
        for seat in 0, 1:
            match.play(seat, random.choice(list(SPEEDS)))
        match.advance(1 / INPUT_RATE)
    return match


def _puyo_match(seconds: int) -> Simulation:
    match = Simulation(Puyo, seed="wide", players=2)
    match.autoplay({0: "normal", 1: "normal"}, seconds=seconds)
    return match


def replay(run: Run) -> None:
    """The size is the match's seconds, unless it ends sooner. It is played offline, to be quick."""
    matches = _arena_match(run.size), _puyo_match(run.size)
    with pinned(our_server()) as server:
        server.stop()
        with database_of(server) as db:
            for world, match in enumerate(matches, _FAR_WORLD):
                match.leave(0)
                names = [player.name for player in match.players]
                record, version = match.record(), plain_version(match.rules)
                finished = Finished(world, 1, record, [None, None], names, False, False, version)
                add_record(db, finished, b"")
        restart(server)
        with staged(run, server) as stage:
            stage.ask_all(stage.connect("JSON", 1), "replay 2")  # Starts the worker.
            for id, match in enumerate(matches, 1):
                what = f"{match.rules.__name__} of {match.match.state.now:.0f} s"
                path = f"/api/records/{id}/replay?from="
                stage.look_up(f"replay {what}, start", f"replay {id} 1", f"{path}1")
                last = match.match.state.ticks
                stage.look_up(f"replay {what}, end", f"replay {id} {last}", f"{path}{last}")
