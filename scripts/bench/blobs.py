"""The workloads with a state of a real game's size, written as anyone's games would be."""

from itertools import product
from typing import Any

import attrs

from gamesrv.game import Control, Game, Refused, Space, shared_part

WIDTH = 2000
AREAS_ACROSS = 8
AREA_WIDTH = WIDTH // AREAS_ACROSS
AREAS = range(AREAS_ACROSS**2)
CROWD_PELLETS, AREA_PELLETS = 500, 32

Point = tuple[int, int]


def area_at(x: int, y: int) -> int:
    return x // AREA_WIDTH + y // AREA_WIDTH * AREAS_ACROSS


def _nine_around(area: int) -> list[int]:
    row, column = divmod(area, AREAS_ACROSS)
    block = product(range(row - 1, row + 2), range(column - 1, column + 2))
    return [r % AREAS_ACROSS * AREAS_ACROSS + c % AREAS_ACROSS for r, c in block]


IN_SIGHT = [_nine_around(area) for area in AREAS]


@attrs.define
class Blob:
    name: str
    x: int
    y: int
    score: int = 0


@attrs.frozen
class Pellet:
    x: int
    y: int


@attrs.define
class _Blobs(Game):
    """Everyone moves on every tick. An input from 1 to 3 sets your speed."""

    seats = range(1, 65)
    tick_rate = 30
    controls = tuple(Control(key, f"speed {key}", key) for key in "123")

    blobs: list[Blob] = attrs.Factory(list)
    speeds: list[int] = attrs.Factory(list)

    def joined(self, seat: int) -> None:
        x, y = self.anywhere()
        self.blobs.append(Blob(self.players[seat].name, x, y))
        self.speeds.append(1)

    def play(self, seat: int, text: str) -> None:
        if text not in ("1", "2", "3"):
            raise Refused("Send 1, 2 or 3")
        self.speeds[seat] = int(text)

    def anywhere(self) -> Point:
        return self.random.below(WIDTH), self.random.below(WIDTH)

    def within(self, area: int) -> Point:
        row, column = divmod(area, AREAS_ACROSS)
        below = self.random.below
        return column * AREA_WIDTH + below(AREA_WIDTH), row * AREA_WIDTH + below(AREA_WIDTH)

    def move_all(self) -> None:
        for blob, speed in zip(self.blobs, self.speeds, strict=True):
            blob.x = (blob.x + speed) % WIDTH
            blob.y = (blob.y + 1) % WIDTH

    def reward_someone(self) -> None:
        self.random.choice(self.blobs).score += 1


@attrs.define
class Crowd(_Blobs):
    """Everyone sees every blob and pellet. Two pellets move on each tick."""

    default_players = 32

    pellets: list[Point] = attrs.Factory(list)

    def start(self) -> None:
        self.pellets = [self.anywhere() for _ in range(CROWD_PELLETS)]

    def tick(self) -> None:
        self.move_all()
        for _ in range(2):
            self.pellets[self.random.below(CROWD_PELLETS)] = self.anywhere()
            self.reward_someone()

    def frame(self) -> Any:
        return {"blobs": self.blobs, "pellets": self.pellets}

    def view(self, seat: int | None) -> Any:
        return self.frame()


@attrs.define
class Near(_Blobs):
    """Each sees the blobs and pellets of nine areas. Four pellets move on each tick."""

    default_players = 64

    #: By area.
    pellets: list[list[Point]] = attrs.Factory(list)
    #: By area, the seats whose blobs are there.
    occupants: list[list[int]] = attrs.Factory(list)

    def start(self) -> None:
        self.pellets = [[self.within(area) for _ in range(AREA_PELLETS)] for area in AREAS]

    def joined(self, seat: int) -> None:
        super().joined(seat)
        self.locate_all()

    def locate_all(self) -> None:
        self.occupants = [[] for _ in AREAS]
        for seat, blob in enumerate(self.blobs):
            self.occupants[area_at(blob.x, blob.y)].append(seat)

    def tick(self) -> None:
        self.move_all()
        self.locate_all()
        for _ in range(4):
            area = self.random.below(len(AREAS))
            self.pellets[area][self.random.below(AREA_PELLETS)] = self.within(area)
            self.reward_someone()

    def view(self, seat: int | None) -> Any:
        own = self.blobs[seat or 0]
        areas = IN_SIGHT[area_at(own.x, own.y)]
        blobs = [self.blobs[one] for area in areas for one in self.occupants[area]]
        return {"blobs": blobs, "pellets": [self.pellets[area] for area in areas]}


@attrs.define
class NearShared(Near):
    """The same, with each area encoded once for all who see it."""

    @shared_part
    def contents(self, area: int) -> Any:
        blobs = [self.blobs[one] for one in self.occupants[area]]
        return {"blobs": blobs, "pellets": self.pellets[area]}

    @shared_part
    def surroundings(self, area: int) -> Any:
        return [self.contents(one) for one in IN_SIGHT[area]]

    def view(self, seat: int | None) -> Any:
        own = self.blobs[seat or 0]
        return self.surroundings(area_at(own.x, own.y))


@attrs.define
class _BlobsInSpace(_Blobs):
    """The blobs and pellets are the things of a space, so there is no view."""

    space: Space = attrs.Factory(lambda: Space(WIDTH, WIDTH, wraps=True))

    def joined(self, seat: int) -> None:
        super().joined(seat)
        self.space.add(self.blobs[seat])
        self.space.follow(seat, self.blobs[seat])

    def drop_pellet(self, at: Point) -> Pellet:
        return self.space.add(Pellet(*at))


@attrs.define
class CrowdSpace(_BlobsInSpace):
    """Crowd, written with a space."""

    default_players = 32

    pellets: list[Pellet] = attrs.Factory(list)

    def start(self) -> None:
        self.pellets = [self.drop_pellet(self.anywhere()) for _ in range(CROWD_PELLETS)]

    def tick(self) -> None:
        self.move_all()
        for _ in range(2):
            index = self.random.below(CROWD_PELLETS)
            self.space.remove(self.pellets[index])
            self.pellets[index] = self.drop_pellet(self.anywhere())
            self.reward_someone()


@attrs.define
class NearSpace(_BlobsInSpace):
    """Near, written with a space. With a sight of one area's width, each sees nine areas."""

    default_players = 64

    space: Space = attrs.Factory(lambda: Space(WIDTH, WIDTH, sight=AREA_WIDTH, wraps=True))
    #: By area.
    pellets: list[list[Pellet]] = attrs.Factory(list)

    def start(self) -> None:
        for area in AREAS:
            self.pellets.append([self.drop_pellet(self.within(area)) for _ in range(AREA_PELLETS)])

    def tick(self) -> None:
        self.move_all()
        for _ in range(4):
            area = self.random.below(len(AREAS))
            index = self.random.below(AREA_PELLETS)
            self.space.remove(self.pellets[area][index])
            self.pellets[area][index] = self.drop_pellet(self.within(area))
            self.reward_someone()
