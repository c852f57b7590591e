"""A server's processes, as Linux accounts for them."""

import contextlib
import os
import signal
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

_CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, GENERATOR_CORE = _CORES[-1], _CORES[0]


@contextlib.contextmanager
def on_server_core() -> Iterator[None]:
    """What starts in here keeps that core, with its threads and children. We take another."""
    os.sched_setaffinity(0, {SERVER_CORE})
    try:
        yield
    finally:
        os.sched_setaffinity(0, {GENERATOR_CORE})


class Processes:
    """Some processes and all their descendants."""

    def __init__(self, pids: Sequence[int]) -> None:
        self.pids = pids

    def cpu_seconds(self) -> float:
        total = 0.0
        for pid in self._family():
            with contextlib.suppress(OSError):
                # The id that clock_getcpuclockid() gives: all threads, in nanoseconds.
                total += time.clock_gettime_ns(~pid << 3 | 2) / 1e9
                ended_children = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
                total += sum(map(int, ended_children[13:15])) / os.sysconf("SC_CLK_TCK")
        return total

    def resident_bytes(self) -> int:
        pages = (Path(f"/proc/{pid}/statm").read_text().split()[1] for pid in self._family())
        return sum(map(int, pages)) * os.sysconf("SC_PAGE_SIZE")

    def freeze(self) -> None:
        self._signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self._signal(signal.SIGCONT)

    def _signal(self, number: signal.Signals) -> None:
        for pid in self._family():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

    def _family(self) -> list[int]:
        family = list(self.pids)
        for pid in family:
            with contextlib.suppress(OSError):
                for thread in Path(f"/proc/{pid}/task").iterdir():
                    family += map(int, (thread / "children").read_text().split())
        return family
