"""A finished match as its watchers saw it, for showing step by step."""

from collections.abc import Iterator

import attrs
from msgspec.json import decode

from gamesrv.record import Record, replay
from gamesrv.rules import Rules
from gamesrv.table import Event


@attrs.frozen
class Scene:
    time: float
    view: bytes
    events: list[Event]
    #: Whether a text player would have been shown it.
    is_drawn: bool


def scenes(rules: Rules, record: Record) -> Iterator[Scene]:
    """One for each moment at which something public happened."""
    last = b""
    for match in replay(rules, record):
        news, view = match.news(), match.view(None)
        events = [event for event in news.events if event.is_for(None)] if news else []
        if events or view != last:
            is_drawn = bool(match.table.result or (news and None in news.shown))
            yield Scene(match.table.now, last := view, events, is_drawn)


def draw_scene(rules: Rules, record: Record, step: int) -> tuple[int, int, str]:
    """The step that is drawn, which is the last if there are too few; their number; the text."""
    steps, text, drawing = 0, "", None
    told: list[str] = []
    for scene in scenes(rules, record):
        told += (event.text for event in scene.events if event.text)
        if not scene.is_drawn:
            continue
        before, drawing = drawing, rules.draw(decode(scene.view)).rstrip("\n")
        if told or drawing != before:
            steps += 1
            text = "\n".join([*told, drawing]) if steps <= step else text
            told = []
    return min(step, steps), steps, text
