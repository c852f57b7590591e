"""Games whose pictures have plain colours in known places."""

import attrs

from gamesrv.action import Box, Burst, Circle, Display, Image, Sound
from gamesrv.game import Button, Clock, Control, Game, Space, private


@attrs.define
class Lamp:
    x: float
    y: float
    is_lit: bool = False
    secret: int = private(default=5)
    look = (
        Circle(20, fill="red", layer=1),
        Circle(10, fill="yellow", layer=2, when="{is_lit}"),
        Circle("{secret}", fill="magenta", y=-40),
        Sound(pitch=500, when="{is_lit}"),
    )


@attrs.frozen
class Mat:
    x: float
    y: float
    look = Box(60, 60, fill="blue")


@attrs.frozen
class Flag:
    x: float
    y: float
    look = Image("lime.svg", 40)


@attrs.frozen
class Pop:
    x: float
    y: float
    look = (Burst(30), Sound(pitch=900))


@attrs.frozen
class Unseen:
    x: float
    y: float


@attrs.define
class Lamps(Game):
    """The lamp is by the left edge of a space that wraps, and a flag is just across that edge."""

    seats = 1
    tick_rate = 20
    controls = (Control("l", "Light", "light"),)
    space_display = Display(
        background="black",
        overlay={
            "top": Clock(),
            "right": [Button(text.title(), text) for text in ("pop", "pops", "longer", "end")],
        },
    )
    space: Space = attrs.Factory(lambda: Space(2000, 2000, sight=300, wraps=True))
    lamp: Lamp = attrs.Factory(lambda: Lamp(10, 1000))

    def start(self):
        self.space.add(self.lamp, owner=0)
        self.space.follow(0, self.lamp)
        self.space.follow(None, self.lamp)
        for thing in Mat(10, 1000), Flag(1900, 1000), Unseen(110, 1000), Pop(10, 1100):
            self.space.add(thing)
        self.after(60, self.finish, shown=True)

    def play(self, seat, text):
        if text == "light":
            self.lamp.is_lit = not self.lamp.is_lit
        elif text == "longer":
            self.after(600, self.finish, shown=True)
        elif text == "end":
            self.finish()
        else:
            for _ in range(1 if text == "pop" else 100):
                self.space.add(Pop(1900, 1100))
