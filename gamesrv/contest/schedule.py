"""Who meets whom in a round robin, and in which seats."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence

import attrs

from gamesrv.contest.terms import Terms

#: The longest name for a match. A log's name adds a bot's to it, and file systems allow 255 bytes.
_MOST_NAME_BYTES = 130


@attrs.frozen
class Fixture:
    """A match that is to be played."""

    #: The match's files are called after this.
    name: str
    #: The bots' names, by seat.
    bots: tuple[str, ...]
    seed: str


def fixtures_at(table: Sequence[str], label: str, round: int, seed: str) -> Iterator[Fixture]:
    """Yields a table's matches in one round, which share a seed.

    There is one for each rotation of the seats, so every bot meets the same luck from every seat.
    """
    if len(table) > 2:
        # Rotation alone would always give a bot the same neighbours and partners.
        table = random.Random(f"{seed}/{round}/{label}").sample(table, len(table))
    for turn in range(len(table)):
        bots = (*table[turn:], *table[:turn])
        name = "-vs-".join(bots)
        # A name with more than one "vs" is of a larger table, or has a bot with "vs" in its name.
        is_plainly_a_pair = name.split("-").count("vs") == 1
        if not is_plainly_a_pair or len(name.encode()) > _MOST_NAME_BYTES:
            name = f"table{label}.{turn + 1}"
        yield Fixture(f"{name}-{round}", bots, f"{seed}/{round}")


def round_robin(terms: Terms) -> list[Fixture]:
    """Gives every match of a round robin. All the matches of a round share a seed."""
    fixtures: list[Fixture] = []
    for round in range(1, terms.rounds + 1):
        chance = random.Random(f"{terms.seed}/{round}")
        for number, table in enumerate(_tables(terms, chance), 1):
            fixtures += fixtures_at(table, str(number), round, terms.seed)
    return fixtures


def _tables(terms: Terms, chance: random.Random) -> list[list[str]]:
    """Gives a round's tables. Every bot meets every other, and all sit at equally many tables.

    Every possible table plays, unless that makes too many: 40 bots can form 91,390 tables of four.
    Then the bots stand in a ring, and a few patterns of places are each turned once around it.
    """
    names = list(terms.entrants)
    count = len(names)
    size = terms.players
    patterns = _patterns(count, size)
    if math.comb(count, size) <= count * len(patterns):
        return [list(table) for table in itertools.combinations(names, size)]
    chance.shuffle(names)
    tables = []
    for pattern in patterns:
        for start in range(count):
            tables.append([names[(start + place) % count] for place in pattern])
    return tables


def _patterns(count: int, size: int) -> list[list[int]]:
    """Picks patterns of `size` places in a ring of `count`.

    Every distance around the ring occurs within some pattern, and all do about equally often.
    """
    patterns: list[list[int]] = []
    # How often each distance has occurred.
    met: Counter[int] = Counter()

    def distances(place: int, pattern: list[int]) -> list[int]:
        return [min((place - other) % count, (other - place) % count) for other in pattern]

    def cost(place: int, pattern: list[int]) -> int:
        """How much adding this place would raise the sum of the squares of the counts in `met`.

        That sum is least when all distances occur equally often.
        """
        added = Counter(distances(place, pattern))
        return sum((met[apart] + more) ** 2 - met[apart] ** 2 for apart, more in added.items())

    # The distances in a ring go from 1 to half of its length.
    while len(met) < count // 2:
        pattern = [0]
        while len(pattern) < size:
            free = [place for place in range(count) if place not in pattern]
            best = min(free, key=lambda place: cost(place, pattern))
            met.update(distances(best, pattern))
            pattern.append(best)
        patterns.append(pattern)
    return patterns
