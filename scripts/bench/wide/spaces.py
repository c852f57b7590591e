"""Spaces in shapes that nothing was tuned to. A size is a percentage of each shape's full count."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import attrs

from gamesrv.load.client import LIBRARY_FORMS
from gamesrv.load.crowd import Workload
from gamesrv.load.failure import LoadFailed
from gamesrv.load.player import MakePlayer, Player
from scripts.bench.wide.sizes import crowd_on_stage, interfaces_of, time_frames
from scripts.bench.wide.stage import Run
from scripts.bench.workloads import INPUT_RATE

GAMES = Path(__file__).with_name("space_shapes.py")
_MOST_PLAYERS = 200
#: The players in a world whose other things are what grows.
_USUAL_PLAYERS = 50
_make_player = partial(Player, inputs=["x"])


@attrs.frozen
class Shape:
    #: What is counted.
    what: str
    game: str
    #: The full count of things, or None if it is the players who are counted.
    things: int | None = None
    frame_forms: tuple[str, ...] = LIBRARY_FORMS
    #: The file that has the game.
    file: Path = GAMES
    #: What plays, and how many times a second it acts.
    make_player: MakePlayer = _make_player
    rate: float = INPUT_RATE

    def count(self, percent: int) -> int:
        return max(1, (self.things or _MOST_PLAYERS) * percent // 100)

    def workload(self, percent: int) -> Workload:
        """What is played in each world."""
        count = self.count(percent)
        if not self.things:
            return Workload(self.game, count, self.make_player, self.rate)
        return Workload(self.game, _USUAL_PLAYERS, self.make_player, self.rate, [f"count={count}"])


SHAPES = (
    Shape("players in one world", "ships"),
    Shape("frozen things", "rocks", things=50_000),
    Shape("bullets with a query each", "bullets", things=1000),
    Shape("players in one cell", "huddle"),
    Shape("things with changing floats", "motes", things=1000),
    Shape("players with a private field", "fuel"),
    Shape("players with a view each", "dashboards"),
    Shape("players who take whole JSON", "ships", frame_forms=()),
    Shape("players who take compact JSON", "ships", frame_forms=("compact",)),
)


def spaces(run: Run) -> None:
    time_shapes(run, SHAPES)


def time_shapes(run: Run, shapes: Sequence[Shape]) -> None:
    """Time every shape, even if one of them fails."""
    failures = []
    for shape in shapes:
        what = f"{shape.count(run.size):,} {shape.what}"
        for interface in interfaces_of(run):
            try:
                _time_shape(run, shape, what, interface)
            except LoadFailed as error:
                failures.append(f"{what}, by {interface}: {error}")
    if failures:
        raise LoadFailed("; ".join(failures))


def _time_shape(run: Run, shape: Shape, what: str, interface: str) -> None:
    load = shape.workload(run.size)
    with crowd_on_stage(run, interface, load, shape.file, shape.frame_forms) as (stage, crowd):
        with stage.timing(f"seat {what}", interface):
            crowd.seat(1)
            crowd.begin()
            crowd.await_frames(crowd.seated)
        time_frames(stage, crowd, what, interface, load.size)
