"""A game whose one thing has values in its fields that no picture could show as they are."""

import attrs

from gamesrv.action import Box, Burst, Circle, Display, Image, Label, Sound
from gamesrv.game import Control, Game, Space, Text


@attrs.define
class Oddity:
    x: float
    y: float
    vast: float = 1e308
    tiny: float = 1e-300
    negative: float = -5
    colour: str = "no colour"
    skin: str = "../../api/worlds"
    words: list[str] = attrs.Factory(lambda: ["{x}" * 100] * 100)
    is_loud: bool = False
    look = (
        Circle("{vast}", fill="black", glow="{vast}"),
        Circle(5, x="{vast}"),
        Circle("{negative}"),
        Box(40, 40, fill="red"),
        Box(40, 40, x=100, fill="{colour}"),
        Image("{skin}", 20),
        Label("{words}", y=-100),
        Burst("{vast}", when="{is_loud}", seconds=0.01),
        Sound(pitch="{vast}", to="{tiny}", when="{is_loud}"),
        Box(40, 40, x=-100, fill="yellow", when="{is_loud}"),
    )


@attrs.define
class Oddities(Game):
    """Press L."""

    seats = 1
    tick_rate = 10
    controls = (Control("l", "Loud", "loud"),)
    space_display = Display(overlay={"bottom": Text("{you.skin}")})

    space: Space = attrs.Factory(lambda: Space(2000, 2000, sight=300, wraps=True))

    def start(self):
        self.space.follow(0, self.space.add(Oddity(1000, 1000)))

    def play(self, seat, text):
        for oddity in self.space.all(Oddity):
            oddity.is_loud = True

    def tick(self):
        pass
