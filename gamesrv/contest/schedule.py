"""Who meets whom in a round robin, and in which seats."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence

import attrs

from gamesrv.contest.terms import Terms

#: A log's name adds a bot's, and file systems allow 255.
_MOST_NAME_BYTES = 130


@attrs.frozen
class Fixture:
    #: Names the match's files.
    name: str
    #: By seat.
    bots: tuple[str, ...]
    seed: str


def fixtures_at(table: Sequence[str], label: str, round: int, seed: str) -> Iterator[Fixture]:
    """The table plays once in each rotation, so every bot meets the same luck from every seat."""
    if len(table) > 2:
        # Rotation alone would always give a bot the same neighbours and partners.
        table = random.Random(f"{seed}/{round}/{label}").sample(table, len(table))
    for turn in range(len(table)):
        bots = (*table[turn:], *table[:turn])
        name = "-vs-".join(bots)
        is_clear = name.split("-").count("vs") == 1 and len(name.encode()) <= _MOST_NAME_BYTES
        name = name if is_clear else f"table{label}.{turn + 1}"
        yield Fixture(f"{name}-{round}", bots, f"{seed}/{round}")


def round_robin(terms: Terms) -> list[Fixture]:
    """All matches of a round share a seed."""
    return [
        fixture
        for round in range(1, terms.rounds + 1)
        for number, table in enumerate(_tables(terms, random.Random(f"{terms.seed}/{round}")), 1)
        for fixture in fixtures_at(table, str(number), round, terms.seed)
    ]


def _tables(terms: Terms, chance: random.Random) -> list[list[str]]:
    """Every bot sits at as many as any other, and meets every other."""
    names, size = list(terms.entrants), terms.players
    count = len(names)
    patterns = _patterns(count, size)
    if math.comb(count, size) <= count * len(patterns):
        return [list(table) for table in itertools.combinations(names, size)]
    chance.shuffle(names)
    return [[names[(at + by) % count] for by in one] for one in patterns for at in range(count)]


def _patterns(count: int, size: int) -> list[list[int]]:
    """Places around a ring of all bots, so that every distance occurs, about equally often.

    Each is turned once around the ring. All tables of four from 40 bots would be 91,390.
    """
    patterns: list[list[int]] = []
    met: Counter[int] = Counter()

    def distances(place: int, pattern: list[int]) -> list[int]:
        return [min((place - other) % count, (other - place) % count) for other in pattern]

    def repeats(place: int, pattern: list[int]) -> int:
        added = Counter(distances(place, pattern))
        return sum((met[one] + more) ** 2 - met[one] ** 2 for one, more in added.items())

    while len(met) < count // 2:
        pattern = [0]
        while len(pattern) < size:
            free = (place for place in range(count) if place not in pattern)
            place = min(free, key=lambda place: repeats(place, pattern))
            met.update(distances(place, pattern))
            pattern.append(place)
        patterns.append(pattern)
    return patterns
