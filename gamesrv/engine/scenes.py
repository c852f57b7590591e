"""A finished match as its watchers saw it, for showing step by step."""

import functools
from collections.abc import Iterator
from typing import Any

import attrs
from msgspec.json import decode, encode

from gamesrv.engine.record import Record, replay
from gamesrv.engine.rules import Rules
from gamesrv.game.state import Event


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
            is_drawn = bool(match.state.result or (news and None in news.shown))
            yield Scene(match.state.now, last := view, events, is_drawn)


def steps(
    rules: Rules, record: Record, *, every_tick: bool = False
) -> Iterator[tuple[float, list[str], str]]:
    """For text: the match time, the events since the last step, and the drawing."""
    told: list[str] = []
    drawing = None
    for scene in scenes(rules, record):
        told += (event.text for event in scene.events if event.text)
        if scene.is_drawn or every_tick:
            before, drawing = drawing, rules.draw(decode(scene.view)).rstrip("\n")
            if told or drawing != before:
                yield scene.time, told, drawing
                told = []


def draw_step(rules: Any, record: Record, step: int) -> tuple[int, int, str]:
    """The step that is drawn, which is the last if there are too few; their number; the text."""
    texts = _texts(rules, encode(record))
    step = min(step, len(texts))
    return step, len(texts), texts[step - 1]


# Whoever asks for one step soon asks for the next.
@functools.lru_cache(4)
def _texts(rules: Any, record: bytes) -> list[str]:
    drawn = steps(rules, decode(record, type=Record))
    return ["\n".join([*told, drawing]) for _, told, drawing in drawn]
