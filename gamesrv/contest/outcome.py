"""What came of a match, and the points that it gives."""

from collections.abc import Collection
from pathlib import Path

import attrs

from gamesrv.contest.schedule import Fixture
from gamesrv.game.state import Result

_MOST_NAME_BYTES = 100


@attrs.frozen
class Outcome:
    fixture: Fixture
    #: By seat, from 0 to 1. There are none if the game itself failed.
    points: tuple[float, ...]
    winners: tuple[int, ...]
    reason: str
    #: The seats that lost by a fault rather than by the rules, and what each did.
    faults: dict[int, str] = attrs.Factory(dict)
    #: Why it cannot be shown, if so.
    no_replay: str = ""


def judge(fixture: Fixture, result: Result, faults: dict[int, str]) -> Outcome:
    """A bot gets the share of its rivals that it has beaten, and half for each that it has tied."""
    seats = range(len(fixture.bots))
    last = max(result.places) + 1
    places = [last if seat in faults else place for seat, place in enumerate(result.places)]
    points, winners = [], []
    for seat in seats:
        own, theirs = places[seat], [places[rival] for rival in _rivals(seat, seats, result)]
        if seat in faults:
            points.append(0.0)
        elif theirs:
            points.append(sum((own < one) + (own == one) / 2 for one in theirs) / len(theirs))
        else:
            points.append(float(seat in result.winners))
        if points[-1] > 0.5 and own <= min(theirs, default=own):
            winners.append(seat)
    return Outcome(fixture, tuple(points), tuple(winners), result.reason, faults)


def _rivals(seat: int, entered: Collection[int], result: Result) -> list[int]:
    """The other sides' entrants, or failing those, the game's bots that fill their seats."""
    sides = result.teams or range(len(result.places))
    others = [other for other, side in enumerate(sides) if side != sides[seat]]
    return [other for other in others if other in entered] or others


def record_path(folder: Path, fixture: Fixture) -> Path:
    return folder / "matches" / f"{fixture.name}.json"


def log_path(folder: Path, fixture: Fixture, seat: int | None) -> Path:
    """With None, the game's. No bot's name has a space."""
    who = "the game" if seat is None else fixture.bots[seat]
    who = who if len(who.encode()) <= _MOST_NAME_BYTES else f"seat {seat}"
    return folder / "logs" / f"{fixture.name}.{who}.txt"
