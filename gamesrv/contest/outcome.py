"""What came of a match, and the points that it gives."""

from collections.abc import Collection
from pathlib import Path

import attrs

from gamesrv.contest.schedule import Fixture
from gamesrv.game.state import Result

#: A bot with a longer name has its log called after its seat.
_MOST_NAME_BYTES = 100


@attrs.frozen
class Outcome:
    fixture: Fixture
    #: Each seat's points, from 0 to 1. There are none if the game itself failed.
    points: tuple[float, ...]
    winners: tuple[int, ...]
    reason: str
    #: The seats that lost by a fault rather than by the rules, and what each did.
    faults: dict[int, str] = attrs.Factory(dict)
    #: Why the match has no replay. This is empty if it has one.
    no_replay: str = ""


def judge(fixture: Fixture, result: Result, faults: dict[int, str]) -> Outcome:
    """Turns a match's result into points.

    A bot gets the share of its rivals that it has beaten, where a tie counts as half. A bot with
    a fault comes last and gets nothing.
    """
    seats = range(len(fixture.bots))
    last = max(result.places) + 1
    places = [last if seat in faults else place for seat, place in enumerate(result.places)]
    points = []
    winners = []
    for seat in seats:
        own = places[seat]
        rival_places = [places[rival] for rival in _rivals(seat, seats, result)]
        if seat in faults:
            gained = 0.0
        elif rival_places:
            beaten = sum(own < place for place in rival_places)
            tied = rival_places.count(own)
            gained = (beaten + tied / 2) / len(rival_places)
        else:
            # All are on one side, and win or lose together.
            gained = 1.0 if seat in result.winners else 0.0
        points.append(gained)
        is_unbeaten = all(own <= place for place in rival_places)
        if gained > 0.5 and is_unbeaten:
            winners.append(seat)
    return Outcome(fixture, tuple(points), tuple(winners), result.reason, faults)


def _rivals(seat: int, entered: Collection[int], result: Result) -> list[int]:
    """Gives the seats of the other sides' entrants, or if they have none, of their other bots."""
    # Without teams, each seat is a side of its own.
    sides = result.teams or range(len(result.places))
    others = [other for other, side in enumerate(sides) if side != sides[seat]]
    entrants = [other for other in others if other in entered]
    return entrants or others


def record_path(folder: Path, fixture: Fixture) -> Path:
    return folder / "matches" / f"{fixture.name}.json"


def log_path(folder: Path, fixture: Fixture, seat: int | None) -> Path:
    """Gives the path of a seat's log, or with None, of the game's."""
    # No bot's name has a space, so neither "the game" nor "seat 1" can clash with one.
    who = "the game" if seat is None else fixture.bots[seat]
    if len(who.encode()) > _MOST_NAME_BYTES:
        who = f"seat {seat}"
    return folder / "logs" / f"{fixture.name}.{who}.txt"
