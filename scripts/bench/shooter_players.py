"""Players of the shooter. One in each world reads all of every update, and tallies the fight."""

import math
from collections.abc import Collection, Hashable, Mapping

from gamesrv.game.controls import describe_controls
from gamesrv.load.controls_player import ControlsPlayer
from gamesrv.load.counts import Counts
from gamesrv.load.player import Play
from gamesrv.protocol.requests import Message
from gamesrv.protocol.steering import Vector
from gamesrv.protocol.things_reader import Scene, WholeScene
from scripts.bench.unread_scene import UnreadScene
from scripts.examples.shooter import Pad, Shooter

#: What is tallied when a thing of each of these kinds appears.
_APPEARANCES = {"Bullet": "bullets", "Beam": "lasers", "Blast": "hits"}
#: All that is tallied, besides the ticks in which it was seen.
DEEDS = (*_APPEARANCES.values(), "kills", "distance driven")


class ShooterPlayer(ControlsPlayer):
    """Plays blind, so that what it sends does not depend on the server."""

    def __init__(self, counts: Counts, play: Play) -> None:
        rate = Shooter.tick_rate
        super().__init__(counts, play, describe_controls(Pad), tick_rate=rate, rate=rate)
        self._tanks: Mapping[Hashable, Vector] = {}
        self._ids: dict[str, set[Hashable]] = {kind: set() for kind in _APPEARANCES}

    @property
    def is_witness(self) -> bool:
        """Whether this player reads its updates. One core could not read everyone's."""
        return self.seat == 0

    def see(self, view: object, now: float) -> None:
        """A state is no update."""

    def make_scene(self) -> Scene:
        return WholeScene() if self.is_witness else UnreadScene()

    def see_things(self, frame: Message, now: float) -> None:
        self.see_update(now)
        if not self.is_witness:
            return
        tanks: dict[Hashable, Vector] = {}
        ids: dict[str, list[Hashable]] = {kind: [] for kind in _APPEARANCES}
        for key, thing in frame["things"].items():
            if thing["_kind"] == "Tank":
                tanks[key] = thing["x"], thing["y"]
            elif thing["_kind"] in ids:
                ids[thing["_kind"]].append(key)
        self.tally(tanks, ids)

    def see_update(self, now: float) -> None:
        self._count_update(now)

    def tally(
        self, tanks: Mapping[Hashable, Vector], ids: Mapping[str, Collection[Hashable]]
    ) -> None:
        """Count what has happened in a tick, from its tanks' places and its other things' ids."""
        deeds = self.counts.deeds
        deeds["ticks"] += 1
        for kind, deed in _APPEARANCES.items():
            present = set(ids[kind])
            deeds[deed] += len(present - self._ids[kind])
            self._ids[kind] = present
        for key, before in self._tanks.items():
            if key in tanks:
                deeds["distance driven"] += round(math.dist(before, tanks[key]))
            else:
                deeds["kills"] += 1
        self._tanks = tanks
