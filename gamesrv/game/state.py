"""What a match holds besides its game's fields. `Game` writes to it, and `Match` reads it."""

from typing import Any, Literal

import attrs

from gamesrv.game.chance import Random
from gamesrv.game.seat_controls import SeatControls

Level = Literal["easy", "normal", "hard"]
#: A seat's points in a result, or None if the game gave it none.
Score = int | float | None
MOST_BYTES = 2**20
#: What one moment's views share: shared parts by method and argument, and a space's cells.
Parts = dict[object, dict[object, Any]]


def sendable(data: bytes, what: str) -> bytes:
    """Return the data, or raise ValueError if it is too large to send. `what` names the data."""
    if len(data) > MOST_BYTES:
        raise ValueError(f"{what} has {len(data):,} bytes, and the most is {MOST_BYTES:,}")
    return data


@attrs.define
class Player:
    """The person or bot in a seat."""

    name: str
    #: A bot's level, or None for a person.
    bot: Level | None = None
    #: False once the player has left. A lost connection does not change it.
    present: bool = True
    #: The same for a person in every match, whatever they are called. Empty for a bot.
    id: str = ""
    #: An instance of the game's `profile_type`. Until the player is seated, it is plain data.
    profile: Any = None


@attrs.frozen
class Timer:
    """A call of one of the game's methods, which `Game.after` has set for the match time `due`."""

    due: float
    method: str
    args: tuple[int | str, ...]
    #: Whether this is a turn clock, which clients count down.
    shown: bool


@attrs.frozen
class Result:
    """How a match ended."""

    #: The seats that won. A draw has none.
    winners: list[int]
    #: Each seat's place, counting from 1. Equal places are a tie.
    places: list[int]
    reason: str
    #: Each seat's team, in a game with teams.
    teams: list[str] = attrs.Factory(list)
    #: Each seat's score, if the game gave `finish` its scores by seat.
    scores: list[Score] = attrs.Factory(list)
    #: Each team's score, if the game gave `finish` its scores by team.
    team_scores: dict[str, int | float] = attrs.Factory(dict)


@attrs.frozen
class Event:
    """Something that a game has told with `Game.emit`."""

    #: The whole event, encoded when it was emitted, so that later changes cannot alter it.
    json: bytes
    text: str
    #: The seats it is for. None is everyone, watchers too.
    to: tuple[int, ...] | None

    def is_for(self, seat: int | None) -> bool:
        return self.to is None or seat in self.to


@attrs.define
class MatchState:
    """The part of a match's state that every game has. It is stored in snapshots."""

    players: list[Player]
    random: Random
    now: float = 0.0
    ticks: int = 0
    #: Soonest first.
    timers: tuple[Timer, ...] = ()
    result: Result | None = None
    #: The seats that the game has been told are disconnected.
    away: tuple[int, ...] = ()
    #: By seat, once any has used the game's `controls_type`.
    controls: dict[int, SeatControls] | None = None

    def without_profiles(self) -> "MatchState":
        players = [attrs.evolve(player, profile=None) for player in self.players]
        return attrs.evolve(self, players=players)

    def remove(self, seat: int) -> None:
        """Note that a seat's player has left."""
        self.players[seat].present = False
        self.away = tuple(other for other in self.away if other != seat)
        if self.controls:
            self.controls.pop(seat, None)


@attrs.define
class News:
    """What a match has to tell since its host last asked."""

    events: list[Event]
    ejected: list[int]
    #: Who should look at their view again. None is the watchers.
    shown: list[int | None]
    #: With a space: those who were shown for a reason, and not merely because of `show_every`.
    changed: frozenset[int | None] = frozenset()
    #: The scores that were posted, each after its player's id.
    scores: tuple[tuple[str, float], ...] = ()
