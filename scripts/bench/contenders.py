"""A server with its crowd, and how two of them are measured in turn."""

import contextlib
import gc
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import attrs

from gamesrv.load.client import Endpoint
from gamesrv.load.crowd import Crowd, Guests, Stretch, Workload
from gamesrv.load.network import Network
from gamesrv.load.poller import Poller
from scripts.bench.peer_clients import seat_on_boardgame, seat_on_colyseus
from scripts.bench.peer_servers import running_peer
from scripts.bench.processes import Processes, on_server_core
from tests.support.launch import HOST, RunningServer

# After a thaw, overdue timers fire and caches refill. None of that is counted.
_SETTLING = 0.25
_GAMES = "arena.py", "turns.py", "blobs.py", "../examples/shooter.py"
_PEERS = {
    "Colyseus": ("colyseus.js", seat_on_colyseus),
    "boardgame.io": ("boardgame.cjs", seat_on_boardgame),
}


@attrs.frozen
class Window:
    stretch: Stretch
    cpu: float
    clients: int

    @property
    def utilisation(self) -> float:
        return self.cpu / self.stretch.seconds


@attrs.frozen
class Contender:
    name: str
    #: All whose CPU counts, such as every node of a cluster and its Redis.
    processes: Processes
    crowd: Crowd
    #: Fills so many more worlds.
    seat: Callable[[int], None]

    def warm_up(self, worlds: int, seconds: float) -> None:
        self.seat(worlds)
        self.crowd.begin()
        self.crowd.poller.run(seconds)

    def window(self, seconds: float) -> Window:
        # A collection in the generator would pass for a gap between frames.
        gc.disable()
        try:
            before = self.processes.cpu_seconds()
            stretch = self.crowd.measure(seconds)
            return Window(stretch, self.processes.cpu_seconds() - before, len(self.crowd.members))
        finally:
            gc.enable()


Entrant = contextlib.AbstractContextManager[Contender]


def our_server(*options: str) -> RunningServer:
    games = (f"--game={(Path(__file__).parent / name).resolve()}" for name in _GAMES)
    return RunningServer(*games, *options)


def endpoint_of(server: RunningServer, transport: str) -> Endpoint:
    return Endpoint(HOST, server.web_port if transport == "websocket" else server.port, transport)


@contextlib.contextmanager
def pinned(server: RunningServer) -> Iterator[RunningServer]:
    with contextlib.ExitStack() as stack:
        with on_server_core():
            stack.enter_context(server)
        yield server


@contextlib.contextmanager
def ours(workload: Workload, transport: str, network: Network | None = None) -> Iterator[Contender]:
    # The server stops first, or it would work through every client's departure.
    with Poller() as poller, pinned(our_server()) as server:
        endpoint = attrs.evolve(endpoint_of(server, transport), network=network or Network())
        crowd = Guests(poller, workload, lambda *_: endpoint)
        yield Contender("gamesrv", Processes([server.process.pid]), crowd, crowd.seat)


@contextlib.contextmanager
def peer(workload: Workload, name: str) -> Iterator[Contender]:
    script, seat = _PEERS[name]
    with Poller() as poller, running_peer(script) as (pid, port):
        crowd = Crowd(poller, workload)
        yield Contender(name, Processes([pid]), crowd, lambda worlds: seat(crowd, port, worlds))


def alternate(contenders: Sequence[Contender], rounds: int, seconds: float) -> list[list[Window]]:
    """Each one's windows. Those at rest are frozen, as they are given and as they are left.

    A ticking server cannot be idled by its clients, and new worlds for each window would hide
    what old ones cost. Frozen, it keeps its heap, its compiled code and its connections.
    """
    windows: list[list[Window]] = [[] for _ in contenders]
    for _ in range(rounds):
        for contender, own in zip(contenders, windows, strict=True):
            contender.processes.thaw()
            contender.crowd.begin()
            contender.crowd.poller.run(_SETTLING)
            own.append(contender.window(seconds))
            if len(contenders) > 1:
                contender.processes.freeze()
    return windows
