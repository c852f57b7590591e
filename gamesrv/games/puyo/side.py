"""One player's half of a match: a field, a pair, a score and a queue of nuisance."""

from typing import Any, Literal

import attrs

from gamesrv.games.puyo import bitboard
from gamesrv.games.puyo.bitboard import COLUMNS, NUISANCE
from gamesrv.games.puyo.field import Field
from gamesrv.games.puyo.pair import FALL_TICKS, Pair

ENTRY_TICKS = 6
SETTLE_TICKS = 10
POP_TICKS = 25
ALL_CLEAR_NUISANCE = 30
MOST_NUISANCE_AT_ONCE = 30

Phase = Literal["entry", "fall", "settle", "pop", "nuisance", "won", "lost"]


@attrs.define
class Side:
    field: Field = attrs.Factory(Field)
    phase: Phase = "entry"
    #: The tick at which this side next moves by itself.
    due: int = 0
    pair: Pair | None = None
    #: How many pairs have entered in this stage, and in the whole match.
    dealt: int = 0
    turn: int = 0
    score: int = 0
    #: The step that a running chain has reached.
    chain: int = 0
    longest_chain: int = 0
    #: While they pop, the (column, row) of the cells that are about to be emptied.
    popping: list[tuple[int, int]] = attrs.Factory(list)
    leftover_points: int = 0
    all_clear: bool = False
    #: Nuisance that waits, and the part of it which cannot fall until its chain has ended.
    queued: int = 0
    held: int = 0

    def view(self, coming: list[str]) -> dict[str, Any]:
        return {
            "field": self.field.rows(),
            "phase": self.phase,
            "turn": self.turn,
            "pair": self.pair.view() if self.pair else None,
            "next": coming,
            "score": self.score,
            "chain": self.chain,
            "popping": self.popping,
            "all_clear": self.all_clear,
            "queued": self.queued,
            "held": self.held,
        }

    def wait(self, phase: Phase, until: int) -> None:
        self.phase = phase
        self.due = until

    def enter(self, colours: str, now: int) -> None:
        self.pair = Pair(colours, falls_at=now + FALL_TICKS)
        self.dealt += 1
        self.turn += 1
        self.wait("fall", self.pair.due(self.field, now))

    def lock(self, pair: Pair, now: int) -> None:
        self.field = self.field.drop(pair.halves())
        self.pair = None
        self.wait("settle", now + SETTLE_TICKS)

    def start_pop(self, now: int) -> int:
        """Begin a chain's next step and return its points, or 0 if nothing pops."""
        popped = bitboard.popping(self.field.bits)
        if not popped:
            return 0
        self.chain += 1
        self.longest_chain = max(self.longest_chain, self.chain)
        cleared = bitboard.puyos_in(bitboard.cleared_by(self.field.bits, popped))
        self.popping = sorted((column, row) for _, column, row in cleared)
        points = bitboard.points_for(popped, self.chain)
        self.score += points
        self.wait("pop", now + POP_TICKS)
        return points

    def finish_pop(self, now: int) -> None:
        holes = sum(bitboard.cell(column, row) for column, row in self.popping)
        self.field = Field(bitboard.collapse(self.field.bits, holes))
        self.popping = []
        self.all_clear = not self.field.bits
        self.wait("settle", now + SETTLE_TICKS)

    def attack(self, rival: "Side", points: int, rate: int) -> tuple[int, int]:
        """Turn a step's points into nuisance. Returns how much was offset, and how much sent."""
        made, self.leftover_points = divmod(self.leftover_points + points, rate)
        if self.all_clear:
            made += ALL_CLEAR_NUISANCE
            self.all_clear = False
        offset = min(made, self.queued)
        self.queued -= offset
        self.held = min(self.held, self.queued)
        sent = made - offset
        rival.queued += sent
        rival.held += sent
        return offset, sent

    @property
    def nuisance_due(self) -> int:
        return min(self.queued - self.held, MOST_NUISANCE_AT_ONCE)

    def take_nuisance(self, rows: int, columns: list[int], now: int) -> None:
        """Drop so many full rows, and one more in each of these columns."""
        falling = [*COLUMNS] * rows + columns
        self.field = self.field.drop((column, NUISANCE) for column in falling)
        self.queued -= len(falling)
        self.wait("nuisance", now + SETTLE_TICKS)
