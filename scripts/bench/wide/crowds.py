"""What many people do at once."""

import math

from gamesrv.load.client import Client
from gamesrv.load.counts import Counts
from gamesrv.load.crowd import answered
from gamesrv.load.failure import LoadFailed
from gamesrv.model.limits import Limits
from scripts.bench import workloads
from scripts.bench.contenders import endpoint_of
from scripts.bench.wide.caller import Caller
from scripts.bench.wide.stage import Run, Stage, fresh_stage

_WATCHED_SECONDS = 2


def guests(run: Run) -> None:
    for interface in run.session_interfaces:
        with fresh_stage(run) as stage:
            with stage.timing("connect", interface):
                callers = stage.connect(interface, run.size)
            with stage.timing("log in as guests", interface):
                stage.ask_all(callers, "guest wide{n}")
            with stage.timing("who", interface):
                stage.ask_all(callers[:1], "who")


def passwords(run: Run) -> None:
    with fresh_stage(run) as stage:
        for interface in run.session_interfaces:
            for command in "register", "auth":
                callers = stage.connect(interface, run.size)
                with stage.timing(command, interface):
                    stage.ask_all(callers, f"{command} {interface}{{n}} a-long-password")


def worlds(run: Run) -> None:
    with fresh_stage(run) as stage:
        makers = stage.guests("JSON", math.ceil(run.size / Limits().worlds_per_user))
        with stage.timing("make worlds", "JSON"):
            for made in range(0, run.size, len(makers)):
                stage.ask_all(makers[: run.size - made], "run snake")
        stage.look_up("list worlds", "worlds", "/api/worlds")


def queue(run: Run) -> None:
    for interface in run.session_interfaces:
        with fresh_stage(run) as stage:
            callers = stage.guests(interface, run.size)
            with stage.timing("queue until all are seated", interface):
                stage.ask_all(callers, "match rps")
                _await_worlds(stage, run.size // 2)


def _await_worlds(stage: Stage, count: int) -> None:
    # World numbers count from 1, so the last one shows that all have been made.
    scout = Client(stage.poller, endpoint_of(stage.server, "tcp"), Counts())
    scout.tolerated = "unknown_world"

    def is_made() -> bool:
        stage.poller.run(0.005)
        scout.ask("world", count)
        answered(stage.poller, [scout])
        return bool(scout.requests.reply["ok"])

    stage.poller.until(is_made, "the queue to empty")


def watchers(run: Run) -> None:
    for interface in run.session_interfaces:
        with fresh_stage(run) as stage:
            callers = stage.guests(interface, run.size)
            [world] = stage.players(workloads.arena(2), 1).tables
            with stage.timing("begin to watch", interface):
                stage.ask_all(callers, f"watch {world}")
            stage.poller.run(0.3)
            with stage.timing("watch an arena", interface) as timing:
                _listen(callers, b"[")
                stage.poller.run(_WATCHED_SECONDS)
                if not (fewest := min(caller.heard for caller in callers)):
                    raise LoadFailed("A watcher was shown nothing")
                timing.note = f"each saw {fewest / _WATCHED_SECONDS:.0f} views a second or more"


def chat(run: Run) -> None:
    for interface in run.session_interfaces:
        with fresh_stage(run) as stage:
            speaker, *listeners = stage.guests(interface, run.size + 1)
            _listen(listeners, b"hello")
            with stage.timing("lobby chat, until all hear", interface):
                speaker.ask("say hello")
                _await_hearing(stage, listeners)


def _listen(callers: list[Caller], marker: bytes) -> None:
    for caller in callers:
        caller.listens_for, caller.heard = marker, 0


def _await_hearing(stage: Stage, callers: list[Caller]) -> None:
    stage.poller.until(lambda: all(caller.heard for caller in callers), "everyone to hear")
