"""The only source of chance in a match."""

import hashlib
import secrets
from collections.abc import Iterable, Sequence
from typing import TypeVar

import attrs

T = TypeVar("T")


def fresh_seed() -> str:
    return secrets.token_hex(16)


@attrs.define
class Random:
    """A match's random numbers. Each is a hash of the seed and a counter.

    Unlike `random.Random`, it cannot be predicted from its output, it gives the same numbers in
    every Python version, and its whole state is two short fields.
    """

    seed: str = attrs.field(factory=fresh_seed, repr=False)
    counter: int = 0

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit` - 1."""
        if limit < 1:
            raise ValueError("There is nothing to choose from")
        self.counter += 1
        digest = hashlib.blake2b(f"{self.counter}:{self.seed}".encode()).digest()
        # With 512 bits, the remainder's bias is too small ever to be seen.
        return int.from_bytes(digest) % limit

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def fraction(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return self.below(1 << 53) / (1 << 53)

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """`count` of the items, none twice, in random order."""
        pool = list(items)
        return [pool.pop(self.below(len(pool))) for _ in range(count)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """A new list of the items, in random order."""
        pool = list(items)
        return self.sample(pool, len(pool))
