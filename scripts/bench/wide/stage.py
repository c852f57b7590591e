"""A server with a probe beside it, on which things are timed."""

import contextlib
import http.client
import time
from collections.abc import Callable, Iterator, Sequence

import attrs

from gamesrv.load.crowd import BATCH, Guests, Workload, answered
from gamesrv.load.failure import LoadFailed
from gamesrv.load.poller import Poller
from scripts.bench.contenders import endpoint_of, our_server, pinned
from scripts.bench.processes import Processes
from scripts.bench.wide.caller import INTERFACES, Caller
from scripts.bench.wide.probe import Probe
from tests.support.launch import HOST, RunningServer

FRAME_SECONDS = 1.5
_HTTP_PATIENCE = 120


@attrs.define
class Timing:
    what: str
    interface: str
    size: int
    seconds: float = 0
    #: The server's, the probe's requests included.
    cpu: float | None = None
    #: The probe's longest round trip meanwhile.
    held: float | None = None
    note: str = ""


Report = Callable[[Timing], None]


@attrs.frozen
class Run:
    """One feature at one size."""

    size: int
    report: Report
    interfaces: Sequence[str]
    #: For how long a feature that counts frames does so.
    seconds: float = FRAME_SECONDS

    @property
    def session_interfaces(self) -> list[str]:
        return [one for one in self.interfaces if one in INTERFACES]


@attrs.frozen
class Stage:
    run: Run
    server: RunningServer
    poller: Poller
    probe: Probe

    @contextlib.contextmanager
    def timing(self, what: str, interface: str) -> Iterator[Timing]:
        timing, processes = Timing(what, interface, self.run.size), self.processes
        self.probe.take_longest(self.poller)
        cpu, began = processes.cpu_seconds(), time.perf_counter()
        yield timing
        timing.seconds, timing.cpu = time.perf_counter() - began, processes.cpu_seconds() - cpu
        timing.held = self.probe.take_longest(self.poller)
        self.run.report(timing)

    @property
    def processes(self) -> Processes:
        return Processes([self.server.process.pid])

    def connect(self, interface: str, count: int) -> list[Caller]:
        callers: list[Caller] = []
        while missing := min(BATCH, count - len(callers)):
            batch = [Caller(self.poller, self.server, interface) for _ in range(missing)]
            self.ask_all(batch, "via tcp")
            callers += batch
        return callers

    def guests(self, interface: str, count: int) -> list[Caller]:
        callers = self.connect(interface, count)
        self.ask_all(callers, "guest wide{n}")
        return callers

    def ask_all(self, callers: Sequence[Caller], line: str) -> None:
        """All at once. `{n}` stands for each one's index."""
        for n, caller in enumerate(callers):
            caller.ask(line.format(n=n))
        answered(self.poller, callers)

    def players(self, workload: Workload, worlds: int, transport: str = "signed") -> Guests:
        crowd = Guests(self.poller, workload, lambda *_: endpoint_of(self.server, transport))
        crowd.seat(worlds)
        crowd.begin()
        return crowd

    def look_up(self, what: str, command: str, path: str) -> None:
        """Time one question through each interface."""
        for interface in self.run.session_interfaces:
            [caller] = self.connect(interface, 1)
            with self.timing(what, interface) as timing:
                before = caller.bytes
                self.ask_all([caller], command)
                timing.note = f"{caller.bytes - before:,} bytes"
        if "HTTP" in self.run.interfaces:
            with self.timing(what, "HTTP") as timing:
                timing.note = f"{len(self._get(path)):,} bytes"

    def _get(self, path: str) -> bytes:
        web = http.client.HTTPConnection(HOST, self.server.web_port, timeout=_HTTP_PATIENCE)
        with contextlib.closing(web):
            web.request("GET", path, headers={"Accept-Encoding": "gzip"})
            response = web.getresponse()
            if response.status != http.HTTPStatus.OK:
                raise LoadFailed(f"{path} gave {response.status}: {response.read()!r}")
            return response.read()


@contextlib.contextmanager
def staged(run: Run, server: RunningServer) -> Iterator[Stage]:
    with Probe(server.port) as probe, Poller() as poller:
        yield Stage(run, server, poller, probe)


@contextlib.contextmanager
def fresh_stage(run: Run, *options: str) -> Iterator[Stage]:
    # The server stops first, or it would work through every client's departure.
    with Poller() as poller, pinned(our_server(*options)) as server, Probe(server.port) as probe:
        yield Stage(run, server, poller, probe)
