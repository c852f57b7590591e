"""How sure a score is."""

import math
from collections.abc import Collection, Sequence

_Z = 1.959964


def interval(groups: Collection[Sequence[float]]) -> tuple[float, float]:
    """The 95% interval of the mean of points from 0 to 1. A group is the matches of one seed.

    It is Wilson's, for as many independent matches as would vary as much as these groups do, and
    fewer where that rests on few groups. Korn and Graubard (1998) treat surveys in that way.
    """
    count, matches = len(groups), sum(map(len, groups))
    if not matches:
        return 0, 1
    mean = sum(map(sum, groups)) / matches
    spread = sum((sum(group) - mean * len(group)) ** 2 for group in groups)
    # Groups that never differ show nothing of their inner workings, so each counts once.
    size = float(count)
    if spread > 1e-12:
        # A few groups may all have missed an unusual deal, so a quarter of one is allowed for.
        spread += mean * (1 - mean) * (matches / count) ** 2 / 4
        variance = spread * count / (count - 1) / matches**2
        size = min(matches, mean * (1 - mean) / variance) * (_Z / student(count - 1)) ** 2
        size = max(size, 1)
    pull = _Z**2 / size
    middle = (mean + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return max(0, middle - reach), min(1, middle + reach)


def student(freedom: int) -> float:
    """The 97.5% point of Student's t, by Fisher's series where that holds."""
    if freedom < 4:
        return (12.706, 4.303, 3.182)[freedom - 1]
    terms = _Z, 2.3723, 2.8225, 2.5558, 1.5895
    return sum(term / float(freedom) ** power for power, term in enumerate(terms))
