"""Start-up, recovery, and what CPU opponents cost."""

import signal
import time
import typing
from functools import partial

from gamesrv.game.state import Level
from gamesrv.load.crowd import Guests, Workload
from gamesrv.load.failure import LoadFailed
from gamesrv.load.player import Player
from gamesrv.load.poller import Poller
from scripts.bench import workloads
from scripts.bench.contenders import endpoint_of, our_server, pinned
from scripts.bench.processes import on_server_core
from scripts.bench.wide.stage import Run, Timing, fresh_stage, staged
from tests.support.launch import LineClient, RunningServer

_PLAYED_SECONDS = 5


def restart(server: RunningServer) -> float:
    """The seconds until it greets a client."""
    began = time.perf_counter()
    with on_server_core():
        server.spawn()
    server.wait_until_up()
    return time.perf_counter() - began


def start_up(run: Run) -> None:
    began = time.perf_counter()
    with pinned(our_server()) as server:
        run.report(Timing("start, with no database", "", run.size, time.perf_counter() - began))
        server.stop()
        run.report(Timing("start again", "", run.size, restart(server)))


def recovery(run: Run) -> None:
    with pinned(our_server()) as server:
        with Poller() as poller:
            crowd = Guests(poller, workloads.PUYO, lambda *_: endpoint_of(server, "signed"))
            crowd.seat(run.size)
            crowd.begin()
            poller.run(_PLAYED_SECONDS)
            server.stop(signal.SIGKILL)
        run.report(Timing("start after SIGKILL, in Puyo matches", "", run.size, restart(server)))
        with staged(run, server) as stage, stage.timing("then, until all are back", "") as timing:
            client = LineClient(server.port)
            stage.poller.until(
                lambda: len(client.do("worlds")["worlds"]) == run.size, "the worlds to return"
            )
            phases = [world["phase"] for world in client.do("worlds")["worlds"]]
            timing.note = f"{phases.count('paused')} wait for their players"
            client.close()


def opponents(run: Run) -> None:
    # The people only shift their pairs, so that they outlast the measurement.
    shifter = partial(Player, inputs=["L", "R"])
    for level in typing.get_args(Level):
        with fresh_stage(run) as stage:
            before = stage.processes.cpu_seconds()
            stage.poller.run(1)
            probing = stage.processes.cpu_seconds() - before
            crowd = stage.players(Workload("puyo", 1, shifter, 2, [f"level={level}"]), run.size)
            stage.poller.run(3)
            with stage.timing(f"Puyo against the {level} CPU", "") as timing:
                before = stage.processes.cpu_seconds()
                stretch = crowd.measure(_PLAYED_SECONDS)
                used = (stage.processes.cpu_seconds() - before) / stretch.seconds - probing
                if not (pairs := stretch.counts.events["dropped"]):
                    raise LoadFailed("No CPU opponent placed a pair")
                timing.note = f"{run.size / used:,.0f} matches a core; {pairs} pairs placed"
