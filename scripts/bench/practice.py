"""The shooter as a firing range: nobody dies, the laser is always ready, and hits are noted."""

from typing import Any

import attrs

from gamesrv.game import Space
from scripts.examples.shooter import HEIGHT, WIDTH, Shooter, Tank


@attrs.define
class Practice(Shooter):
    """Shoot at bots that cannot hurt you."""

    #: For each of a person's shots with the laser, the seats that it hit.
    shots: list[list[int]] = attrs.Factory(list)

    def fire_laser(self, tank: Tank) -> None:
        if not self.players[tank.seat].bot:
            tank._charged_at = 0
            self.shots.append([])
        super().fire_laser(tank)

    def hurt(self, tank: Tank, damage: int, by: int) -> None:
        if not self.players[by].bot:
            self.shots[-1].append(tank.seat)

    def frame(self) -> Any:
        return super().frame() | {"shots": self.shots}


@attrs.define
class Uncompensated(Practice):
    """The same without lag compensation, since the space rewinds only what nobody shoots at."""

    space: Space = attrs.Factory(lambda: Space(WIDTH, HEIGHT, rewinds=()))
