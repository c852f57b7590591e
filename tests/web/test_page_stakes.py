"""A match with stakes is given up by leaving, even before it is under way."""

from tests.server import staked_games
from tests.web.test_page_seats import SeatCase


class StakesTests(SeatCase):
    def test_leave_asks_once_the_rival_has_bet(self):
        self.open_page(f"--game={staked_games.__file__}")
        (bob,) = self.sit("pot", "players=2", rivals=["bob"])
        bob.do("play", "bet")
        bob.do("say", "your turn")
        self.sees("your turn")
        self.is_seated("starting")
        self.button("Leave").click()
        self.sees("Give up your match?")
