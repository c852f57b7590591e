"""Draws a game's picture roughly in characters, for telnet and terminals."""

import math
import string
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs
from msgspec.structs import replace

from gamesrv.action.looks import Bar, Box, Circle, Label, Line, Shape, Visible, values_of
from gamesrv.action.templates import YOU, filled_lines, look_up, names_in, only_name
from gamesrv.engine.action import describe_action
from gamesrv.engine.pictures import display_of, looks_by_kind, overlay_of
from gamesrv.engine.rules import Rules, once_per_game
from gamesrv.game import Button, Clock, Element, Row, Text
from gamesrv.game.screen import leaves_of
from gamesrv.game.screen_text import text_of

_COLUMNS = 61
_ROWS = 15
#: A character is about twice as high as it is wide.
_TALLNESS = 2
_LONGEST_LABEL = 24
_YOU_MARK = "@"
_BEYOND = ":"
_GROUND = "."
#: A shape that covers more cells than this, and is not solid, is ground that things stand on.
_MOST_CELLS = 24
#: These stand for the nearest things that have a label.
_NUMBERS = "123456789"

_Thing = Mapping[str, Any]
_Cell = tuple[int, int]
#: A thing's id, the thing, and one of the parts that it has now.
_Shown = tuple[str, _Thing, Visible]


@attrs.frozen
class _Look:
    """What the drawing needs to know of one kind of thing."""

    #: Each part that can be drawn, with the names of the values that it needs.
    parts: list[tuple[Visible, list[str]]]
    #: No part lies farther from its thing than this and the values of `lengths` together.
    reach: float
    #: The lengths that come from fields, such as "{width}".
    lengths: list[str]
    is_solid: bool


@attrs.frozen(order=True)
class _Labelled:
    """A thing that is drawn as a digit."""

    #: A number that the thing keeps from one drawing to the next, which decides its digit.
    rank: int
    cell: _Cell
    label: str


@attrs.define
class _Sheet:
    """A grid of characters over a part of the space."""

    space: Mapping[str, Any]
    #: The point of the space that is at the middle.
    x: float
    y: float
    #: How much of the space one character covers from left to right.
    step: float
    columns: int
    rows: int
    cells: dict[_Cell, str] = attrs.Factory(dict)

    def offset(self, x: float, y: float) -> tuple[float, float]:
        """The way from the middle to a point, the short way round if the space wraps."""
        across, down = x - self.x, y - self.y
        if self.space["wraps"]:
            across = math.remainder(across, self.space["width"])
            down = math.remainder(down, self.space["height"])
        return across, down

    def cell_at(self, across: float, down: float) -> _Cell:
        column = math.floor(across / self.step + self.columns / 2)
        row = math.floor(down / self.step / _TALLNESS + self.rows / 2)
        return column, row

    def middle_of(self, column: int, row: int) -> tuple[float, float]:
        across = (column + 0.5 - self.columns / 2) * self.step
        down = (row + 0.5 - self.rows / 2) * self.step * _TALLNESS
        return across, down

    def has(self, cell: _Cell) -> bool:
        return 0 <= cell[0] < self.columns and 0 <= cell[1] < self.rows

    def is_near(self, thing: _Thing, look: _Look) -> bool:
        """Whether any part of a thing might lie on the sheet."""
        reach = look.reach + self.step * _TALLNESS
        for length in look.lengths:
            reach += abs(_number(length, thing))
        across, down = self.offset(thing["x"], thing["y"])
        return (
            abs(across) - reach <= self.step * self.columns / 2
            and abs(down) - reach <= self.step * _TALLNESS * self.rows / 2
        )

    def cells_around(self, across: float, down: float, reach: float) -> Iterator[_Cell]:
        left, top = self.cell_at(across - reach, down - reach)
        right, bottom = self.cell_at(across + reach, down + reach)
        for row in range(max(0, top), min(self.rows, bottom + 1)):
            for column in range(max(0, left), min(self.columns, right + 1)):
                yield column, row

    def lines(self) -> list[str]:
        edge = "+" + "-" * self.columns + "+"
        rows = (
            "".join(self._character(column, row) for column in range(self.columns))
            for row in range(self.rows)
        )
        return [edge, *(f"|{row}|" for row in rows), edge]

    def _character(self, column: int, row: int) -> str:
        if (column, row) in self.cells:
            return self.cells[column, row]
        across, down = self.middle_of(column, row)
        is_within_x = 0 <= self.x + across <= self.space["width"]
        is_within_y = 0 <= self.y + down <= self.space["height"]
        return " " if self.space["wraps"] or (is_within_x and is_within_y) else _BEYOND


