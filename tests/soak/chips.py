"""Moves chips between profiles while nodes are killed. None may be doubled or lost."""

import json
import random
import signal
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import sqlalchemy as sa

from gamesrv.store.schema import profiles, records
from tests.soak import chips_games
from tests.support.launch import PATIENCE, LineClient, RunningServer
from tests.support.services import PostgreSQL, Redis

GAMES = "table", "casino"
PEOPLE = 6
#: Each person has several, which vie for their profiles.
CONNECTIONS = 2
_RESULTS_PER_KILL = 5


def _visit(client: LineClient, seats: list[int]) -> None:
    """Plays a little somewhere. Whatever is refused, the next visit tries something else."""
    game = random.choice(GAMES)
    worlds = client.request("worlds").get("worlds", [])
    choices = [*seats, *(one["id"] for one in worlds if one["game"] == game and one["open"])]
    if not choices or random.random() < 0.05:
        choices = [client.request("run", game).get("world")]
    client.request("join", random.choice(choices))
    for _ in range(random.randrange(12)):
        client.request("play", "bet")
        time.sleep(0.02)
    if random.random() < 0.8:
        client.request("leave")


def _gamble(ports: Sequence[int], token: str, finishing: threading.Event) -> None:
    """Until told to finish, and then until every seat is given up."""
    deadline = time.monotonic() + 30 * PATIENCE
    while time.monotonic() < deadline:
        with suppress(OSError, EOFError), closing(LineClient(random.choice(ports))) as client:
            client.request("via", "tcp")
            seats = client.request("resume", token, "stay").get("seats")
            if not finishing.is_set():
                _visit(client, seats or [])
            elif seats == []:
                return
            elif seats:
                client.request("join", seats[0])
                client.request("leave")
        time.sleep(0.05)
    raise RuntimeError("A seat could never be given up")


def _register(port: int, name: str) -> str:
    with closing(LineClient(port)) as client:
        client.do("register", name, "soak test")
        return str(client.do("token")["token"])


def _play(servers: Sequence[RunningServer], engine: sa.Engine, kills: int) -> int:
    """Gives how many profiles were in a match at a kill."""

    def count(table: sa.Table, *where: sa.ColumnElement[bool]) -> int:
        with engine.connect() as db:
            return db.scalar(sa.select(sa.func.count()).select_from(table).where(*where)) or 0

    ports, finishing, at_risk = [one.port for one in servers], threading.Event(), 0
    tokens = [_register(ports[0], f"p{n}") for n in range(PEOPLE)] * CONNECTIONS
    with ThreadPoolExecutor(len(tokens)) as threads:
        playing = [threads.submit(_gamble, ports, token, finishing) for token in tokens]
        try:
            for kill in range(kills + 1):
                enough = count(records) + _RESULTS_PER_KILL
                while count(records) < enough and not any(one.done() for one in playing):
                    time.sleep(random.uniform(0, 0.3))
                if kill < kills:
                    (victim := random.choice(servers)).stop(signal.SIGKILL)
                    at_risk += count(profiles, profiles.c.world.is_not(None))
                    victim.start()
        finally:
            finishing.set()
    for one in playing:
        one.result()
    return at_risk


def soak_chips(nodes: int, kills: int) -> list[str]:
    began, options = time.monotonic(), ["--game", chips_games.__file__]
    with ExitStack() as stack:
        url = stack.enter_context(PostgreSQL()).new_database() if nodes > 1 else None
        if url:
            options += "--database", url, "--redis", stack.enter_context(Redis()).url
        servers = [stack.enter_context(RunningServer(*options)) for _ in range(nodes)]
        url = url or f"sqlite:///{servers[0].folder / 'gamesrv.db'}"
        engine = sa.create_engine(url, poolclass=sa.NullPool)
        at_risk = _play(servers, engine, kills)
        with engine.connect() as db:
            rows = db.execute(profiles.select()).all()
    faults = [f"{row.person}'s profile is still in world {row.world}" for row in rows if row.world]
    for game in GAMES:
        stored = [json.loads(row.data) for row in rows if row.game == game and row.data]
        gains = [one["chips"] - chips_games.FIRST_CHIPS for one in stored]
        if sum(gains) or not any(gains):
            faults.append(f"The gains at {game} are {gains}, which make {sum(gains)}")
    if not at_risk:
        faults.append("No profile was in a match at any kill, so the kills have shown nothing")
    print(
        f"Chips on {nodes} node{'s' * (nodes > 1)}: {kills} kills, which met {at_risk} profiles in "
        f"play, {len(faults)} faults, in {time.monotonic() - began:.0f} s"
    )
    return faults
