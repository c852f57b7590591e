"""What stored versions of a game cost at start-up, when live matches use none, one or all."""

import contextlib
import random
import statistics
from pathlib import Path

from gamesrv.load.failure import LoadFailed
from scripts.bench.contenders import pinned
from scripts.bench.line_player import LinePlayer
from scripts.bench.processes import Processes
from scripts.bench.wide.lifecycle import restart
from scripts.bench.wide.stage import Run, Timing
from tests.support.launch import LineClient, RunningServer

_DATA_BYTES = 2**20
_STARTS = 5
_GAME = '''
from pathlib import Path

import attrs

from gamesrv.game import Game

PAGES = Path(__file__).with_name("pages.txt").read_text()


@attrs.define
class Book(Game):
    """Turn its pages."""

    seats = 1

    def play(self, seat, text):
        self.turn += 1

    def view(self, seat):
        return PAGES[self.turn : self.turn + 40]
'''


def _write_version(folder: Path, number: int) -> None:
    (folder / "book.py").write_text(_GAME)
    (folder / "pages.txt").write_text(random.Random(number).randbytes(_DATA_BYTES // 2).hex())


def _begin_match(server: RunningServer) -> tuple[int, str]:
    """Gives the world, and its player's token."""
    with contextlib.closing(LinePlayer(server.port)) as client:
        client.do("guest", "reader")
        client.do("via", "tcp")
        client.do("join", world := client.do("run", "book")["world"])
        client.play("on", wait=True)
        return world, client.do("token")["token"]


def _kill(server: RunningServer, world: int, token: str) -> None:
    with contextlib.closing(LineClient(server.port)) as client:
        client.do("resume", token)
        client.do("kill", world)


def _measure(run: Run, server: RunningServer, stored: int, used: int) -> None:
    starts = []
    for _ in range(_STARTS):
        server.stop()
        seconds, processes = restart(server), Processes([server.process.pid])
        with contextlib.closing(LineClient(server.port)) as client:
            worlds = [
                client.do("world", one["id"])["world"] for one in client.do("worlds")["worlds"]
            ]
        if len({world["version"] for world in worlds if world["phase"] == "paused"}) != used:
            raise LoadFailed(f"The matches did not come back under {used} versions")
        starts.append((seconds, processes.cpu_seconds(), processes.resident_bytes()))
    seconds, cpu, memory = map(statistics.median, zip(*starts, strict=True))
    what = f"start, stored versions, {used} in use"
    run.report(Timing(what, "", stored, seconds, cpu, note=f"{memory / 2**20:.1f} MB resident"))


def stored_versions(run: Run) -> None:
    server = RunningServer("--game=book.py")
    # A version's data is unpacked in the temporary folder, and should go when the server's does.
    server.command[:0] = "env", f"TMPDIR={server.folder}"
    _write_version(server.folder, 0)
    with pinned(server):
        _kill(server, *_begin_match(server))
        _measure(run, server, 1, 0)
        matches = [_begin_match(server)]
        for number in range(1, run.size):
            server.stop()
            _write_version(server.folder, number)
            restart(server)
            matches.append(_begin_match(server))
        for used in sorted({run.size, 1, 0}, reverse=True):
            while len(matches) > used:
                _kill(server, *matches.pop())
            _measure(run, server, run.size, used)
