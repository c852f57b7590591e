"""When a game of one person stands still: for a countdown, a pause or a lost connection."""

import math
from typing import Any

import attrs

from gamesrv.games.puyo.pair import TICK_RATE

COUNTDOWN_TICKS = 3 * TICK_RATE
#: How long a match may be held in all, so that nobody can keep a world for ever.
MOST_HELD_TICKS = 600 * TICK_RATE
#: How long it may be held in all before its further points make no high score. Hiding the fields
#: is not enough, since a player can keep a picture of them.
RANKED_HELD_TICKS = 30 * TICK_RATE


def _seconds(ticks: int) -> int:
    return max(0, math.ceil(ticks / TICK_RATE))


@attrs.define
class Standstill:
    """A pause or a lost connection holds the game, and a countdown follows each hold."""

    is_paused: bool = False
    is_away: bool = False
    #: The ticks that are left of the countdown. It runs only while nothing holds the game.
    countdown: int = COUNTDOWN_TICKS
    #: The ticks for which the game has been held, with the countdown after each hold.
    held_ticks: int = 0

    @property
    def is_held(self) -> bool:
        return self.is_paused or self.is_away

    @property
    def is_on(self) -> bool:
        """Whether the game stands still now. A held game has its whole countdown before it."""
        return self.countdown > 0

    @property
    def may_hold(self) -> bool:
        return self.held_ticks + COUNTDOWN_TICKS < MOST_HELD_TICKS

    @property
    def allows_high_score(self) -> bool:
        return self.held_ticks < RANKED_HELD_TICKS

    def prepare_hold(self) -> None:
        """Set up the countdown for a hold that is about to begin, and charge for it."""
        if not self.is_held:
            self.countdown = COUNTDOWN_TICKS
            self.held_ticks += COUNTDOWN_TICKS

    def tick(self) -> None:
        if not self.is_held:
            self.countdown -= 1
            return
        self.held_ticks += 1
        if self.held_ticks >= MOST_HELD_TICKS:
            self.is_paused = False
            self.is_away = False

    @property
    def reason(self) -> str | None:
        """Why the game stands still, or None if it does not."""
        if self.is_away:
            return "away"
        if self.is_paused:
            return "paused"
        return "countdown" if self.countdown else None

    def view(self, *, is_for_high_scores: bool) -> dict[str, Any]:
        ranked_seconds = _seconds(RANKED_HELD_TICKS - self.held_ticks)
        return {
            "reason": self.reason,
            "count": _seconds(self.countdown),
            "seconds_left": _seconds(MOST_HELD_TICKS - self.held_ticks),
            "ranked_seconds": ranked_seconds if is_for_high_scores else None,
        }
