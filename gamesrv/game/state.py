"""What a match holds besides its game's own state. A Game writes here; Match reads."""

from typing import Any, Literal

import attrs
import msgspec

from gamesrv.game.chance import Random

Level = Literal["easy", "normal", "hard"]
MOST_BYTES = 2**20
#: The shared parts of one moment's views, by method and argument.
Parts = dict[object, dict[object, msgspec.Raw]]


def sendable(data: bytes, what: str) -> bytes:
    if len(data) > MOST_BYTES:
        raise ValueError(f"{what} has {len(data):,} bytes, and the most is {MOST_BYTES:,}")
    return data


@attrs.define
class Player:
    name: str
    bot: Level | None = None
    present: bool = True
    #: The same for a person in every match, whatever they are called. Empty for a bot.
    id: str = ""
    #: In a match, an instance of the game's `profile_type`. On its way there, that as plain data.
    profile: Any = None


@attrs.frozen
class Timer:
    due: float
    method: str
    args: tuple[int | str, ...]
    shown: bool


@attrs.frozen
class Result:
    winners: list[int]
    #: By seat, counting from 1. Equal places are a tie.
    places: list[int]
    reason: str
    #: By seat, in a game with teams.
    teams: list[str] = attrs.Factory(list)


@attrs.frozen
class Event:
    #: The whole event, encoded when it was emitted, so that later changes cannot alter it.
    json: bytes
    text: str
    #: The seats it is for. None is everyone, watchers too.
    to: tuple[int, ...] | None

    def is_for(self, seat: int | None) -> bool:
        return self.to is None or seat in self.to


@attrs.define
class MatchState:
    players: list[Player]
    random: Random
    now: float = 0.0
    ticks: int = 0
    #: Soonest first.
    timers: tuple[Timer, ...] = ()
    result: Result | None = None
    #: The seats that the game has been told are disconnected.
    away: tuple[int, ...] = ()

    def without_profiles(self) -> "MatchState":
        return attrs.evolve(self, players=[attrs.evolve(p, profile=None) for p in self.players])

    def remove(self, seat: int) -> None:
        self.players[seat].present = False
        self.away = tuple(other for other in self.away if other != seat)


@attrs.define
class News:
    """What a match has to tell since its host last asked."""

    events: list[Event]
    ejected: list[int]
    #: Who should look at their view again. None is the watchers.
    shown: list[int | None]
    #: Players' ids, each with a score.
    scores: tuple[tuple[str, float], ...] = ()
