"""Cells, directions, growth and maps. A map is a 0 or a 1 (wall) for each cell, row by row."""

from gamesrv.game import Random

#: Row and column.
Cell = tuple[int, int]

ROWS = 13
COLUMNS = 14
CELLS = [(row, column) for row in range(ROWS) for column in range(COLUMNS)]
BORDER = {cell for cell in CELLS if cell[0] in (0, ROWS - 1) or cell[1] in (0, COLUMNS - 1)}
#: On a chessboard the starts would differ in colour, so two heads never share a cell.
STARTS = ((11, 1), (1, 12))
#: The directions are in the order of their digits, 0 to 3.
DIRECTIONS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
#: With more walls, it would take too many draws to find a map that connects the starts.
MOST_WALLS = 60


def grows_on(turn: int) -> bool:
    return turn <= 10 or turn % 3 == 1


def step(cell: Cell, direction: str) -> Cell:
    down, right = DIRECTIONS[direction]
    return cell[0] + down, cell[1] + right


def index_of(cell: Cell) -> int:
    return cell[0] * COLUMNS + cell[1]


def is_wall(map: str, cell: Cell) -> bool:
    return map[index_of(cell)] == "1"


def check_map(map: str) -> None:
    if len(map) != len(CELLS) or not set(map) <= {"0", "1"}:
        raise ValueError(f"a map is {len(CELLS)} characters of 0 and 1, row by row")
    if not all(is_wall(map, cell) for cell in BORDER):
        raise ValueError("a map's border must be all wall")
    if any(is_wall(map, cell) for cell in STARTS):
        raise ValueError(f"a map must leave the starts free: {STARTS[0]} and {STARTS[1]}")


def random_map(inner_walls: int, random: Random) -> str:
    """Draw a map that looks the same after a half turn, with a way from one start to the other."""
    first_half = [
        cell for cell in CELLS[: len(CELLS) // 2] if cell not in BORDER and cell not in STARTS
    ]
    while True:
        drawn = random.sample(first_half, inner_walls // 2)
        turned = [(ROWS - 1 - row, COLUMNS - 1 - column) for row, column in drawn]
        walls = BORDER.union(drawn, turned)
        if _starts_are_connected(walls):
            return "".join("1" if cell in walls else "0" for cell in CELLS)


def _starts_are_connected(walls: set[Cell]) -> bool:
    reached: set[Cell] = set()
    edge: set[Cell] = {STARTS[0]}
    while edge:
        reached |= edge
        edge = {step(cell, way) for cell in edge for way in DIRECTIONS} - walls - reached
    return STARTS[1] in reached
