"""A view as text, in plain ASCII."""

from typing import Any

from gamesrv.games.puyo.bitboard import COLUMNS, NUISANCE, ROWS, VISIBLE_ROWS
from gamesrv.games.puyo.field import EMPTY, ENTRY_COLUMN
from gamesrv.games.puyo.pair import Pair

PANEL_WIDTH = 34
HINT = "L R move, X Z turn, D drops, H lands, ? looks. Send several, as in XLLD."


def draw(view: Any) -> str:
    """Draw both fields side by side, with the viewer's own on the left."""
    seat = view["seat"]
    order = (1, 0) if seat == 1 else (0, 1)
    panels = (_panel(view["names"][shown], view["sides"][shown]) for shown in order)
    lines = [f"{left:{PANEL_WIDTH}}{right}".rstrip() for left, right in zip(*panels, strict=True)]
    if heading := _heading(view):
        lines.insert(0, heading)
    standstill = view.get("standstill")
    if standstill and standstill["reason"]:
        lines.append(_standstill_line(standstill))
    elif seat is not None and view["sides"][seat]["pair"] and not view["over"]:
        lines.append(HINT)
    return "\n".join(lines)


def _heading(view: Any) -> str:
    parts = [f"Stage {view['stage']}"] if view["stage"] else []
    if standstill := view.get("standstill"):
        if view["seat"] is not None:
            parts.append("P goes on" if standstill["reason"] == "paused" else "P pauses")
        if standstill["ranked_seconds"] == 0:
            parts.append("Further points make no high score")
    return "   ".join(parts)


def _standstill_line(standstill: Any) -> str:
    if standstill["reason"] == "countdown":
        return f"Get ready: {standstill['count']}"
    if standstill["reason"] == "away":
        return "Waiting for the player to come back."
    line = f"PAUSED for up to {standstill['seconds_left']} s."
    if seconds := standstill["ranked_seconds"]:
        line += f" After {seconds} s, further points make no high score."
    return line


def _panel(name: str, side: Any) -> list[str]:
    first, second = side["next"]
    notes = [
        "next",
        f"{first[1]} {second[1]}",
        f"{first[0]} {second[0]}",
        "",
        f"score {side['score']}",
        f"nuisance {side['queued']}" if side["queued"] else "",
        f"chain {side['chain']}" if side["chain"] else "",
        "all clear" if side["all_clear"] else "",
        side["phase"] if side["phase"] in ("won", "lost") else "",
    ]
    notes += [""] * (ROWS - len(notes))
    marks = _marks(side)
    lines = [name[: PANEL_WIDTH - 1]]
    for row, note in zip(range(ROWS, 0, -1), notes, strict=True):
        wall = "|" if row <= VISIBLE_ROWS else " "
        blank = EMPTY if row <= VISIBLE_ROWS else " "
        cells = " ".join(marks.get((column, row), blank) for column in COLUMNS)
        lines.append(f"{wall}{cells}{wall} {note}")
    return [*lines, f"+{'-'.join(map(str, COLUMNS))}+"]


def _marks(side: Any) -> dict[tuple[int, int], str]:
    """Give the character for each marked (column, row). The falling pair is in lower case."""
    marks = {(ENTRY_COLUMN, VISIBLE_ROWS): "x"}
    for row, kinds in enumerate(reversed(side["field"]), 1):
        for column, kind in zip(COLUMNS, kinds, strict=True):
            if kind != EMPTY:
                marks[column, row] = "#" if kind == NUISANCE else kind
    for column, row in side["popping"]:
        marks[column, row] = "*"
    if side["pair"]:
        pair = Pair(**side["pair"])
        marks.update(zip(pair.cells(), pair.colours.lower(), strict=True))
    return marks
