"""A drop-in game with scores and a short turn clock."""

import attrs

from gamesrv.game import Control, Game


@attrs.define
class Hasty(Game):
    """Score, and then end the round."""

    seats = range(1, 5)
    drop_in = True
    controls = (Control("s", "Score", "score"), Control("e", "End", "end"))
    scores: list[int] = attrs.Factory(lambda: [0] * 4)

    def play(self, seat, text):
        if text == "end":
            self.finish([seat], "it was ended")
        elif text == "hurry":
            self.after(1, self.time_out, shown=True)
        else:
            self.scores[seat] += 7

    def time_out(self):
        self.emit("slow", "Somebody was too slow")

    def view(self, seat):
        return {"scores": self.scores}

    @classmethod
    def draw(cls, view):
        return f"scores: {view['scores']}"
