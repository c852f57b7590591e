"""Shows a record as its watchers saw it."""

import time
from collections import deque
from collections.abc import Sequence

import attrs
from rich.console import Console
from rich.live import Live
from rich.text import Text

from gamesrv.client.plain import plain
from gamesrv.engine.record import Record, verdict
from gamesrv.engine.rules import Rules
from gamesrv.engine.scenes import steps

#: Bots move in no time, so a game without ticks is shown at this pace.
TURN_SECONDS = 0.25
_EVENT_ROWS = 4


def print_match(rules: Rules, record: Record, earlier: Sequence[Rules] = ()) -> None:
    """Prints each step of a match in turn. `earlier` has the versions that it began under."""
    for _, told, drawing in steps(rules, record, earlier):
        print(plain("\n".join([*told, drawing])), end="\n\n")
    print(_verdict(record))


def animate_match(rules: Rules, record: Record, earlier: Sequence[Rules], speed: float) -> None:
    """Plays a match in place on the terminal, with its latest events below the drawing."""
    log: deque[str] = deque(maxlen=_EVENT_ROWS)
    start = time.monotonic()
    shown = steps(rules, record, earlier, every_tick=True)
    with Live(console=Console(), auto_refresh=False) as live:
        for step, (moment, told, drawing) in enumerate(shown):
            due = moment if rules.tick_rate else step * TURN_SECONDS
            wait = start + due / speed - time.monotonic()
            time.sleep(max(0, wait))
            log.extend(told)
            picture = Text(plain("\n".join([drawing, *log])))
            # An animation that is behind catches up by leaving pictures out, though not the first.
            live.update(picture, refresh=wait > 0 or step == 0)
    print(_verdict(record))


def _verdict(record: Record) -> str:
    result = record.result
    names = [player.name for player in record.players]
    names += [f"seat {seat}" for seat in range(len(names), len(result.places))]
    # When a contest stops a match with nobody at fault, or both, all come first but nobody has won.
    if _was_stopped(record) and len(set(result.places)) == 1:
        result = attrs.evolve(result, winners=[])
    return plain(verdict(names, result))


def _was_stopped(record: Record) -> bool:
    """Whether the match was ended from outside, and not by its game."""
    if not record.journal:
        return False
    _time, kind, _seat, _text = record.journal[-1]
    return kind == "end"
