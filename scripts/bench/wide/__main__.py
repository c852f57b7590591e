"""Times each feature through each interface, with the longest that the reactor was held."""

import argparse
import signal
import sys
from collections.abc import Callable
from pathlib import Path

import msgspec

from gamesrv.load.failure import LoadFailed
from scripts.bench.arena import Arena
from scripts.bench.wide import (
    action,
    archive,
    crowds,
    lasting,
    lifecycle,
    sizes,
    spaces,
    upkeep,
    versions,
)
from scripts.bench.wide.caller import INTERFACES
from scripts.bench.wide.stage import FRAME_SECONDS, Run, Timing

#: With their sizes, small and large.
FEATURES: dict[str, tuple[Callable[[Run], None], list[int]]] = {
    "guests": (crowds.guests, [1, 5000]),
    "passwords": (crowds.passwords, [1, 30]),
    "worlds": (crowds.worlds, [10, 10_000]),
    "queue": (crowds.queue, [2, 5000]),
    "watchers": (crowds.watchers, [10, 2000]),
    "views": (sizes.views, [200, 5000, 50_000, 500_000]),
    "audience": (sizes.audience, [10, 2000]),
    "rush": (sizes.rush, [1, 40]),
    "spaces": (spaces.spaces, [10, 100]),
    "action": (action.action, [10, 100]),
    "chat": (crowds.chat, [10, 5000]),
    "records": (archive.records, [1000, 1_000_000]),
    "upkeep": (upkeep.upkeep, [1000, 1_000_000]),
    "scores": (lasting.scores, [1000, 1_000_000]),
    "sleepers": (lasting.sleepers, [100, 100_000]),
    "replay": (archive.replay, [10, 1800]),
    "opponents": (lifecycle.opponents, [10, 100]),
    "recovery": (lifecycle.recovery, [10, 1000]),
    "start": (lifecycle.start_up, [1]),
    "versions": (versions.stored_versions, [50]),
}
_LINE = "{:<40}{:<10}{:>10}{:>11}{:>10}{:>10}  {}"


def _ms(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds * 1000:,.1f}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.bench.wide", description=__doc__)
    add, interfaces = parser.add_argument, [*INTERFACES, "HTTP", "signed", "TLS"]
    add("--only", nargs="+", choices=FEATURES, default=FEATURES)
    add("--interfaces", nargs="+", choices=interfaces, default=interfaces)
    add("--size", type=int, help="instead of each feature's own")
    add("--seconds", type=float, default=FRAME_SECONDS, help="of frames; 25 include a checkpoint")
    add("--json", type=Path, metavar="FILE")
    args = parser.parse_args()
    if args.seconds <= 0:
        parser.error("--seconds must be above 0")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    timings: list[Timing] = []
    failures: dict[str, str] = {}

    def report(one: Timing) -> None:
        timings.append(one)
        mark = "HELD OVER A TICK  " * ((one.held or 0) > 1 / Arena.tick_rate)
        times = _ms(one.seconds), _ms(one.cpu), _ms(one.held)
        line = _LINE.format(one.what, one.interface, f"{one.size:,}", *times, mark + one.note)
        print(line.rstrip(), flush=True)

    print(_LINE.format("what", "interface", "size", "ms", "CPU ms", "held ms", "").rstrip())
    for name in args.only:
        feature, usual_sizes = FEATURES[name]
        for size in [args.size] if args.size else usual_sizes:
            try:
                feature(Run(size, report, args.interfaces, args.seconds))
            except LoadFailed as error:
                failures[f"{name} {size}"] = str(error)
                print(f"FAILED: {name} at {size:,}: {error}", flush=True)
    if args.json:
        found = msgspec.json.encode({"timings": timings, "failures": failures})
        args.json.write_bytes(msgspec.json.format(found) + b"\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
