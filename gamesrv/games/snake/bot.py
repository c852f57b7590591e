"""The snake bots: one alpha-beta search, in which the rival answers each move knowing it.

Easy only avoids a dead end one step away. Normal looks one turn ahead for the most room.
Hard looks as far as a fixed amount of work allows. A set of cells is an int, a bit a cell.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gamesrv.game import Level, Random
from gamesrv.games.snake.grid import COLUMNS, Cell, grows_on, index_of, step

MOST_TURNS_AHEAD = 24
#: The work allowed for one move, in positions visited plus steps of flooding.
MOST_WORK = 9000
WIN = 10_000
#: A draw is worse than a cramped position, from which the rival may yet go wrong.
DRAW = -WIN // 2
#: More than any position is worth.
_UNREACHED = 2 * WIN


class _OutOfWork(Exception):
    """Ends a search that has done all the work that one move is allowed."""


def choose_direction(view: Any, level: Level, random: Random) -> str:
    # Shuffled, since the first of equally good directions is taken.
    directions: list[str] = random.shuffled(view["safe"]) or ["up"]
    search = _Search(view, counts_room=level != "easy")
    if len(directions) > 1:
        deepest = MOST_TURNS_AHEAD if level == "hard" else 1
        with suppress(_OutOfWork):
            for depth in range(1, deepest + 1):
                search.put_best_first(directions, depth)
    return directions[0]


def _bit(cell: Cell) -> int:
    return 1 << index_of(cell)


def _around(cells: int) -> int:
    """Give the neighbours of these cells."""
    # The border is never free, so it does no harm that rows wrap.
    return (cells << 1) | (cells >> 1) | (cells << COLUMNS) | (cells >> COLUMNS)


def _each(cells: int) -> Iterator[int]:
    """Yield each of these cells as a set by itself."""
    while cells:
        lowest_bit = cells & -cells
        yield lowest_bit
        cells ^= lowest_bit


def _room(cells: int) -> int:
    """Count the pairs of neighbours, which makes open ground worth more than dead ends."""
    side_by_side = cells & (cells << 1)
    stacked = cells & (cells << COLUMNS)
    return side_by_side.bit_count() + stacked.bit_count()


class _Search:
    """The search for one move.

    Its methods pass a position along as arguments, which is quicker than making an object of it:
    `own` and `rival` are the heads, `free` is the cells that may be entered, and `tail` is the
    index in `trail` of the tails. `depth` is the turns left to look at, and `low` and `high` are
    the bounds alpha and beta.
    """

    def __init__(self, view: Any, counts_room: bool) -> None:
        own = view["snakes"][view["seat"]]
        rival = view["snakes"][1 - view["seat"]]
        self.counts_room = counts_room
        self.work_left = MOST_WORK
        self.head: Cell = own[0]
        self.turn: int = view["turn"]
        #: Both snakes' cells, a pair to an item, from the tails to the heads being tried.
        self.trail = [
            _bit(own_cell) | _bit(rival_cell)
            for own_cell, rival_cell in zip(own[::-1], rival[::-1], strict=True)
        ]
        self.rival_head = _bit(rival[0])
        marks = "".join(view["grid"])
        self.free = sum(1 << index for index, mark in enumerate(marks) if mark == ".")

    def put_best_first(self, directions: list[str], depth: int) -> None:
        """Move the best direction to the front of the list.

        The list changes as the search goes, so a search that runs out of work still counts.
        """
        turn = self.turn + 1
        free, tail = self._drop_tails(self.free, turn, tail=0)
        best = -_UNREACHED
        for direction in directions.copy():
            head = _bit(step(self.head, direction))
            value = self._worst(head, self.rival_head, free, turn, tail, depth, best, _UNREACHED)
            if value > best:
                best = value
                directions.remove(direction)
                directions.insert(0, direction)

    def _drop_tails(self, free: int, turn: int, tail: int) -> tuple[int, int]:
        """The cells that may be entered on this turn, and where on the trail the tails are then."""
        if grows_on(turn) or tail == len(self.trail):
            return free, tail
        return free | self.trail[tail], tail + 1

    def _best(
        self, own: int, rival: int, free: int, turn: int, tail: int, depth: int, low: int, high: int
    ) -> int:
        """A position's value before this turn, exact if it is between `low` and `high`."""
        self.work_left -= 1
        if self.work_left < 0:
            raise _OutOfWork
        free, tail = self._drop_tails(free, turn, tail)
        exits = _around(own) & free
        rival_exits = _around(rival) & free
        # A later loss is better than an early one, and an early win is better than a late one.
        if not exits:
            return turn - WIN if rival_exits else DRAW
        if not rival_exits:
            return WIN - turn
        if depth == 0:
            return self._lead(own, rival, free, turn, tail) if self.counts_room else 0
        for head in _each(exits):
            low = max(low, self._worst(head, rival, free, turn, tail, depth, low, high))
            if low >= high:
                break
        return low

    def _worst(
        self, own: int, rival: int, free: int, turn: int, tail: int, depth: int, low: int, high: int
    ) -> int:
        """The value of having moved to `own` on this turn, after the rival's best answer."""
        for head in _each(_around(rival) & free):
            heads = own | head
            self.trail.append(heads)
            value = self._best(own, head, free ^ heads, turn + 1, tail, depth - 1, low, high)
            high = min(high, value)
            self.trail.pop()
            if low >= high:
                break
        return high

    def _lead(self, own: int, rival: int, free: int, turn: int, tail: int) -> int:
        """How much more room we reach first than the rival does, as the tails move away."""
        # Both heads flood the free cells, a step for each turn, until neither can go on.
        while True:
            self.work_left -= 1
            gained = _around(own) & free
            lost = _around(rival) & free
            if not (gained or lost):
                return _room(own) - _room(rival)
            own |= gained
            rival |= lost
            turn += 1
            free, tail = self._drop_tails(free & ~(gained | lost), turn, tail)
