"""The rules of the hunt for gems, and what each seat sees of it."""

import re
from collections.abc import Sequence
from typing import Any

import attrs

from gamesrv.game import Control, Game, Level, Random, Refused
from gamesrv.games.board import drawing
from gamesrv.games.board.bot import choose_move
from gamesrv.games.board.grid import CARDS, CELLS, DIRECTIONS, SIZE, STARTS, Cell, landings

GEMS = 24
BEST_GEM = 5
HAND_SIZE = 3
ROUNDS = 12
TURN_SECONDS = 30
#: For each form of input, the keys of the cards 1 to 4. No input begins with one of these keys, so
#: "3 right" can be typed as it reads.
KEYS = {
    "{} up": "qwer",
    "{} right": "hjkl",
    "{} down": "zxcv",
    "{} left": "asdf",
    "pass {}": "7890",
}
INPUT = re.compile(
    rf"(?P<played>[0-9])\s*(?P<direction>{'|'.join(DIRECTIONS)})|pass\s*(?P<swapped>[0-9])"
)


@attrs.define
class Board(Game):
    """Hunt gems with hidden cards, for 2 to 6 players.

    On your turn, play a card and a direction, such as "3 up". Your pawn goes exactly that far
    and takes the gem there; it may not leave the grid or land on a pawn. "pass 3" swaps a card
    instead. A turn lasts 30 seconds. After 12 rounds or the last gem, the highest score wins.
    """

    display_name = "Gem hunt"
    page_help = """
    On your turn, choose a lit cell. Your pawn goes there, exactly as far as one of your hidden
    cards says, and takes the gem on it. Or choose a card, to swap it for a new one.

    A turn lasts 30 seconds. After 12 rounds or the last gem, the highest score wins.
    """
    version = "1"
    public_journal = True
    seats = range(2, len(STARTS) + 1)
    controls = tuple(
        Control(key, form.format(card), form.format(card))
        for form, keys in KEYS.items()
        for card, key in zip(CARDS, keys, strict=True)
    )
    full_text = "Sorry, this table has started. You can still watch."

    #: By row and column, with 0 for no gem.
    gems: list[list[int]] = attrs.Factory(lambda: [[0] * SIZE for _ in range(SIZE)])
    #: By seat. Those who have left are off the grid, though their last cell stays here.
    pawns: list[Cell] = attrs.Factory(list)
    #: By seat, oldest card first.
    hands: list[list[int]] = attrs.Factory(list)
    scores: list[int] = attrs.Factory(list)
    round: int = 1
    #: Whose turn it is.
    current: int = 0

    def start(self) -> None:
        self.pawns = list(STARTS[: len(self.players)])
        self.hands = [[self.random.choice(CARDS) for _ in range(HAND_SIZE)] for _ in self.players]
        self.scores = [0] * len(self.players)
        free_cells = [cell for cell in CELLS if cell not in self.pawns]
        for row, column in self.random.sample(free_cells, GEMS):
            self.gems[row][column] = self.random.between(1, BEST_GEM)
        self._begin_turn()

    def play(self, seat: int, text: str) -> None:
        if seat != self.current:
            raise Refused(f"It is {self.players[self.current].name}'s turn")
        parsed = INPUT.fullmatch(text.lower())
        if not parsed:
            raise Refused('Send a card and a direction, such as "3 up", or "pass 3" to swap a card')
        card = int(parsed["played"] or parsed["swapped"])
        direction = parsed["direction"]
        if card not in self.hands[seat]:
            hand = drawing.spaced(self.hands[seat])
            raise Refused(f"You hold no {card}; your cards are {hand}")
        if direction:
            self._move(card, direction)
        else:
            self._pass(card, timed_out=False)

    def time_out(self) -> None:
        self._pass(self.hands[self.current][0], timed_out=True)

    def left(self, seat: int) -> None:
        if len(self.present) == 1:
            self._rank("the last player at the table")
        elif seat == self.current:
            self._next_turn()

    def _move(self, card: int, direction: str) -> None:
        seat = self.current
        landing = landings(self.pawns[seat], card).get(direction)
        if not landing:
            raise Refused(f"{card} {direction} would leave the grid")
        if self._has_pawn(landing):
            raise Refused(f"{card} {direction} would land on a pawn")
        self.pawns[seat] = landing
        row, column = landing
        gem = self.gems[row][column]
        self.gems[row][column] = 0
        self.scores[seat] += gem
        taken = f" and takes a {gem}" if gem else ""
        self.emit(
            "moved",
            f"{self.players[seat].name} goes {card} {direction} to {landing}{taken}. "
            f"Score: {self.scores[seat]}.",
            seat=seat,
            card=card,
            direction=direction,
            position=landing,
            gem=gem,
            score=self.scores[seat],
        )
        self._end_turn(card)

    def _pass(self, card: int, timed_out: bool) -> None:
        deed = "runs out of time and passes" if timed_out else "passes"
        told = f"{self.players[self.current].name} {deed}."
        self.emit("passed", told, seat=self.current, timed_out=timed_out)
        self._end_turn(card)

    def _end_turn(self, spent: int) -> None:
        self.hands[self.current].remove(spent)
        self.hands[self.current].append(self.random.choice(CARDS))
        self._next_turn()

    def _next_turn(self) -> None:
        self.turn += 1
        later = [seat for seat in self.present if seat > self.current]
        has_gems = any(any(row) for row in self.gems)
        if not has_gems:
            self._rank("the gems ran out")
        elif later:
            self.current = later[0]
            self._begin_turn()
        elif self.round == ROUNDS:
            self._rank(f"{ROUNDS} rounds were played")
        else:
            self.round += 1
            self.current = self.present[0]
            self._begin_turn()

    def _begin_turn(self) -> None:
        told = f"It is {self.players[self.current].name}'s turn."
        self.emit("turn", told, seat=self.current, turn=self.turn, round=self.round)
        self.after(TURN_SECONDS, self.time_out, shown=True)

    def _rank(self, reason: str) -> None:
        """End the match with places by score. Those who left share the last place."""
        merits = [score if seat in self.present else -1 for seat, score in enumerate(self.scores)]
        # A seat's place is 1, plus the number of seats that did better.
        places = [1 + sum(other > merit for other in merits) for merit in merits]
        self.finish(reason=reason, places=places)

    def _has_pawn(self, cell: Cell) -> bool:
        return any(self.pawns[seat] == cell for seat in self.present)

    def _legal_moves(self) -> list[dict[str, Any]]:
        """Every legal input of this turn, with where it leaves the pawn and what it takes."""
        pawn = self.pawns[self.current]
        cards = sorted(set(self.hands[self.current]))
        moves = [
            (f"{card} {direction}", card, cell)
            for card in cards
            for direction, cell in landings(pawn, card).items()
            if not self._has_pawn(cell)
        ]
        passes = [(f"pass {card}", card, pawn) for card in cards]
        return [
            {"input": text, "card": card, "position": (row, column), "gem": self.gems[row][column]}
            for text, card, (row, column) in moves + passes
        ]

    def view(self, seat: int | None) -> Any:
        current = None if self.result else self.current
        return {
            "seat": seat,
            "turn": self.turn,
            "round": self.round,
            "rounds": ROUNDS,
            "current": current,
            "names": [player.name for player in self.players],
            "gems": self.gems,
            "pawns": [
                cell if owner in self.present else None for owner, cell in enumerate(self.pawns)
            ],
            "scores": self.scores,
            "hand": None if seat is None else self.hands[seat],
            "legal": self._legal_moves() if seat is not None and seat == current else [],
            "over": self.result is not None,
        }

    @classmethod
    def draw(cls, view: Any) -> str:
        return drawing.draw(view)

    @classmethod
    def moves(cls, view: Any) -> Sequence[str]:
        return [move["input"] for move in view["legal"]]

    @classmethod
    def bot(cls, view: Any, level: Level, random: Random) -> str:
        return choose_move(view, level, random)

    @classmethod
    def bot_delay(cls, view: Any, level: Level) -> float:
        return 1.0
