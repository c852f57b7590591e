"""Views of sizes and shapes that nothing was tuned to, and big worlds that start together."""

import contextlib
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import attrs

from gamesrv.load.client import LIBRARY_FORMS, Endpoint
from gamesrv.load.crowd import Workload
from gamesrv.load.failure import LoadFailed
from gamesrv.load.player import Player
from scripts.bench import workloads
from scripts.bench.contenders import endpoint_of
from scripts.bench.wide.skimmers import Skimmers
from scripts.bench.wide.stage import Run, Stage, fresh_stage
from tests.support.certificate import write_certificate
from tests.support.launch import HOST, free_port

#: By interface.
TRANSPORTS = {"JSON": "tcp", "WebSocket": "websocket", "signed": "signed", "TLS": "tcp"}

_SHAPES = Path(__file__).with_name("shapes.py")
_SETTLING = 0.5
_MOST_SEATS = 200
# Of views to encode on each tick. It bounds the seats and worlds, so that a server can keep up.
_MOST_BYTES = 1_000_000
_WATCHED_BYTES = 50_000


def views(run: Run) -> None:
    most_views = max(2, min(_MOST_SEATS, _MOST_BYTES // run.size))
    for game, kind, seats, worlds in (
        ("oneframe", "integers", 2, most_views // 2),
        ("oneframe", "floats", _MOST_SEATS, 1),
        ("perseat", "floats", 2, most_views // 2),
        ("perseat", "dictionaries", most_views, 1),
    ):
        what = f"{seats} seats, {kind}, {'one frame' if game == 'oneframe' else 'a view each'}"
        load = _shaped(game, kind, seats, run.size)
        for interface in interfaces_of(run):
            with crowd_on_stage(run, interface, load) as (stage, crowd):
                crowd.seat(worlds)
                crowd.begin()
                crowd.await_frames(crowd.seated)
                time_frames(stage, crowd, what, interface, seats * worlds)


def audience(run: Run) -> None:
    load = _shaped("oneframe", "dictionaries", 2, _WATCHED_BYTES)
    for interface in interfaces_of(run):
        with crowd_on_stage(run, interface, load) as (stage, crowd):
            crowd.seat(1)
            watchers, [world] = crowd.audience(run.size), crowd.tables
            crowd.begin()
            with stage.timing("begin to watch 50 KB", interface):
                crowd.watch(watchers, world)
                crowd.await_frames(watchers)
            time_frames(stage, crowd, "watch 50 KB", interface, run.size + load.size)


def rush(run: Run) -> None:
    for interface in interfaces_of(run):
        with crowd_on_stage(run, interface, workloads.CROWD) as (stage, crowd):
            with stage.timing("fill crowd worlds", interface):
                crowd.seat(run.size)
            with stage.timing("send inputs until all worlds run", interface):
                crowd.begin()
                crowd.await_frames(crowd.seated)


def time_frames(stage: Stage, crowd: Skimmers, what: str, interface: str, clients: int) -> None:
    """Report the CPU and the bytes for each update, while the crowd plays."""
    assert crowd.witness
    witnessed = crowd.witness.player.counts
    stage.poller.run(_SETTLING)
    with stage.timing(what, interface) as timing:
        witnessed.take()
        before = stage.processes.cpu_seconds()
        stretch = crowd.measure(stage.run.seconds)
        cpu = stage.processes.cpu_seconds() - before
        if not witnessed.updates:
            raise LoadFailed(f"No view changed for {what}, by {interface}")
        updates = stretch.counts.updates + witnessed.updates
        timing.note = (
            f"{cpu / updates * 1e6:,.1f} µs and {stretch.bytes / updates:,.0f} bytes an update; "
            f"{updates / clients / stretch.seconds:.0f} a second each"
        ) + "; THE GENERATOR COULD NOT KEEP UP" * stretch.is_saturated


def interfaces_of(run: Run) -> list[str]:
    return [one for one in run.interfaces if one in TRANSPORTS]


def _shaped(game: str, kind: str, seats: int, size: int) -> Workload:
    options = f"bytes={size}", f"kind={kind}"
    return Workload(game, seats, partial(Player, inputs=["x"]), workloads.INPUT_RATE, options)


@contextlib.contextmanager
def crowd_on_stage(
    run: Run,
    interface: str,
    load: Workload,
    games: Path = _SHAPES,
    frame_forms: tuple[str, ...] = LIBRARY_FORMS,
) -> Iterator[tuple[Stage, Skimmers]]:
    """Start a server with the games of that file, and make a crowd that is yet to be seated."""
    with tempfile.TemporaryDirectory() as folder:
        options, secure = [f"--game={games}"], None
        if interface == "TLS":
            secure = Endpoint(HOST, free_port(), "tcp", tls=write_certificate(Path(folder)))
            options += f"--certificate={folder}/cert.pem", f"--key={folder}/key.pem"
            options.append(f"--tls-port={secure.port}")
        with fresh_stage(run, *options) as stage:
            endpoint = secure or endpoint_of(stage.server, TRANSPORTS[interface])
            endpoint = attrs.evolve(endpoint, frame_forms=frame_forms)
            yield stage, Skimmers(stage.poller, load, lambda *_: endpoint)
