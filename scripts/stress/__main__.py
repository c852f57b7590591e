"""Keeps 100 matches going on loopback, on default limits, beside floods. It needs Linux."""

import argparse
import multiprocessing
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from gamesrv.cli._arguments import positive
from scripts.stress.matches import Player, play, seat_players
from scripts.stress.nuisances import Target, pester
from tests.support.launch import LineClient, RunningServer, free_port, read_metrics

ARENA = str(Path(__file__).resolve().parents[1] / "bench/arena.py")
MATCHES = 100
_LATENESS = "gamesrv_tick_lateness_seconds"
_MB = 10**6

Sample = dict[str, float]
#: What was measured, the figure, what it must be, and whether it is.
Verdict = tuple[str, str, str, bool]


def judge_matches(players: list[Player], port: int) -> Iterator[Verdict]:
    with closing(LineClient(port)) as client:
        playing = {w["id"] for w in client.do("worlds")["worlds"] if w["phase"] == "playing"}
    dropped = {one.world for one in players if one.is_cut_off or one.world not in playing}
    yield "matches dropped", f"{len(dropped)} of {MATCHES}", "0", not dropped
    silence = max(player.longest_silence for player in players)
    yield "longest wait for output", f"{silence:.2f} s", "under 2 s", silence < 2


def judge_metrics(samples: list[Sample]) -> Iterator[Verdict]:
    def grown(prefix: str) -> float:
        first, last = samples[0], samples[-1]
        return sum(last[name] - first.get(name, 0) for name in last if name.startswith(prefix))

    def middle_and_end(name: str) -> tuple[float, float]:
        """The first quarter is left out, while buffers and limits fill."""
        values, quarter = [sample[name] for sample in samples], max(1, len(samples) // 4)
        return statistics.median(values[quarter : 2 * quarter]), statistics.median(
            values[-quarter:]
        )

    bursts = grown(f"{_LATENESS}_count")
    late = 1 - grown(f'{_LATENESS}_bucket{{le="0.033"}}') / bursts
    yield "ticks over 33 ms late", f"{late:.2%} of {bursts:,.0f}", "under 1%", late < 0.01
    before, after = (size / _MB for size in middle_and_end("process_resident_memory_bytes"))
    yield "memory", f"{before:.1f} to {after:.1f} MB", "within 10%", after < before * 1.1
    before, after = middle_and_end("process_open_fds")
    yield "descriptors", f"{before:.0f} to {after:.0f}", "within 20", after < before + 20
    # Without these, the limits were never reached and the run shows nothing.
    for what, prefix in (
        ("requests refused", "gamesrv_refusals_total"),
        ("slow readers cut off", 'gamesrv_drops_total{kind="slow_reader"}'),
    ):
        yield what, f"{grown(prefix):,.0f}", "some", grown(prefix) > 0


def judge_log(log: str) -> Iterator[Verdict]:
    yield "tracebacks", str(log.count("Traceback")), "0", "Traceback" not in log
    yield "log", f"{len(log):,} bytes", "under 10 kB", len(log) < 10_000


def stress(seconds: float) -> bool:
    metrics_port, spawn = free_port(), multiprocessing.get_context("spawn")
    with ExitStack() as exits:
        options = "--game", ARENA, "--metrics-port", str(metrics_port)
        server = exits.enter_context(RunningServer(*options, trust=False))
        players = seat_players(server.port, MATCHES, exits)
        target = Target(server.port, server.web_port, players[0].world)
        playing = exits.enter_context(ThreadPoolExecutor(1)).submit(play, players, seconds)
        pestering = exits.enter_context(ProcessPoolExecutor(1, spawn)).submit(
            pester, target, seconds
        )
        samples = []
        while not playing.done():
            samples.append(read_metrics(metrics_port))
            time.sleep(1)
        playing.result()
        sent = ", ".join(f"{count:,} {what}" for what, count in sorted(pestering.result().items()))
        cpu = samples[-1]["process_cpu_seconds_total"] - samples[0]["process_cpu_seconds_total"]
        disk = sum(file.stat().st_size for file in server.folder.glob("gamesrv.db*")) / _MB
        print(f"{MATCHES} matches for {seconds:g} s, beside {sent}")
        print(f"The server used {cpu / seconds:.0%} of a core, and {disk:.1f} MB of disk")
        verdicts = [
            *judge_matches(players, server.port),
            *judge_metrics(samples),
            *judge_log(server.log),
        ]
        for what, figure, bound, holds in verdicts:
            print(f"{what:26}{figure:22}{bound:14}{'ok' if holds else 'FAILED'}")
    return all(holds for *_, holds in verdicts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=positive(int, 3600), default=600, help="30 or more")
    if (seconds := parser.parse_args().seconds) < 30:
        parser.error("a run takes 30 seconds or more")
    sys.exit(not stress(seconds))


if __name__ == "__main__":
    main()
