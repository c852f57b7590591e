"""An action game for the page's tests, whose view says what the server reads of the controls."""

import attrs

from gamesrv.action import Aim, Button, Circle, Controls, Display, Stick
from gamesrv.game import Clock, Control, Game, Space, Text


class Pad(Controls):
    move = Stick()
    aim = Aim()
    fire = Button("Fire", "Click")
    jump = Button("Jump", " ", "RightClick")


@attrs.define
class Boat:
    x: float
    y: float
    seat: int

    look = (Circle(20, fill="{seat}"),)


@attrs.define
class Regatta(Game):
    """Its boats hardly move, so the camera stays where it is."""

    seats = range(1, 17)
    drop_in = True
    tick_rate = 20
    controls_type = Pad
    controls = (Control("h", "Horn", "horn"), Control("e", "End", "end"))
    space_display = Display(
        overlay={
            "top left": [Text("North west")],
            "top": [Clock()],
            "top right": [Text("North east")],
            "bottom left": [Text("South west")],
            "bottom right": [Text("South east")],
        }
    )

    space: Space = attrs.Factory(lambda: Space(9000, 9000))
    horns: int = 0

    def start(self):
        self.after(600, self.end, shown=True)

    def joined(self, seat):
        boat = self.space.add(Boat(4500, 4500, seat))
        self.space.steer(seat, boat, speed=0.1, radius=20)

    def play(self, seat, text):
        if text == "end":
            self.end()
        else:
            self.horns += 1

    def end(self):
        self.finish(scores={seat: seat for seat in self.present})

    def tick(self):
        pass

    def view(self, seat):
        pad = self.controls_at(seat or 0)
        held = [name for name in ("fire", "jump") if getattr(pad, name)]
        move = [round(part, 1) for part in pad.move]
        return {"move": move, "aim": round(pad.aim, 1), "held": held, "horns": self.horns}


@attrs.define
class Polo(Regatta):
    """It has two teams, which bots fill when a match begins."""

    seats = range(2, 7)
    seat_teams = "Red", "Blue"
    default_players = 4
    drop_in = False
    fill_with_bots = 6

    def end(self):
        self.finish(scores={"Red": 1, "Blue": 1 + self.horns})

    @classmethod
    def bot(cls, view, level, random):
        return None
