"""A bot's process and all that it has started: what they use, and ending them."""

import os
import signal
import sys
from contextlib import suppress

import attrs
import psutil


@attrs.frozen
class ResourceUse:
    #: Of processor time, since the start.
    seconds: float
    megabytes: float
    processes: int


class ProcessTree:
    """Looks only at processes that are new, since `children()` reads every one on the machine."""

    def __init__(self, root: int, earlier: list[int]) -> None:
        """`earlier` has the machine's processes from before the root began."""
        self._root, self._seen = root, {*earlier, root}
        #: Parents first.
        self._living: dict[int, psutil.Process] = {}
        self._own_seconds: dict[psutil.Process, float] = {}
        self._seconds = 0.0
        with suppress(psutil.Error):
            self._living[root] = psutil.Process(root)

    def usage(self) -> ResourceUse:
        self._find_new()
        seconds, size = 0.0, 0
        for pid, process in list(self._living.items()):
            try:
                times = process.cpu_times()
                self._own_seconds[process] = own = times.user + times.system
                seconds += own + times.children_user + times.children_system
                size += process.memory_info().rss
            except psutil.Error:
                del self._living[pid]
        # Only Linux adds a child that has ended to its parent's times.
        self._seconds = max(self._seconds, seconds, sum(self._own_seconds.values()))
        return ResourceUse(self._seconds, size / 2**20, len(self._living))

    def kill(self) -> None:
        self._find_new()
        if sys.platform != "win32":
            # All at once, so that none has time to start another.
            with suppress(OSError):
                os.killpg(self._root, signal.SIGKILL)
        killed: set[psutil.Process] = set()
        while left := set(self._living.values()) - killed:
            for process in left:
                with suppress(psutil.Error):
                    process.kill()
            killed |= left
            self._find_new()

    def _find_new(self) -> None:
        before, self._seen = self._seen, set(psutil.pids())
        parents = {}
        for pid in sorted(self._seen - before):
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                parents[process] = self._root if self._shares_session(pid) else process.ppid()
        while ours := [one for one, up in parents.items() if up in (self._root, *self._living)]:
            for process in ours:
                self._living[process.pid] = process
                del parents[process]

    def _shares_session(self, pid: int) -> bool:
        """As one does whose parent has ended. On Windows, that parent's number stays."""
        if sys.platform != "win32":
            with suppress(OSError):
                return os.getsid(pid) == self._root
        return False
