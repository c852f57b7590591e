"""Players of crowd and near. Each checks its own blob in every view, and all of some views."""

import random
from collections import Counter
from typing import Any

import msgspec

from gamesrv.load.counts import Counts
from gamesrv.load.player import Play
from gamesrv.protocol.requests import Message
from gamesrv.protocol.things_reader import Scene, WholeScene
from scripts.bench import blobs
from scripts.bench.blobs import IN_SIGHT, Blob, Point, area_at
from scripts.bench.followed_scene import FollowedScene
from scripts.bench.players import ArenaPlayer

# Reading all of a view costs several times what the server spends on it.
_CHECKED_EVERY = 100
# To have a space's whole view, a client must apply all of every update. One seat in so many does.
_WHOLE_VIEW_EVERY = 16


class _Place(msgspec.Struct, gc=False):
    x: int
    y: int


_decode_place = msgspec.json.Decoder(_Place).decode


class BlobPlayer(ArenaPlayer):
    _width = blobs.WIDTH

    def __init__(self, counts: Counts, play: Play) -> None:
        super().__init__(counts, play)
        # At random, so that the players' checks do not come together.
        self._views = random.randrange(_CHECKED_EVERY)
        self._pellets: list[Point] = []

    def see(self, view: Any, now: float) -> None:
        """A state is no update. The first frame says where the blob starts."""

    def see_frame(self, line: bytes, now: float) -> None:
        if (start := line.find(b'{"name":"%b"' % self.name.encode())) < 0:
            self.counts.wrong += 1
            return
        own = _decode_place(line[start : line.index(b"}", start) + 1])
        self.see_position((own.x, own.y), now)
        if self.is_check_due():
            seen, pellets = self._contents(msgspec.json.decode(line)["data"])
            self.check([Blob(**one) for one in seen], [(x, y) for x, y in pellets])

    def make_scene(self) -> Scene:
        return WholeScene() if self._keeps_whole_view else FollowedScene()

    def see_things(self, frame: Message, now: float) -> None:
        own = frame["things"].get(frame["followed"])
        if own is None:
            self.counts.wrong += 1
            return
        self.see_position((own["x"], own["y"]), now)
        if self._keeps_whole_view and self.is_check_due():
            seen = []
            pellets = []
            for thing in frame["things"].values():
                if thing["_kind"] == "Blob":
                    seen.append(Blob(thing["name"], thing["x"], thing["y"], thing["score"]))
                else:
                    pellets.append((thing["x"], thing["y"]))
            self.check(seen, pellets)

    @property
    def _keeps_whole_view(self) -> bool:
        return self.seat is not None and self.seat % _WHOLE_VIEW_EVERY == 0

    def is_check_due(self) -> bool:
        self._views += 1
        return not self._views % _CHECKED_EVERY

    def check(self, seen: list[Blob], pellets: list[Point]) -> None:
        """Takes all of the view in which the position was last seen."""
        own = [(blob.x, blob.y) for blob in seen if blob.name == self.name]
        before, self._pellets = self._pellets, pellets
        if own != [self._view] or pellets == before or not self._is_complete(seen, pellets):
            self.counts.wrong += 1

    def _contents(self, view: Any) -> tuple[list[Any], list[Any]]:
        raise NotImplementedError

    def _is_complete(self, seen: list[Blob], pellets: list[Point]) -> bool:
        raise NotImplementedError


class CrowdPlayer(BlobPlayer):
    def _contents(self, view: Any) -> tuple[list[Any], list[Any]]:
        return view["blobs"], view["pellets"]

    def _is_complete(self, seen: list[Blob], pellets: list[Point]) -> bool:
        return (len(seen), len(pellets)) == (blobs.Crowd.default_players, blobs.CROWD_PELLETS)


class NearPlayer(BlobPlayer):
    def _contents(self, view: Any) -> tuple[list[Any], list[Any]]:
        return view["blobs"], [pellet for area in view["pellets"] for pellet in area]

    def _is_complete(self, seen: list[Blob], pellets: list[Point]) -> bool:
        areas = IN_SIGHT[area_at(*self._view)]
        counted = Counter(area_at(x, y) for x, y in pellets)
        are_near = all(area_at(blob.x, blob.y) in areas for blob in seen)
        return are_near and counted == dict.fromkeys(areas, blobs.AREA_PELLETS)


class NearSharedPlayer(NearPlayer):
    def _contents(self, view: Any) -> tuple[list[Any], list[Any]]:
        seen = [blob for area in view for blob in area["blobs"]]
        return seen, [pellet for area in view for pellet in area["pellets"]]
