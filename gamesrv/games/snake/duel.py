"""The rules of a snake match, and what each seat sees of it."""

from collections.abc import Sequence
from typing import Any

import attrs

from gamesrv.game import Control, Game, Level, Options, Random, Refused
from gamesrv.games.snake import grid
from gamesrv.games.snake.bot import choose_direction
from gamesrv.games.snake.grid import COLUMNS, DIRECTIONS, STARTS, Cell, grows_on, is_wall, step

DIGITS = dict(zip(DIRECTIONS, "0123", strict=True))
SPELLINGS = {
    spelling: direction
    for direction, letter in zip(DIRECTIONS, "wdsa", strict=True)
    for spelling in (direction, letter, DIGITS[direction])
}
MARKS = "ab"
MOST_TURNS = 1000
TIMEOUT = 5
TIMEOUT_AGAINST_A_BOT = 60


@attrs.frozen(kw_only=True)
class SnakeOptions(Options):
    walls: int = 36
    #: A map of your own, which takes the place of `walls`.
    map: str | None = None
    pace: float = 0.2
    #: The seconds for a move. By default, they depend on whether a bot plays.
    timeout: float | None = None

    def __attrs_post_init__(self) -> None:
        if self.walls not in range(0, grid.MOST_WALLS + 1, 2):
            raise ValueError(f"walls is an even number from 0 to {grid.MOST_WALLS}")
        if not 0 <= self.pace <= 10:
            raise ValueError("pace is from 0 to 10 seconds")
        if self.timeout is not None and not 0.1 <= self.timeout <= 3600:
            raise ValueError("timeout is from 0.1 to 3600 seconds")
        if self.map is not None:
            grid.check_map(self.map)


