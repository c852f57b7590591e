"""The tables that a contest saves for a spreadsheet."""

from tests.contest.fixtures import ContestCase, doing

ECHO = '''
import attrs
from gamesrv.game import Game

@attrs.define
class Echo(Game):
    """The first move is the reason."""

    def play(self, seat, text):
        self.finish([seat], text)

    def view(self, seat):
        return seat == 0

    @classmethod
    def moves(cls, view):
        return ["pass"] if view else []
'''
SHOWN = {
    "=1+1": "'=1+1",
    "+1": "'+1",
    "-1+1": "'-1+1",
    "@SUM(A1)": "'@SUM(A1)",
    "\uff1d1+1": "'\uff1d1+1",
    'won; "=1+1': "won;' \"=1+1",
    "won 3-0, a=b": "won 3-0, a=b",
}


class TableTests(ContestCase):
    def test_a_move_that_becomes_the_reason_is_no_formula(self):
        sources = {f"bot{n}": doing(f"return {move!a}") for n, move in enumerate(SHOWN)}
        self.contest(*self.write(echo=ECHO, **sources))
        self.assertEqual({row["reason"] for row in self.table("matches")}, set(SHOWN.values()))
