"""Draws a game's picture roughly in characters, for telnet and terminals."""

import math
import string
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs
from msgspec.structs import replace

from gamesrv.action.looks import Bar, Box, Circle, Label, Line, Part, Visible, values_of
from gamesrv.action.templates import filled_lines, look_up, names_in, only_name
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
_YOU = "@"
_BEYOND = ":"
#: These stand for the nearest things that have a label.
_NUMBERS = "123456789"

_Thing = Mapping[str, Any]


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
    cells: dict[tuple[int, int], str] = attrs.Factory(dict)

    def offset(self, x: float, y: float) -> tuple[float, float]:
        """The way from the middle to a point, the short way round if the space wraps."""
        across, down = x - self.x, y - self.y
        if self.space["wraps"]:
            across = math.remainder(across, self.space["width"])
            down = math.remainder(down, self.space["height"])
        return across, down

    def cell_at(self, across: float, down: float) -> tuple[int, int]:
        column = math.floor(across / self.step + self.columns / 2)
        row = math.floor(down / self.step / _TALLNESS + self.rows / 2)
        return column, row

    def middle_of(self, column: int, row: int) -> tuple[float, float]:
        across = (column + 0.5 - self.columns / 2) * self.step
        down = (row + 0.5 - self.rows / 2) * self.step * _TALLNESS
        return across, down

    def has(self, cell: tuple[int, int]) -> bool:
        return 0 <= cell[0] < self.columns and 0 <= cell[1] < self.rows

    def cells_around(self, across: float, down: float, reach: float) -> Iterator[tuple[int, int]]:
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
    values = data | {"you": you}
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
    looks = looks_by_kind(rules)
    letters = _letters(rules)
    shown = [
        (thing, part)
        for thing in view["things"].values()
        for part in looks.get(thing["_kind"], ())
        if isinstance(part, Visible) and not isinstance(part, Bar) and _is_there(part, thing)
    ]
    for thing, part in sorted(shown, key=lambda pair: pair[1].layer):
        for cell in _cells_of(sheet, thing, part):
            sheet.cells[cell] = letters[thing["_kind"]]
    names = {letter: kind for kind, letter in letters.items()}
    labelled = _labelled(sheet, [pair for pair in shown if pair[0] is not you])
    for number, (cell, label) in zip(_NUMBERS, labelled, strict=False):
        sheet.cells[cell] = number
        names[number] = label
    if you:
        sheet.cells[sheet.cell_at(*sheet.offset(you["x"], you["y"]))] = _YOU
    used = {character for cell, character in sheet.cells.items() if sheet.has(cell)}
    key = [f"{mark} {name}" for mark, name in ({_YOU: "you"} | names).items() if mark in used]
    return [*sheet.lines(), "  ".join(key)] if key else sheet.lines()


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


def _is_there(part: Part, thing: _Thing) -> bool:
    """Whether a thing has a part now: its `when` holds, and each value that it names is there."""
    for _, role, value in values_of(part):
        if role != "condition" and any(look_up(name, thing) is None for name in names_in(value)):
            return False
    if isinstance(part.when, bool):
        return part.when
    [name] = names_in(part.when)
    is_wanted = not part.when.startswith("not ")
    return name.partition(".")[0] in thing and bool(look_up(name, thing)) == is_wanted


def _number(value: object, thing: _Thing) -> float:
    name = only_name(value)
    found = look_up(name, thing) if name else value
    # A field may hold any number, and sums of these must stay finite.
    return max(-1e12, min(1e12, found)) if isinstance(found, int | float) else 0


def _cells_of(sheet: _Sheet, thing: _Thing, part: Visible) -> Iterator[tuple[int, int]]:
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
    if isinstance(part, Circle) and part.fill is None and part.stroke is not None:
        return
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


def _labelled(
    sheet: _Sheet, shown: Sequence[tuple[_Thing, Visible]]
) -> list[tuple[tuple[int, int], str]]:
    """Each cell that has a thing with a label from its fields, and that label, nearest first."""
    labels = [
        (sheet.offset(thing["x"], thing["y"]), " ".join(filled_lines(part.text, thing)))
        for thing, part in shown
        if isinstance(part, Label) and names_in(part.text)
    ]
    by_cell: dict[tuple[int, int], str] = {}
    for way, label in sorted(labels, key=lambda pair: math.hypot(*pair[0])):
        cell = sheet.cell_at(*way)
        if label and sheet.has(cell):
            by_cell.setdefault(cell, label[:_LONGEST_LABEL])
    return list(by_cell.items())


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