@attrs.define
class Snake(Game):
    """Two growing snakes move at once, and the first to crash loses.

    Each turn, send w, d, s or a (or up, right, down or left, or 0 to 3). Keep clear of the
    walls and of both snakes. You have 5 seconds a turn, or 60 against a bot (players=1).

    walls= is the number of inner walls, even and up to 60. Or give map=, as 13 rows of 14
    digits in one word, with 1 for a wall. timeout= is the seconds that you have for a move,
    and pace= the least seconds between turns.
    """

    display_name = "Snake"
    page_help = """
    Both snakes move at once, and the first to crash loses. Keep clear of the walls and of both
    snakes, which grow as they go.

    Steer with the arrow keys, the pad or a swipe, and hold a key to keep going. You have
    5 seconds for each step, or 60 against a bot.
    """
    version = "1"
    public_journal = True
    controls = tuple(Control(f"Arrow{way.title()}", way.title(), way) for way in DIRECTIONS)

    options: SnakeOptions
    map: str = ""
    #: By seat, head first.
    snakes: list[list[Cell]] = attrs.Factory(lambda: [[start] for start in STARTS])
    #: By seat, a digit for each turn played.
    steps: list[str] = attrs.Factory(lambda: ["", ""])
    pending: list[str | None] = attrs.Factory(lambda: [None, None])
    #: Whether the last turn was less than `pace` ago.
    resting: bool = False

    def start(self) -> None:
        self.map = self.options.map or grid.random_map(self.options.walls, self.random)
        self._start_clock()

    def _start_clock(self) -> None:
        usual = TIMEOUT_AGAINST_A_BOT if any(player.bot for player in self.players) else TIMEOUT
        self.after(self.options.timeout or usual, self.time_out, shown=True)

    def play(self, seat: int, text: str) -> None:
        direction = SPELLINGS.get(text.lower())
        if not direction:
            raise Refused("Send w, d, s or a; up, right, down or left; or 0 to 3")
        self.pending[seat] = direction
        if self.pending[1 - seat]:
            self.cancel(self.time_out)
            self._move_if_due()
        else:
            rival = self.players[1 - seat]
            # A bot moves at once, so the next drawing is receipt enough.
            told = "" if rival.bot else f"You go {direction} once {rival.name} has moved."
            self.emit("waiting", told, to=seat, direction=direction)

    def end_rest(self) -> None:
        self.resting = False
        self._move_if_due()

    def time_out(self) -> None:
        have_moved = [seat for seat in (0, 1) if self.pending[seat]]
        self.finish(have_moved, "time ran out")

    def _move_if_due(self) -> None:
        directions = [direction for direction in self.pending if direction]
        if self.resting or len(directions) < 2:
            return
        self.turn += 1
        self.pending = [None, None]
        for seat, (snake, direction) in enumerate(zip(self.snakes, directions, strict=True)):
            self.steps[seat] += DIGITS[direction]
            snake.insert(0, step(snake[0], direction))
            if not grows_on(self.turn):
                snake.pop()
        survivors = [seat for seat in (0, 1) if not self._has_crashed(seat)]
        if len(survivors) == 2:
            self.emit("move", turn=self.turn, directions=directions)
            self._next_turn()
        else:
            loser = self.players[1 - survivors[0]].name if survivors else "both"
            self.finish(survivors, f"{loser} crashed")

    def _next_turn(self) -> None:
        if self.turn == MOST_TURNS:
            self.finish([], f"{MOST_TURNS} turns were played")
            return
        self._start_clock()
        if self.options.pace:
            self.resting = True
            self.after(self.options.pace, self.end_rest)

    def _has_crashed(self, seat: int) -> bool:
        head, *body = self.snakes[seat]
        return is_wall(self.map, head) or head in body or head in self.snakes[1 - seat]

    def _safe_directions(self, seat: int) -> list[str]:
        # A snake that does not grow frees the cell of its tail in the same turn.
        staying = [snake if grows_on(self.turn + 1) else snake[:-1] for snake in self.snakes]
        safe = []
        for direction in DIRECTIONS:
            cell = step(self.snakes[seat][0], direction)
            if not is_wall(self.map, cell) and not any(cell in body for body in staying):
                safe.append(direction)
        return safe

    def _rows(self) -> list[str]:
        marks = list(self.map.replace("0", ".").replace("1", "#"))
        for snake, mark in zip(self.snakes, MARKS, strict=True):
            for cell in snake:
                if not is_wall(self.map, cell):
                    marks[grid.index_of(cell)] = mark
        return ["".join(marks[start : start + COLUMNS]) for start in range(0, len(marks), COLUMNS)]

    def view(self, seat: int | None) -> Any:
        return {
            "seat": seat,
            "turn": self.turn,
            "names": [player.name for player in self.players],
            "grid": self._rows(),
            "snakes": self.snakes,
            "growing": grows_on(self.turn + 1),
            "safe": [] if seat is None or self.result else self._safe_directions(seat),
            "moved": [bool(direction) for direction in self.pending],
            "move": None if seat is None else self.pending[seat],
            "crashed": [self._has_crashed(0), self._has_crashed(1)],
            "over": self.result is not None,
        }

    def summary(self) -> Any:
        return {"starts": STARTS, "map": self.map, "steps": self.steps}

    @classmethod
    def draw(cls, view: Any) -> str:
        """Draw the grid without pending moves, so that a text player gets one drawing a turn."""
        rows = [list(row) for row in view["grid"]]
        legend = []
        for seat, mark in enumerate(MARKS.upper()):
            row, column = view["snakes"][seat][0]
            rows[row][column] = "X" if view["crashed"][seat] else mark
            note = " (you)" if seat == view["seat"] else ""
            legend.append(f"{mark}: {view['names'][seat]}{note}")
        lines = [f"Turn {view['turn']}. {', '.join(legend)}", *map(" ".join, rows)]
        if view["seat"] is not None and not view["over"]:
            lines.append("Send w (up), a (left), s (down) or d (right).")
        return "\n".join(lines)

    @classmethod
    def moves(cls, view: Any) -> Sequence[str]:
        if view["seat"] is None or view["move"] or view["over"]:
            return []
        return list(view["safe"] or DIRECTIONS)

    @classmethod
    def bot(cls, view: Any, level: Level, random: Random) -> str:
        return choose_direction(view, level, random)

    @classmethod
    def bot_delay(cls, view: Any, level: Level) -> float:
        return 0
