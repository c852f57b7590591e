"""The confidence interval of a bot's score."""

import math
from collections.abc import Collection, Sequence

#: The 97.5% point of the normal distribution.
_Z = 1.959964


def interval(groups: Collection[Sequence[float]]) -> tuple[float, float]:
    """Gives the 95% interval of the mean of points from 0 to 1. A group is one seed's matches.

    Matches with one seed are not independent. So this is Wilson's interval for an effective number
    of matches, which is how Korn and Graubard (1998) treat surveys.
    """
    matches = sum(len(group) for group in groups)
    if not matches:
        return 0, 1
    mean = sum(sum(group) for group in groups) / matches
    # The fewer the matches, the more the interval's middle is pulled towards one half.
    pull = _Z**2 / _effective_size(groups, matches, mean)
    middle = (mean + pull / 2) / (1 + pull)
    half_width = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return max(0, middle - half_width), min(1, middle + half_width)


def _effective_size(groups: Collection[Sequence[float]], matches: int, mean: float) -> float:
    """Gives how many independent matches would vary as much as these groups do.

    It gives fewer where that estimate rests on few groups.
    """
    count = len(groups)
    spread = sum((sum(group) - mean * len(group)) ** 2 for group in groups)
    if spread <= 1e-12:
        # If all groups have one mean, nothing shows how alike a group's matches are. So each group
        # counts as one match.
        return count
    # A few groups may all have missed an unusual deal, so a quarter of one is allowed for.
    spread += mean * (1 - mean) * (matches / count) ** 2 / 4
    variance = spread * count / (count - 1) / matches**2
    size = min(matches, mean * (1 - mean) / variance)
    discount = (_Z / student(count - 1)) ** 2
    return max(size * discount, 1)


def student(freedom: int) -> float:
    """Gives the 97.5% point of Student's t for so many degrees of freedom."""
    from_tables = {1: 12.706, 2: 4.303, 3: 3.182}
    if freedom in from_tables:
        return from_tables[freedom]
    # From four degrees on, Fisher's series in 1 / freedom is close enough.
    terms = (_Z, 2.3723, 2.8225, 2.5558, 1.5895)
    return sum(term / float(freedom) ** power for power, term in enumerate(terms))