def picture_text(rules: Rules, view: Any) -> str:
    """A view as a map with its key, the overlay's text, and a hint of what to type."""
    you = view["things"].get(view["followed"])
    data = view["data"] if isinstance(view["data"], dict) else {}
    values = data | {YOU: you}
    screen: list[Element] = [Text(line) for line in _map(rules, view, you)]
    for elements in overlay_of(rules).values():
        # Side by side, they leave the map room in a small terminal.
        screen.append(Row([item for leaf in leaves_of(elements) for item in _filled(leaf, values)]))
    screen += [Text(line) for line in _hints(rules)]
    # This makes harmless whatever players have written in labels and in the overlay.
    return text_of(screen, [control.input for control in rules.controls])


def _map(rules: Rules, view: Any, you: _Thing | None) -> list[str]:
    if not view.get("space"):
        return []
    sheet = _sheet_for(view["space"], you, display_of(rules).reach)
    looks = _looks(rules)
    others = [
        (thing_id, thing, look)
        for thing_id, thing in view["things"].items()
        if (look := looks.get(thing["_kind"])) and thing is not you and sheet.is_near(thing, look)
    ]
    shown = [
        (thing_id, thing, part)
        for thing_id, thing, look in others
        for part, needed in look.parts
        if _is_there(part, needed, thing)
    ]
    names = {_YOU_MARK: "you"} | _draw_parts(sheet, rules, shown)
    for number, labelled in _numbered(_labelled(sheet, shown)):
        sheet.cells[labelled.cell] = number
        names[number] = labelled.label
    if you:
        sheet.cells[sheet.cell_at(*sheet.offset(you["x"], you["y"]))] = _YOU_MARK
    used = {character for cell, character in sheet.cells.items() if sheet.has(cell)}
    key = [f"{mark} {name}" for mark, name in names.items() if mark in used]
    return [*sheet.lines(), "  ".join(key)] if key else sheet.lines()


def _draw_parts(sheet: _Sheet, rules: Rules, shown: Sequence[_Shown]) -> dict[str, str]:
    """Draw parts on the sheet, and give what each character stands for."""
    looks = _looks(rules)
    letters = _letters(rules)
    grounds = set()
    for _, thing, part in sorted(shown, key=lambda one: one[2].layer):
        kind = thing["_kind"]
        cells = set(_cells_of(sheet, thing, part))
        if len(cells) <= _MOST_CELLS or looks[kind].is_solid or isinstance(part, Line):
            sheet.cells.update(dict.fromkeys(cells, letters[kind]))
        elif isinstance(part, Shape) and part.stroke is not None:
            sheet.cells.update(dict.fromkeys(_outline(sheet, cells), letters[kind]))
        else:
            grounds.add(kind)
            for cell in cells:
                sheet.cells.setdefault(cell, _GROUND)
    names = {letter: kind for kind, letter in letters.items()}
    return names | {_GROUND: ", ".join(sorted(grounds))}


def _outline(sheet: _Sheet, cells: set[_Cell]) -> Iterator[_Cell]:
    """The cells of a shape that have a neighbour on the sheet which is outside the shape."""
    for column, row in cells:
        beside = (column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)
        if any(cell not in cells and sheet.has(cell) for cell in beside):
            yield column, row


