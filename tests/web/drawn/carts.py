"""A game whose cart is only followed, until its player asks for it to be steered."""

import attrs

from gamesrv.action import Circle, Controls, Stick
from gamesrv.game import Control, Game, Space


class Pad(Controls):
    drive_on = Stick()


@attrs.define
class Cart:
    x: float
    y: float
    look = Circle(10)


@attrs.define
class Carts(Game):
    """Its view says whether the stick has ever been pushed."""

    seats = 1
    tick_rate = 20
    controls_type = Pad
    controls = (Control("t", "Tow", "tow"),)

    space: Space = attrs.Factory(lambda: Space(900, 900))
    was_pushed: bool = False

    def start(self):
        self.space.follow(0, self.space.add(Cart(450, 450)))

    def play(self, seat, text):
        [cart] = self.space.all()
        self.space.steer(seat, cart, speed=1, radius=10)

    def tick(self):
        self.was_pushed |= any(self.controls_at(0).drive_on)

    def frame(self):
        return {"was_pushed": self.was_pushed}
