"""Action games in shapes that nothing was tuned to. A size is a percentage of each full count."""

from functools import partial
from pathlib import Path

import attrs

from gamesrv.game.controls import describe_controls
from gamesrv.load.controls_player import ControlsPlayer
from scripts.bench.wide.action_shapes import Pad, Walkers
from scripts.bench.wide.sizes import crowd_on_stage, interfaces_of, time_frames
from scripts.bench.wide.spaces import Shape, time_shapes
from scripts.bench.wide.stage import Run
from scripts.bench.workloads import SHOOTER

GAMES = Path(__file__).with_name("action_shapes.py")
_RATE = Walkers.tick_rate
_make_player = partial(ControlsPlayer, controls=describe_controls(Pad), tick_rate=_RATE, rate=_RATE)
_action_shape = partial(Shape, file=GAMES, make_player=_make_player, rate=_RATE)

SHAPES = (
    _action_shape("steered things", "walkers"),
    _action_shape("steered among 10,000 tiles", "maze"),
    _action_shape("steered solids", "jostle"),
    _action_shape("things that rewind", "gallery", things=1000),
    _action_shape("tiles under long rays", "rays", things=10_000),
)
#: One person plays the shooter, and its own bots fill the arena.
BOT_ARENA = attrs.evolve(SHOOTER, size=1)
_MOST_BOT_ARENAS = 20


def action(run: Run) -> None:
    _time_bot_arenas(run)
    time_shapes(run, SHAPES)


def _time_bot_arenas(run: Run) -> None:
    worlds = max(1, _MOST_BOT_ARENAS * run.size // 100)
    what = f"{worlds:,} arenas filled with bots"
    for interface in interfaces_of(run):
        with crowd_on_stage(run, interface, BOT_ARENA, GAMES) as (stage, crowd):
            with stage.timing(f"seat {what}", interface):
                crowd.seat(worlds)
                crowd.begin()
                crowd.await_frames(crowd.seated)
            time_frames(stage, crowd, what, interface, worlds)