def _sheet_for(space: Mapping[str, Any], you: _Thing | None, reach: float | None) -> _Sheet:
    """A sheet around the followed thing, or of the whole space if that is no larger."""
    width, height = space["width"], space["height"]
    sight = space.get("sight") or math.inf
    whole_step = max(width / _COLUMNS, height / _ROWS / _TALLNESS)
    step = 2 * min(sight, (reach or math.inf) * math.sqrt(2)) / _COLUMNS
    if you and step < whole_step:
        return _Sheet(space, you["x"], you["y"], step, _COLUMNS, _ROWS)
    columns = max(1, round(width / whole_step))
    rows = max(1, round(height / whole_step / _TALLNESS))
    # Rounding must not leave the things at an edge out.
    step = max(width / columns, height / rows / _TALLNESS) * 1.001
    return _Sheet(space, width / 2, height / 2, step, columns, rows)


@once_per_game
def _letters(rules: Rules) -> dict[str, str]:
    """A character for each kind of thing: if it can be, a letter of its name."""
    letters: dict[str, str] = {}
    for kind in looks_by_kind(rules):
        choices = [kind[0].upper(), *kind.lower(), *string.ascii_letters]
        free = (
            letter
            for letter in choices
            if letter in string.ascii_letters and letter not in letters.values()
        )
        letters[kind] = next(free, "?")
    return letters


@once_per_game
def _looks(rules: Rules) -> dict[str, _Look]:
    action = describe_action(rules)
    solids = action["solids"] if action else {}
    return {
        kind: _look_of([part for part in parts if isinstance(part, Visible)], kind in solids)
        for kind, parts in looks_by_kind(rules).items()
    }


def _look_of(visible: Sequence[Visible], is_solid: bool) -> _Look:
    parts = []
    reach = 0.0
    named = []
    for part in visible:
        if isinstance(part, Bar):
            continue
        values = [(role, value) for _, role, value in values_of(part) if role != "condition"]
        parts.append((part, [name for _, value in values for name in names_in(value)]))
        lengths = [value for role, value in values if role in ("position", "size")]
        reach = max(reach, sum(abs(_number(length, {})) for length in lengths))
        named += [length for length in lengths if only_name(length)]
    return _Look(parts, reach, named, is_solid)


def _is_there(part: Visible, needed: Sequence[str], thing: _Thing) -> bool:
    """Whether a thing that is not followed has a part now: its values are there, and its `when`."""
    if any(look_up(name, thing) is None for name in needed):
        return False
    if isinstance(part.when, bool):
        return part.when
    [name] = names_in(part.when)
    is_wanted = not part.when.startswith("not ")
    if name == YOU:
        return not is_wanted
    return name.partition(".")[0] in thing and bool(look_up(name, thing)) == is_wanted


def _number(value: object, thing: _Thing) -> float:
    name = only_name(value)
    found = look_up(name, thing) if name else value
    # A field may hold any number, and sums of these must stay finite.
    return max(-1e12, min(1e12, found)) if isinstance(found, int | float) else 0


