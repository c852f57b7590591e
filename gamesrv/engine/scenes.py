"""A finished match as its watchers saw it, for showing step by step."""

import functools
from collections.abc import Iterator, Sequence

import attrs
from msgspec.json import decode, encode

from gamesrv.engine.drawings import text_for
from gamesrv.engine.record import Record, replay
from gamesrv.engine.rules import Rules
from gamesrv.engine.sight.sight import TooMuch
from gamesrv.engine.versions.version import Version
from gamesrv.game.state import Event


@attrs.frozen
class Scene:
    """What a watcher saw at one moment of a match."""

    time: float
    view: bytes
    events: list[Event]
    #: Whether a text player would have been shown it.
    is_drawn: bool
    #: The version that the match was under by then.
    rules: Rules
    #: The seconds left on the game's `shown` timer, if it has one.
    clock: float | None
    #: Who sat in each seat. A seat that was empty has None.
    names: list[str | None]


def scenes(rules: Rules, record: Record, earlier: Sequence[Rules] = ()) -> Iterator[Scene]:
    """Replay a record, and yield a scene for each moment at which something public happened."""
    last = b""
    last_tick = None
    last_drawn = b""
    for match in replay(rules, record, earlier):
        news = match.news()
        if match.game.tick_rate and match.state.ticks == last_tick and not news:
            # Watchers saw this input only with the next tick, and there can be many in each.
            continue
        last_tick = match.state.ticks
        try:
            view = match.view(None)
        except TooMuch:
            # The watchers were not shown this moment either.
            continue
        events = [event for event in news.events if event.is_for(None)] if news else []
        is_drawn = bool(match.state.result or (news and None in news.shown))
        # A view may have come about on a tick that was not drawn, and stayed as it was since.
        if events or view != last or (is_drawn and view != last_drawn):
            last = view
            if is_drawn:
                last_drawn = view
            names = [player.name if player.present else None for player in match.state.players]
            rules_now = type(match.game)
            yield Scene(match.state.now, view, events, is_drawn, rules_now, match.clock, names)


def steps(
    rules: Rules, record: Record, earlier: Sequence[Rules] = (), *, every_tick: bool = False
) -> Iterator[tuple[float, list[str], str]]:
    """Replay a record as text.

    Each step has the match time, the texts of the events since the last step, and the drawing.
    """
    told: list[str] = []
    drawing = None
    for scene in scenes(rules, record, earlier):
        told += (event.text for event in scene.events if event.text)
        if scene.is_drawn or every_tick:
            before = drawing
            drawing = text_for(scene.rules, decode(scene.view))
            if told or drawing != before:
                yield scene.time, told, drawing
                told = []


def draw_step(
    version: Version, earlier: Sequence[Version], record: Record, step: int
) -> tuple[int, int, str]:
    """Draw one step of a record, counting from 1, or the last step if there are too few.

    This returns the number of the step that was drawn, how many steps there are, and the text.
    """
    texts = _texts(version, tuple(earlier), encode(record.unpacked()))
    step = min(step, len(texts))
    return step, len(texts), texts[step - 1]


# Whoever asks for one step soon asks for the next.
@functools.lru_cache(4)
def _texts(version: Version, earlier: tuple[Version, ...], record: bytes) -> list[str]:
    drawn = steps(version.rules, decode(record, type=Record), [older.rules for older in earlier])
    return ["\n".join([*told, drawing]) for _, told, drawing in drawn]
