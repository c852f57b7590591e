"""Runs each workload on gamesrv and on its peers, and prints the ratios beside the targets."""

import argparse
import fnmatch
import platform
import signal
import sys
import time
from pathlib import Path

import attrs
import msgspec
from rich.console import Console

from gamesrv.load.failure import LoadFailed
from scripts.bench import peer_servers
from scripts.bench.figures import Figure, table_of
from scripts.bench.processes import GENERATOR_CORE, SERVER_CORE
from scripts.bench.race import Plan
from scripts.bench.rows import ROWS


def parse() -> tuple[list[str], Plan, Path | None]:
    parser = argparse.ArgumentParser(prog="python -m scripts.bench", description=__doc__)
    add, usual = parser.add_argument, Plan()
    add("--only", nargs="+", default=["*"], metavar="ROW", help=f"or patterns: {', '.join(ROWS)}")
    add("--alone", action="store_true", dest="is_alone", help="no peers; print the server's pid")
    add("--clients", type=int, default=usual.clients, help="in the arena; Puyo has 1/2, mouse 2/5")
    add("--turn-worlds", type=int, default=usual.turn_worlds)
    add("--crowd-worlds", type=int, default=usual.crowd_worlds, help="of 32 clients")
    add("--near-worlds", type=int, default=usual.near_worlds, help="of 64 clients")
    add("--shooter-worlds", type=int, default=usual.shooter_worlds, help="of 16 clients")
    add("--idle-players", type=int, default=usual.idle_players)
    add("--windows", type=int, default=usual.windows, help="for each server")
    add("--window-seconds", type=float, default=usual.window_seconds)
    add("--warm-up", type=float, default=usual.warm_up, metavar="SECONDS")
    add("--json", type=Path, metavar="FILE")
    args = vars(parser.parse_args())
    patterns, file = args.pop("only"), args.pop("json")
    if unknown := [pattern for pattern in patterns if not fnmatch.filter(ROWS, pattern)]:
        parser.error(f"no row matches {unknown[0]}")
    if any(value <= 0 for key, value in args.items() if key != "is_alone"):
        parser.error("sizes and times must be above 0")
    if SERVER_CORE == GENERATOR_CORE:
        parser.error("the server and the generator need a core each")
    rows = [row for row in ROWS if any(fnmatch.fnmatch(row, pattern) for pattern in patterns)]
    return rows, Plan(**args), file


def main() -> int:
    rows, plan, file = parse()
    # Unwind, so that no server is left behind frozen.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if not plan.is_alone:
        peer_servers.install()
    figures: list[Figure] = []
    failures: dict[str, str] = {}
    for row in rows:
        began = time.monotonic()
        try:
            figures += ROWS[row](plan)
        except LoadFailed as error:
            failures[row] = str(error)
        took = time.monotonic() - began
        print(f"{row}: {failures.get(row, 'done')}, in {took:.0f} s", file=sys.stderr, flush=True)
    Console(width=200).print(table_of(figures))
    if not plan.is_alone:
        print("Colyseus has no UDP: every row compares with its WebSocket.")
    for figure in figures:
        for doubt in figure.doubts:
            print(f"DOUBTFUL: {figure.name}: {doubt}")
    for row, failure in failures.items():
        print(f"FAILED: {row}: {failure}")
    if file:
        report = {
            "machine": f"{platform.platform()}, Python {platform.python_version()}",
            "plan": plan,
            "figures": [attrs.asdict(one) | {"verdict": one.verdict} for one in figures],
            "failures": failures,
        }
        file.write_bytes(msgspec.json.format(msgspec.json.encode(report)) + b"\n")
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except LoadFailed as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