def _cells_of(sheet: _Sheet, thing: _Thing, part: Visible) -> Iterator[_Cell]:
    """The cells that a part covers. Any but a box, a disc or a line marks only its thing."""
    across, down = sheet.offset(thing["x"], thing["y"])
    if not isinstance(part, Box | Circle | Line):
        yield sheet.cell_at(across, down)
        return
    angle = _number(part.angle, thing)
    cos, sin = math.cos(angle), math.sin(angle)
    x, y = _number(part.x, thing), _number(part.y, thing)
    if isinstance(part, Line):
        width, height = _number(part.length, thing), 0.0
        x += width / 2
    elif isinstance(part, Box):
        width, height = _number(part.width, thing), _number(part.height, thing)
    else:
        width = height = 2 * _number(part.radius, thing)
    across += x * cos - y * sin
    down += x * sin + y * cos
    yield sheet.cell_at(across, down)
    # However thin a shape is, it is as thick as one cell, so that a wall has no gaps.
    half_width = max(abs(width), sheet.step * (abs(cos) + _TALLNESS * abs(sin))) / 2
    half_height = max(abs(height), sheet.step * (abs(sin) + _TALLNESS * abs(cos))) / 2
    for cell in sheet.cells_around(across, down, math.hypot(half_width, half_height)):
        cell_x, cell_y = sheet.middle_of(*cell)
        along = (cell_x - across) * cos + (cell_y - down) * sin
        aside = (cell_y - down) * cos - (cell_x - across) * sin
        if isinstance(part, Circle):
            is_covered = math.hypot(along, aside) <= width / 2
        else:
            is_covered = abs(along) <= half_width and abs(aside) <= half_height
        if is_covered:
            yield cell


def _labelled(sheet: _Sheet, shown: Sequence[_Shown]) -> list[_Labelled]:
    """The nearest things that have a label from their fields, one to a cell."""
    labels = [
        (sheet.offset(thing["x"], thing["y"]), int(thing_id), thing, part)
        for thing_id, thing, part in shown
        if isinstance(part, Label) and names_in(part.text)
    ]
    by_cell: dict[_Cell, _Labelled] = {}
    for way, thing_id, thing, part in sorted(labels, key=lambda one: math.hypot(*one[0])):
        cell = sheet.cell_at(*way)
        label = " ".join(filled_lines(part.text, thing))
        if label and sheet.has(cell) and cell not in by_cell:
            # A player's thing gets a new id at each respawn, but keeps its seat.
            seat = thing.get("seat")
            rank = seat if isinstance(seat, int) else thing_id
            by_cell[cell] = _Labelled(rank, cell, label[:_LONGEST_LABEL])
        if len(by_cell) == len(_NUMBERS):
            break
    return list(by_cell.values())


def _numbered(things: Sequence[_Labelled]) -> list[tuple[str, _Labelled]]:
    """A digit for each thing, in order. It is that of the thing's rank, unless another has it."""
    numbered: dict[str, _Labelled] = {}
    waiting = []
    for thing in sorted(things):
        number = _NUMBERS[thing.rank % len(_NUMBERS)]
        if number in numbered:
            waiting.append(thing)
        else:
            numbered[number] = thing
    free = [number for number in _NUMBERS if number not in numbered]
    numbered.update(zip(free, waiting, strict=False))
    return sorted(numbered.items())


def _filled(element: Element, values: Mapping[str, Any]) -> list[Element]:
    """The elements that stand for one of the overlay's, with its values filled in."""
    if isinstance(element, Clock):
        name = only_name(element.seconds)
        seconds = look_up(name, values) if name else element.seconds
        # A view does not hold the game's own timer.
        if not isinstance(seconds, int | float) or math.isnan(seconds):
            return []
        return [Clock(seconds, " ".join(filled_lines(element.label, values)), element.running)]
    if not isinstance(element, Text | Button):
        return []
    lines = filled_lines(element.text, values)
    if isinstance(element, Text):
        return [Text(line) for line in lines]
    inputs = filled_lines(element.input, values) or [""]
    return [
        replace(element, text=line, input=inputs[index if index < len(inputs) else 0])
        for index, line in enumerate(lines)
    ]


def _hints(rules: Rules) -> list[str]:
    action = describe_action(rules)
    controls = action and action["controls"]
    if not controls:
        return []
    examples = []
    if controls["stick"]:
        examples.append(f"{controls['stick']}=left (or right, up, down, stop)")
    if controls["aim"]:
        examples.append(f"{controls['aim']}=up (or radians)")
    examples += [button["name"] for button in controls["buttons"]]
    return [f"Send {', '.join(examples)}"]
