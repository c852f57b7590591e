"""Shows a record as its watchers saw it."""

import time
from collections import deque

from rich.console import Console
from rich.live import Live
from rich.text import Text

from gamesrv.client.plain import plain
from gamesrv.engine.record import Record
from gamesrv.engine.rules import Rules
from gamesrv.engine.scenes import steps

#: Bots move in no time, so a game without ticks is shown at this pace.
TURN_SECONDS = 0.25
_EVENT_ROWS = 4


def print_match(rules: Rules, record: Record) -> None:
    for _, told, drawing in steps(rules, record):
        print(plain("\n".join([*told, drawing])), end="\n\n")
    print(_verdict(record))


def animate_match(rules: Rules, record: Record, speed: float) -> None:
    log: deque[str] = deque(maxlen=_EVENT_ROWS)
    start = time.monotonic()
    with Live(console=Console(), auto_refresh=False) as live:
        for step, (moment, told, drawing) in enumerate(steps(rules, record, every_tick=True)):
            due = (moment if rules.tick_rate else step * TURN_SECONDS) / speed
            wait = start + due - time.monotonic()
            time.sleep(max(0, wait))
            log.extend(told)
            # When it is behind, it catches up by leaving pictures out.
            live.update(Text(plain("\n".join([drawing, *log]))), refresh=wait > 0 or not step)
    print(_verdict(record))


def _verdict(record: Record) -> str:
    result, names = record.result, dict(enumerate(player.name for player in record.players))
    winners = " and ".join(names.get(seat, f"seat {seat}") for seat in result.winners)
    # When a contest stops a match with nobody at fault, or both, all come first.
    text = f"{winners} won" if len(set(result.places)) > 1 else "No winner"
    return plain(f"{text}: {result.reason}" if result.reason else text)
