"""Popping, falling and scoring, on a whole field held in one int.

Each kind of puyo has a layer of bits, and each layer a run of bits per column, bottom first.
A spare bit above each column and a spare column after each layer keep shifts from wrapping,
so one operation covers every cell of every colour. `bits` names all layers; `cells`, one.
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
LAYER_OF = {kind: 1 << index * _LAYER_SIZE for index, kind in enumerate(KINDS)}
_EVERY_LAYER = sum(LAYER_OF.values())
_COLOUR_LAYERS = [_LAYER * LAYER_OF[kind] for kind in KINDS if kind != NUISANCE]

_COLUMN = (1 << ROWS) - 1
_SHIFTS = [(column - 1) * STRIDE for column in COLUMNS]
_FLOOR = sum(1 << shift for shift in _SHIFTS)
_CEILING = _FLOOR << ROWS
_VISIBLE = _FLOOR * ((1 << VISIBLE_ROWS) - 1)
_VISIBLE_COLOURS = _VISIBLE * (_EVERY_LAYER - LAYER_OF[NUISANCE])
_NUISANCE_SHIFT = KINDS.index(NUISANCE) * _LAYER_SIZE

_EARLY_POWERS = (0, 8, 16)
_COLOUR_BONUS = (0, 3, 6, 12, 24)
_GROUP_BONUS = {4: 0, 5: 2, 6: 3, 7: 4, 8: 5, 9: 6, 10: 7}
_LARGEST_GROUP_BONUS = 10


def cell(column: int, row: int) -> int:
    """Both count from 1, from the bottom left. There is no cell above row 13."""
    return 1 << (column - 1) * STRIDE + row - 1 if row <= ROWS else 0


_PUYOS = {
    (cell(column, row) * layer).bit_length() - 1: (kind, column, row)
    for kind, layer in LAYER_OF.items()
    for column in COLUMNS
    for row in range(1, ROWS + 1)
}


def puyos_in(bits: int) -> list[tuple[str, int, int]]:
    """Each as its kind, column and row."""
    puyos = []
    while bits:
        index = bits.bit_length() - 1
        puyos.append(_PUYOS[index])
        bits ^= 1 << index
    return puyos


def flatten(bits: int) -> int:
    """The filled cells. The remainder is the sum of the layers, which never overlap."""
    return bits % _LAYER


def heights_of(bits: int) -> list[int]:
    """By column, with a wall at each end."""
    cells = flatten(bits)
    return [99, *[(cells >> shift & _COLUMN).bit_length() for shift in _SHIFTS], 99]


def nuisance_in(bits: int) -> int:
    return bits >> _NUISANCE_SHIFT


def _beside(bits: int) -> int:
    return bits << 1 | bits >> 1 | bits << STRIDE | bits >> STRIDE


def popping(bits: int) -> int:
    """The puyos in groups of four or more."""
    bits &= _VISIBLE_COLOURS
    up, right = bits & bits >> 1, bits & bits >> STRIDE
    down, left = up << 1, right << STRIDE
    upright, level = up | down, left | right
    both_upright, both_level = up & down, left & right
    # Such a group has a puyo with three neighbours, or two adjacent ones with two each.
    two = both_upright | both_level | upright & level
    cores = both_upright & level | both_level & upright | two & _beside(two)
    return cores and (cores | _beside(cores)) & bits


def by_colour(bits: int) -> list[int]:
    return [part for layer in _COLOUR_LAYERS if (part := bits & layer)]


def cleared_by(bits: int, popped: int) -> int:
    """The cells of the popped puyos, and of the nuisance that touches them."""
    cells = flatten(popped)
    if nuisance := bits >> _NUISANCE_SHIFT:
        cells |= _beside(cells) & nuisance & _VISIBLE
    return cells


def collapse(bits: int, holes: int) -> int:
    """Empty these cells, and let what is above them fall."""
    bits ^= bits & holes * _EVERY_LAYER
    while holes:
        # Subtracting 1 from every column at once flips its bits up to its lowest hole.
        stops = holes | _CEILING
        borrowed = stops - _FLOOR
        staying = bits & (stops ^ borrowed) * _EVERY_LAYER
        bits = staying | (bits ^ staying) >> 1
        holes = (holes & borrowed) >> 1
    return bits


def points_for(popped: int, step: int) -> int:
    """The score of a chain's step, counting from 1."""
    count = popped.bit_count()
    bonus = _EARLY_POWERS[step - 1] if step <= len(_EARLY_POWERS) else 32 * (step - 3)
    if count < 8:
        # Too few for two groups, which spares the search for them.
        bonus += _GROUP_BONUS[count]
    else:
        bonus += _COLOUR_BONUS[len(by_colour(popped)) - 1]
        bonus += sum(_GROUP_BONUS.get(size, _LARGEST_GROUP_BONUS) for size in _sizes(popped))
    return 10 * count * (min(bonus, 999) or 1)


def _sizes(bits: int) -> list[int]:
    sizes = []
    while bits:
        group = bits & -bits
        while (grown := (group | _beside(group)) & bits) != group:
            group = grown
        sizes.append(group.bit_count())
        bits ^= group
    return sizes


def resolve(bits: int, steps: int = 0) -> tuple[int, int, int]:
    """Run a chain, of which so many steps are done: its length, further score and last field."""
    score = 0
    while popped := popping(bits):
        steps += 1
        score += points_for(popped, steps)
        bits = collapse(bits, cleared_by(bits, popped))
    return steps, score, bits
