"""The workloads."""

from functools import partial

from gamesrv.load.crowd import Workload
from gamesrv.load.player import Player
from scripts.bench.blob_players import CrowdPlayer, NearPlayer, NearSharedPlayer
from scripts.bench.blobs import Crowd, Near
from scripts.bench.players import ArenaPlayer, MousePlayer, TurnsPlayer
from scripts.bench.shooter_players import ShooterPlayer
from scripts.examples.shooter import Shooter

INPUT_RATE = 5


def arena(size: int) -> Workload:
    return Workload("arena", size, ArenaPlayer, INPUT_RATE)


MOUSE = Workload("arena", 2, MousePlayer, 30)
TURNS = Workload("turns", 2, TurnsPlayer, 1)
IDLE = Workload("turns", 2, Player, 0)
# Random hard drops would end each match within seconds, so the players leave that key out.
PUYO = Workload("puyo", 2, partial(Player, inputs=list("LRDZX")), INPUT_RATE)
CROWD = Workload("crowd", Crowd.default_players, CrowdPlayer, INPUT_RATE)
NEAR = Workload("near", Near.default_players, NearPlayer, INPUT_RATE)
NEAR_SHARED = Workload("nearshared", Near.default_players, NearSharedPlayer, INPUT_RATE)
CROWD_SPACE = Workload("crowdspace", Crowd.default_players, CrowdPlayer, INPUT_RATE)
NEAR_SPACE = Workload("nearspace", Near.default_players, NearPlayer, INPUT_RATE)
SHOOTER = Workload("shooter", 16, ShooterPlayer, Shooter.tick_rate)
