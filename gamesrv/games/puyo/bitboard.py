"""Popping, falling and scoring, on a whole field held in one int.

Each kind of puyo has a layer of bits, and each layer a run of bits per column, bottom first.
A spare bit above each column and a spare column after each layer keep shifts from wrapping,
so one operation covers every cell of every colour. A shift by 1 moves puyos up or down, and a shift
by STRIDE moves them sideways. An int named `bits` has all the layers, and `cells` has only one.
"""

KINDS = "RGBYPO"
NUISANCE = "O"
COLUMNS = range(1, 7)
VISIBLE_ROWS = 12
ROWS = 13

STRIDE = ROWS + 1
_LAYER_SIZE = STRIDE * (len(COLUMNS) + 1)
_LAYER = (1 << _LAYER_SIZE) - 1
#: Multiplying cells by one of these puts them in that kind's layer.
LAYER_OF = {kind: 1 << (index * _LAYER_SIZE) for index, kind in enumerate(KINDS)}
#: Multiplying cells by this copies them to every layer.
_EVERY_LAYER = sum(LAYER_OF.values())
_COLOUR_LAYERS = [_LAYER * LAYER_OF[kind] for kind in KINDS if kind != NUISANCE]

_COLUMN = (1 << ROWS) - 1
_SHIFTS = [(column - 1) * STRIDE for column in COLUMNS]
#: The bottom cell of every column, and the spare bit above every column.
_FLOOR = sum(1 << shift for shift in _SHIFTS)
_CEILING = _FLOOR << ROWS
_VISIBLE = _FLOOR * ((1 << VISIBLE_ROWS) - 1)
_VISIBLE_COLOURS = _VISIBLE * (_EVERY_LAYER - LAYER_OF[NUISANCE])
_NUISANCE_SHIFT = KINDS.index(NUISANCE) * _LAYER_SIZE

#: The height of the walls, which is more than any column's.
_WALL = 99

#: The bonus for each of a chain's first steps. From the fourth on, it is 32, 64, 96 and so on.
_EARLY_POWERS = (0, 8, 16)
_COLOUR_BONUS = (0, 3, 6, 12, 24)
_GROUP_BONUS = {4: 0, 5: 2, 6: 3, 7: 4, 8: 5, 9: 6, 10: 7}
_LARGEST_GROUP_BONUS = 10


def cell(column: int, row: int) -> int:
    """Give a cell's bit, or 0 above row 13. Columns and rows count from 1, at the bottom left."""
    if row > ROWS:
        return 0
    return 1 << ((column - 1) * STRIDE + row - 1)


#: The kind, column and row that each bit stands for, by its index.
_PUYOS = {
    (cell(column, row) * layer).bit_length() - 1: (kind, column, row)
    for kind, layer in LAYER_OF.items()
    for column in COLUMNS
    for row in range(1, ROWS + 1)
}


def puyos_in(bits: int) -> list[tuple[str, int, int]]:
    """List the puyos, each as its kind, column and row."""
    puyos = []
    while bits:
        index = bits.bit_length() - 1
        puyos.append(_PUYOS[index])
        bits ^= 1 << index
    return puyos


def flatten(bits: int) -> int:
    """Give the filled cells, of whatever kind."""
    # As a number modulo 9 is the sum of its digits, this is the sum of the layers. No cell is in
    # two layers, so their sum is their union.
    return bits % _LAYER


def heights_of(bits: int) -> list[int]:
    """List the heights by column, with a wall at each end."""
    cells = flatten(bits)
    heights = [((cells >> shift) & _COLUMN).bit_length() for shift in _SHIFTS]
    return [_WALL, *heights, _WALL]


def nuisance_in(bits: int) -> int:
    return bits >> _NUISANCE_SHIFT


def _beside(bits: int) -> int:
    """Give the neighbours of these bits, each in its own layer."""
    return (bits << 1) | (bits >> 1) | (bits << STRIDE) | (bits >> STRIDE)


def popping(bits: int) -> int:
    """Give the puyos that are in groups of four or more."""
    bits &= _VISIBLE_COLOURS
    # These are the puyos that have a neighbour of their own colour on that side.
    up = bits & (bits >> 1)
    down = up << 1
    right = bits & (bits >> STRIDE)
    left = right << STRIDE
    up_or_down = up | down
    left_or_right = left | right
    up_and_down = up & down
    left_and_right = left & right
    with_two = up_and_down | left_and_right | (up_or_down & left_or_right)
    with_three = (up_and_down & left_or_right) | (left_and_right & up_or_down)
    # A group of four has a puyo with three neighbours, or two adjacent ones with two each.
    cores = with_three | (with_two & _beside(with_two))
    if not cores:
        return 0
    return (cores | _beside(cores)) & bits


def by_colour(bits: int) -> list[int]:
    """Split puyos into one part for each colour that is among them."""
    return [part for layer in _COLOUR_LAYERS if (part := bits & layer)]


def cleared_by(bits: int, popped: int) -> int:
    """Give the cells of the popped puyos, and of the nuisance that touches them."""
    cells = flatten(popped)
    if nuisance := bits >> _NUISANCE_SHIFT:
        cells |= _beside(cells) & nuisance & _VISIBLE
    return cells


def collapse(bits: int, holes: int) -> int:
    """Empty these cells, and let what is above them fall."""
    removed = bits & (holes * _EVERY_LAYER)
    bits ^= removed
    # Each round closes the lowest hole of every column.
    while holes:
        # Subtracting 1 from every column at once flips its bits up to its lowest hole. In a column
        # without a hole, the ceiling stops the borrowing.
        stops = holes | _CEILING
        borrowed = stops - _FLOOR
        up_to_hole = stops ^ borrowed
        staying = bits & (up_to_hole * _EVERY_LAYER)
        falling = bits ^ staying
        bits = staying | (falling >> 1)
        holes = (holes & borrowed) >> 1
    return bits


def points_for(popped: int, step: int) -> int:
    """Give the score for popping these puyos at this step of a chain. Steps count from 1."""
    count = popped.bit_count()
    bonus = _EARLY_POWERS[step - 1] if step <= len(_EARLY_POWERS) else 32 * (step - 3)
    if count < 8:
        # Too few for two groups, which spares the search for them.
        bonus += _GROUP_BONUS[count]
    else:
        bonus += _COLOUR_BONUS[len(by_colour(popped)) - 1]
        bonus += sum(_GROUP_BONUS.get(size, _LARGEST_GROUP_BONUS) for size in _sizes(popped))
    multiplier = max(1, min(bonus, 999))
    return 10 * count * multiplier


def _sizes(bits: int) -> list[int]:
    """List the sizes of the connected groups."""
    sizes = []
    while bits:
        # A group starts as the lowest bit, and takes in its neighbours until it stops growing.
        group = bits & -bits
        while (grown := (group | _beside(group)) & bits) != group:
            group = grown
        sizes.append(group.bit_count())
        bits ^= group
    return sizes


def resolve(bits: int, steps: int = 0) -> tuple[int, int, int]:
    """Run a chain to its end, given how many of its steps are done already.

    This gives the chain's whole length, the score of the further steps, and the last field.
    """
    score = 0
    while popped := popping(bits):
        steps += 1
        score += points_for(popped, steps)
        bits = collapse(bits, cleared_by(bits, popped))
    return steps, score, bits
