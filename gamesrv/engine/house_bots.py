"""The house bots, which keep a drop-in match at its game's `fill_with_bots`.

This module only says which seats change hands. A server and a simulation both go by it, and the
changes reach the journal as ordinary joins and departures.
"""

from collections import Counter

from gamesrv.engine.match import Match
from gamesrv.engine.rules import seats_of
from gamesrv.game.state import Player
from gamesrv.game.teams import teams_by_seat

_NAMES = (
    *("Acorn", "Biscuit", "Comet", "Doodle", "Ember", "Fig", "Gizmo", "Hazel"),
    *("Indigo", "Juniper", "Kiwi", "Lentil", "Mango", "Noodle", "Olive", "Pebble"),
    *("Quill", "Radish", "Sprocket", "Toffee", "Umber", "Velvet", "Waffle", "Ziggy"),
)


def house_bot_name(seat: int) -> str:
    """The name of the house bot in a seat. No person's name can end as it does."""
    lap, index = divmod(seat, len(_NAMES))
    if lap:
        return f"{_NAMES[index]} {lap + 1} (bot)"
    return f"{_NAMES[index]} (bot)"


def house_bots_in(match: Match) -> list[int]:
    """The seats in which house bots are playing."""
    players = match.state.players
    bots = [seat for seat in match.game.present if players[seat].bot]
    return [seat for seat in bots if players[seat].name == house_bot_name(seat)]


def giving_way(match: Match, newcomer: Player) -> int | None:
    """The seat whose bot leaves so that a newcomer can have it, if any.

    A house bot gives way to anyone. Any other bot does so for a person, when no seat is free.
    """
    if not match.game.drop_in or match.former_seat(newcomer) is not None:
        return None
    players = match.state.players
    bots = house_bots_in(match)
    if not bots and match.free_seat is None and not newcomer.bot:
        bots = [seat for seat in match.game.present if players[seat].bot]
    teams = _teams(match)
    staying = Counter(teams[seat] for seat in match.game.present if seat not in bots)
    return min(bots, key=lambda seat: staying[teams[seat]], default=None)


def surplus(match: Match) -> list[int]:
    """The seats of the house bots that the match no longer needs."""
    teams = _teams(match)
    wanted = _wanted(match)
    seats = []
    for seat in house_bots_in(match):
        if wanted[teams[seat]] > 0:
            wanted[teams[seat]] -= 1
        else:
            seats.append(seat)
    return seats


def vacancies(match: Match) -> list[int]:
    """The free seats that house bots should take, in the order in which they can."""
    teams = _teams(match)
    taken = match.game.present
    lacking = _wanted(match) - Counter(teams[seat] for seat in house_bots_in(match))
    seats = []
    for seat, team in enumerate(teams):
        if seat not in taken and lacking[team] > 0:
            lacking[team] -= 1
            seats.append(seat)
    return seats


def _wanted(match: Match) -> Counter[str]:
    """How many house bots each team should have.

    They fill the smallest table that has `fill_with_bots` seats and room for everyone else on their
    own team. So if one team has many more people, the match grows until the teams are even.
    """
    rules = type(match.game)
    teams = _teams(match)
    house_bots = house_bots_in(match)
    others = Counter(teams[seat] for seat in match.game.present if seat not in house_bots)
    for size in seats_of(rules):
        room = Counter(teams[:size])
        if size >= rules.fill_with_bots and others <= room:
            return room - others
    return Counter()


def _teams(match: Match) -> list[str]:
    """The team of every seat that the match can have. Without teams, it is "" for each."""
    most_seats = seats_of(type(match.game))[-1]
    return teams_by_seat(match.game.seat_teams, most_seats) or [""] * most_seats
